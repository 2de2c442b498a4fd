//! Host nodes, which run as often as their graph, its clones and its executables are launched.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::dispatch::Call;
use super::registry::{self, Ticket};
use super::stream::{self, HostCall, HostFunction};
use crate::args::{ObjectArg, Param, Succeeded};
use crate::cuda::Opaque;
use crate::cuda::driver::{self, output};
use crate::error::Result;
use crate::jvm::{Class, Field, Global, Jvm, Obj, Object, Ref};
use crate::memory::Plain;
use crate::structs::Reserved;
use crate::sync::lock;
use crate::{callback_interface, constants, host_params, structs};

callback_interface!(CUhostFn = "jcuda/driver/CUhostFn");

structs! { "jcuda/driver";
    /// C's members are a trampoline and a ticket's number, so `HostNode` reads Java's by itself.
    CUDA_HOST_NODE_PARAMS { r#fn: Reserved<Opaque>, userData: Reserved<Opaque> }
}

host_params!(CUDA_HOST_NODE_PARAMS calls CUhostFn);

/// A host node's struct. Declare one with `host_params!`.
pub trait HostParams: Plain + fmt::Debug + Class {
    type Function: HostFunction;
    fn function() -> &'static Field<Self, Ref<Self::Function>>;
    fn data() -> &'static Field<Self, Ref<Object>>;
    /// C's function and data.
    fn from_c(members: [Opaque; 2]) -> Self;
    fn to_c(&self) -> [Opaque; 2];
}

/// Says which Java interface the `fn` of a host node's struct has.
#[macro_export]
macro_rules! host_params {
    ($name:ident calls $function:ty) => {
        const _: () = {
            use $crate::cuda::Opaque;
            use $crate::jvm::{Field, Object, Ref};
            use $crate::structs::Reserved;

            impl $crate::callback::HostParams for $name {
                type Function = $function;
                fn function() -> &'static Field<Self, Ref<$function>> {
                    static FIELD: Field<$name, Ref<$function>> = Field::new("fn");
                    &FIELD
                }
                fn data() -> &'static Field<Self, Ref<Object>> {
                    static FIELD: Field<$name, Ref<Object>> = Field::new("userData");
                    &FIELD
                }
                fn from_c([function, data]: [Opaque; 2]) -> Self {
                    Self { r#fn: Reserved(function), userData: Reserved(data) }
                }
                fn to_c(&self) -> [Opaque; 2] {
                    [self.r#fn.0, self.userData.0]
                }
            }
        };
    };
}

type NodeCall<P> = HostCall<<P as HostParams>::Function>;

fn calling<P: HostParams>(number: Opaque) -> P {
    P::from_c([Opaque(registry::run_and_keep as *const () as usize), number])
}

/// The Java call behind these parameters, unless some other library made the node.
fn call_behind<P: HostParams>(params: &P) -> Option<Arc<NodeCall<P>>> {
    let [_, number] = params.to_c();
    (params.to_c() == calling::<P>(number).to_c()).then(|| registry::find(number))?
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

/// Keeps something that never runs for as long as the graph, its clones and its executables live.
pub(crate) fn keep_with_graph(graph: Opaque, kept: impl Call) -> Result {
    give_to(graph, Ticket::new(kept), |_| Ok(()))
}

/// Keeps it until the same key is set again or the executable destroyed, and its launches are over.
pub(crate) fn keep_with_executable(executable: Opaque, key: Opaque, kept: impl Call) {
    set_override(executable, key, Ticket::new(kept));
}

fn set_override(executable: Opaque, key: Opaque, ticket: Ticket) {
    HAS_OVERRIDES.store(true, Ordering::Release);
    let _replaced = lock(&OVERRIDES).entry(executable.0).or_default().insert(key.0, ticket.into());
}

/// The calls that were set on executables, by executable and node.
type Overrides = BTreeMap<usize, BTreeMap<usize, Arc<Ticket>>>;
static OVERRIDES: Mutex<Overrides> = Mutex::new(BTreeMap::new());
/// Spares every other program a lock in each graph launch.
static HAS_OVERRIDES: AtomicBool = AtomicBool::new(false);

/// The Java function and data of a host node, as they are when the node is added or set.
pub struct HostNode<'a, P: HostParams = CUDA_HOST_NODE_PARAMS> {
    function: Option<Obj<'a, P::Function>>,
    data: Option<Obj<'a, Object>>,
    jvm: Jvm<'a>,
}

impl<'a, P: HostParams> HostNode<'a, P> {
    fn call(&self) -> Result<NodeCall<P>> {
        HostCall::new(self.jvm, self.function.as_ref(), self.data.as_ref())
    }

    fn is(&self, call: &NodeCall<P>) -> bool {
        fn same<C>(ours: &Option<Obj<C>>, theirs: &Option<Global<C>>) -> bool {
            match (ours, theirs) {
                (Some(ours), Some(theirs)) => ours.is_same(&theirs.on(ours.jvm())),
                (ours, theirs) => ours.is_none() && theirs.is_none(),
            }
        }
        same(&self.function, &call.function) && same(&self.data, &call.data)
    }

    pub fn add_to(&self, graph: Opaque, add: impl FnOnce(&mut P) -> Result) -> Result {
        give_to(graph, Ticket::new(self.call()?), |number| add(&mut calling(number)))
    }

    /// Sets a node that has the parameters `present`.
    ///
    /// CUDA does not tell which graph a node is in. But every graph that has the node retains its
    /// original call, so the new one lives as long as that.
    pub fn replace(&self, present: &P, set: impl FnOnce(&mut P) -> Result) -> Result {
        let number = call_behind(present).map(|call| call.original.unwrap_or(present.to_c()[1]));
        let original = number.and_then(registry::find::<NodeCall<P>>);
        let mut known: Vec<_> = number.into_iter().collect();
        if let Some(original) = &original {
            known
                .extend(lock(&original.replacements).iter().rev().take(REUSED).map(Ticket::number));
        }
        let is_this = |&number: &Opaque| registry::find(number).is_some_and(|call| self.is(&call));
        if let Some(number) = known.into_iter().find(is_this) {
            return set(&mut calling(number));
        }
        let ticket = Ticket::new(HostCall { original: number, ..self.call()? });
        set(&mut calling(ticket.number()))?;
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
        set: impl FnOnce(&mut P) -> Result,
    ) -> Result {
        let ticket = Ticket::new(self.call()?);
        set(&mut calling(ticket.number()))?;
        set_override(executable, node, ticket);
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

impl<'a, P: HostParams> ObjectArg<'a> for HostNode<'a, P> {
    type Class = P;
    type Known = ();
    type Rule = ();
    type C = usize;

    fn take(_: Param<'a>, object: Obj<'a, Self::Class>, (): ()) -> Result<Self> {
        Ok(Self {
            function: object.get(P::function())?,
            data: object.get(P::data())?,
            jvm: object.jvm(),
        })
    }
    fn to_c(&mut self) -> Result<usize> {
        unreachable!("its C form depends on who keeps the call alive")
    }
}

/// Receives the very objects that a host node was given. Another library's node gives nulls.
pub struct OutHostNode<'a, P: HostParams = CUDA_HOST_NODE_PARAMS> {
    value: P,
    object: Obj<'a, P>,
}

impl<'a, P: HostParams> ObjectArg<'a> for OutHostNode<'a, P> {
    type Class = P;
    type Known = ();
    type Rule = ();
    type C = *mut P;

    fn take(_: Param<'a>, object: Obj<'a, Self::Class>, (): ()) -> Result<Self> {
        Ok(Self { value: Plain::zeroed(), object })
    }
    fn to_c(&mut self) -> Result<Self::C> {
        Ok(&raw mut self.value)
    }
    fn write(&mut self, _: &Succeeded) -> Result {
        let (call, jvm) = (call_behind(&self.value), self.object.jvm());
        let function = call.as_ref().and_then(|call| Some(call.function.as_ref()?.on(jvm)));
        let data = call.as_ref().and_then(|call| Some(call.data.as_ref()?.on(jvm)));
        self.object.set(P::function(), function.as_ref())?;
        self.object.set(P::data(), data.as_ref())
    }
}

impl<P: HostParams> fmt::Debug for HostNode<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("host function")
    }
}

impl<P: HostParams> fmt::Debug for OutHostNode<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
