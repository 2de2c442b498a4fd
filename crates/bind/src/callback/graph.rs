//! Host nodes, which run as often as their graph, its clones and its executables are launched.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::dispatch::Call;
use super::registry::{self, Ticket};
use super::stream::{self, HostCall};
use crate::args::{ObjectArg, Param, Succeeded};
use crate::cuda::Opaque;
use crate::cuda::driver::{self, output};
use crate::error::Result;
use crate::jvm::{Field, Global, Jvm, Obj, Object, Ref};
use crate::memory::Plain;
use crate::structs::Reserved;
use crate::sync::lock;
use crate::{callback_interface, constants, structs};

callback_interface!(CUhostFn = "jcuda/driver/CUhostFn");

structs! { "jcuda/driver";
    /// C's members are a trampoline and a ticket's number, so `HostNode` reads Java's by itself.
    CUDA_HOST_NODE_PARAMS { r#fn: Reserved<Opaque>, userData: Reserved<Opaque> }
}

static FUNCTION: Field<CUDA_HOST_NODE_PARAMS, Ref<CUhostFn>> = Field::new("fn");
static USER_DATA: Field<CUDA_HOST_NODE_PARAMS, Ref<Object>> = Field::new("userData");

type NodeCall = HostCall<CUhostFn>;

impl CUDA_HOST_NODE_PARAMS {
    fn calling(number: Opaque) -> Self {
        Self {
            r#fn: Reserved(Opaque(registry::run_and_keep as *const () as usize)),
            userData: Reserved(number),
        }
    }

    /// The Java call behind these parameters, unless some other library made the node.
    fn call(&self) -> Option<Arc<NodeCall>> {
        let number = self.userData.0;
        (self.r#fn.0 == Self::calling(number).r#fn.0).then(|| registry::find(number))?
    }
}

/// Ties a call to a graph through a CUDA user object, which clones and executables also retain.
pub(super) fn give_to(
    graph: Opaque,
    ticket: Ticket,
    add_node: impl FnOnce(Opaque) -> Result,
) -> Result {
    constants!(u32: CU_USER_OBJECT_NO_DESTRUCTOR_SYNC = 1, CU_GRAPH_USER_OBJECT_MOVE = 1);
    let number = ticket.number();
    let owner = output(|owner| {
        driver::cuUserObjectCreate(
            owner,
            number,
            registry::release,
            1,
            CU_USER_OBJECT_NO_DESTRUCTOR_SYNC,
        )
    })?;
    // On a failure the ticket releases the call at once, and the destructor later finds nothing.
    driver::cuGraphRetainUserObject(graph, owner, 1, CU_GRAPH_USER_OBJECT_MOVE)
        .inspect_err(|_| _ = driver::cuUserObjectRelease(owner, 1))?;
    add_node(number).inspect_err(|_| _ = driver::cuGraphReleaseUserObject(graph, owner, 1))?;
    ticket.hand_over();
    Ok(())
}

/// The calls that were set on executables, by executable and node.
type Overrides = BTreeMap<usize, BTreeMap<usize, Arc<Ticket>>>;
static OVERRIDES: Mutex<Overrides> = Mutex::new(BTreeMap::new());
/// Spares every other program a lock in each graph launch.
static HAS_OVERRIDES: AtomicBool = AtomicBool::new(false);

/// The Java function and data of a host node, as they are when the node is added or set.
pub struct HostNode<'a> {
    function: Option<Obj<'a, CUhostFn>>,
    data: Option<Obj<'a, Object>>,
    jvm: Jvm<'a>,
}

impl<'a> HostNode<'a> {
    fn call(&self) -> Result<NodeCall> {
        HostCall::new(self.jvm, self.function.as_ref(), self.data.as_ref())
    }

    fn is(&self, call: &NodeCall) -> bool {
        fn same<C>(ours: &Option<Obj<C>>, theirs: &Option<Global<C>>) -> bool {
            match (ours, theirs) {
                (Some(ours), Some(theirs)) => ours.is_same(&theirs.on(ours.jvm())),
                (ours, theirs) => ours.is_none() && theirs.is_none(),
            }
        }
        same(&self.function, &call.function) && same(&self.data, &call.data)
    }

    pub fn add_to(
        &self,
        graph: Opaque,
        add: impl FnOnce(&mut CUDA_HOST_NODE_PARAMS) -> Result,
    ) -> Result {
        give_to(graph, Ticket::new(self.call()?), |number| {
            add(&mut CUDA_HOST_NODE_PARAMS::calling(number))
        })
    }

    /// Sets a node that has the parameters `present`.
    ///
    /// CUDA does not tell which graph a node is in. But every graph that has the node retains its
    /// original call, so the new one lives as long as that.
    pub fn replace(
        &self,
        present: &CUDA_HOST_NODE_PARAMS,
        set: impl FnOnce(&mut CUDA_HOST_NODE_PARAMS) -> Result,
    ) -> Result {
        let number = present.call().map(|call| call.original.unwrap_or(present.userData.0));
        let original = number.and_then(registry::find::<NodeCall>);
        let mut known: Vec<_> = number.into_iter().collect();
        if let Some(original) = &original {
            known
                .extend(lock(&original.replacements).iter().rev().take(REUSED).map(Ticket::number));
        }
        let is_this = |&number: &Opaque| registry::find(number).is_some_and(|call| self.is(&call));
        if let Some(number) = known.into_iter().find(is_this) {
            return set(&mut CUDA_HOST_NODE_PARAMS::calling(number));
        }
        let ticket = Ticket::new(HostCall { original: number, ..self.call()? });
        set(&mut CUDA_HOST_NODE_PARAMS::calling(ticket.number()))?;
        match original {
            Some(original) => lock(&original.replacements).push(ticket),
            // Nothing tells when another library's node is gone.
            None => ticket.hand_over(),
        }
        Ok(())
    }

    /// Sets a node of an executable, which cannot retain a user object.
    pub fn replace_in(
        &self,
        executable: Opaque,
        node: Opaque,
        set: impl FnOnce(&mut CUDA_HOST_NODE_PARAMS) -> Result,
    ) -> Result {
        let ticket = Ticket::new(self.call()?);
        set(&mut CUDA_HOST_NODE_PARAMS::calling(ticket.number()))?;
        HAS_OVERRIDES.store(true, Ordering::Release);
        let _replaced =
            lock(&OVERRIDES).entry(executable.0).or_default().insert(node.0, Arc::new(ticket));
        Ok(())
    }
}

/// A node that is switched among a few calls gets the same tickets back, and so does not grow.
const REUSED: usize = 16;

/// Keeps calls registered until a stream has passed the launch that uses them.
struct Hold {
    _tickets: Vec<Arc<Ticket>>,
}

impl Call for Hold {
    fn run(&self, _: Jvm, _status: i32) -> Result {
        Ok(())
    }
}

/// Launches an executable, so that its calls may be replaced, or it destroyed, while it runs.
#[inline]
pub fn hold_through_launch(
    executable: Opaque,
    stream: Opaque,
    launch: impl FnOnce() -> Result,
) -> Result {
    let held =
        |all: &Overrides| all.get(&executable.0).map(|calls| calls.values().cloned().collect());
    let tickets = HAS_OVERRIDES.load(Ordering::Acquire).then(|| held(&lock(&OVERRIDES))).flatten();
    launch()?;
    if let Some(tickets) = tickets {
        let enqueue = |function, number| driver::cuLaunchHostFunc(stream, function, number);
        if stream::queue(stream, Hold { _tickets: Vec::clone(&tickets) }, enqueue).is_err() {
            // The launch is under way and needs its calls, so they stay until it is over.
            let _ = driver::wait_for(stream);
        }
    }
    Ok(())
}

/// Destroys an executable, and releases the calls that were set on it.
pub fn forget_executable(executable: Opaque, destroy: impl FnOnce() -> Result) -> Result {
    // Taken out first, because CUDA may give the handle to another thread's executable at once.
    let calls = lock(&OVERRIDES).remove(&executable.0);
    destroy().inspect_err(|_| lock(&OVERRIDES).extend(calls.map(|calls| (executable.0, calls))))
}

impl<'a> ObjectArg<'a> for HostNode<'a> {
    type Class = CUDA_HOST_NODE_PARAMS;
    type Known = ();
    type Rule = ();
    type C = usize;

    fn take(_: Param<'a>, object: Obj<'a, Self::Class>, (): ()) -> Result<Self> {
        Ok(Self {
            function: object.get(&FUNCTION)?,
            data: object.get(&USER_DATA)?,
            jvm: object.jvm(),
        })
    }
    fn to_c(&mut self) -> Result<usize> {
        unreachable!("its C form depends on who keeps the call alive")
    }
}

/// Receives the very objects that a host node was given. Another library's node gives nulls.
pub struct OutHostNode<'a> {
    value: CUDA_HOST_NODE_PARAMS,
    object: Obj<'a, CUDA_HOST_NODE_PARAMS>,
}

impl<'a> ObjectArg<'a> for OutHostNode<'a> {
    type Class = CUDA_HOST_NODE_PARAMS;
    type Known = ();
    type Rule = ();
    type C = *mut CUDA_HOST_NODE_PARAMS;

    fn take(_: Param<'a>, object: Obj<'a, Self::Class>, (): ()) -> Result<Self> {
        Ok(Self { value: Plain::zeroed(), object })
    }
    fn to_c(&mut self) -> Result<Self::C> {
        Ok(&raw mut self.value)
    }
    fn write(&mut self, _: &Succeeded) -> Result {
        let (call, jvm) = (self.value.call(), self.object.jvm());
        let function = call.as_ref().and_then(|call| Some(call.function.as_ref()?.on(jvm)));
        let data = call.as_ref().and_then(|call| Some(call.data.as_ref()?.on(jvm)));
        self.object.set(&FUNCTION, function.as_ref())?;
        self.object.set(&USER_DATA, data.as_ref())
    }
}

impl fmt::Debug for HostNode<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("host function")
    }
}

impl fmt::Debug for OutHostNode<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
