//! Direct buffers that the nodes of graphs name. Each lives as long as a graph or an executable has it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Mutex;

use crate::args::{Handle, ObjectArg, Param, Timing};
use crate::callback::{self, Call};
use crate::cuda::Opaque;
use crate::cuda::driver::output;
use crate::error::Result;
use crate::jvm::{Buffer, Global, Jvm, Obj};
use crate::memory::Scratch;
use crate::sync::lock;
use crate::{constants, functions};

/// What keeps the addresses that a call is given.
#[derive(Clone, Copy, Debug)]
pub enum Keeper {
    Graph(Opaque),
    Node(Opaque),
    Executable(Opaque, Opaque),
}

impl From<Keeper> for Timing {
    fn from(keeper: Keeper) -> Self {
        Self::Kept(keeper)
    }
}

struct KeptBuffer {
    _buffer: Global<Buffer>,
}

impl Call for KeptBuffer {
    fn run(&self, _: Jvm, _status: i32) -> Result {
        Ok(())
    }
}

/// A buffer that was set on a node.
struct Waiting {
    buffer: KeptBuffer,
    is_destination: bool,
    /// Whether some graph has been read since, maybe with this node in a place that we cannot list.
    may_be_in_use: bool,
}

/// CUDA does not tell which graph a node is in, so these wait by node until their graph is named.
static WAITING: Mutex<BTreeMap<usize, Vec<Waiting>>> = Mutex::new(BTreeMap::new());

impl Keeper {
    pub fn graph(graph: impl Handle) -> Self {
        Self::Graph(graph.opaque())
    }

    pub fn node(node: impl Handle) -> Self {
        Self::Node(node.opaque())
    }

    pub fn executable(executable: impl Handle, node: impl Handle) -> Self {
        Self::Executable(executable.opaque(), node.opaque())
    }

    /// The call has succeeded, and one end of its node's copy is now this buffer.
    pub(crate) fn keep(self, buffer: &Obj<Buffer>, is_destination: bool) -> Result {
        callback::watch_for_exit(buffer.jvm());
        let buffer = KeptBuffer { _buffer: buffer.to_global()? };
        match self {
            Self::Graph(graph) => return callback::keep_with_graph(graph, buffer),
            // A handle is aligned, so these two keys are no other node's.
            Self::Executable(executable, node) => {
                let end = Opaque(node.0 + 1 + usize::from(is_destination));
                callback::keep_with_executable(executable, end, buffer);
            }
            Self::Node(node) => {
                let mut all = lock(&WAITING);
                let of_node = all.entry(node.0).or_default();
                of_node.retain(|old| old.may_be_in_use || old.is_destination != is_destination);
                of_node.push(Waiting { buffer, is_destination, may_be_in_use: false });
            }
        }
        Ok(())
    }
}

functions! { crate::cuda::DRIVER;
    unsafe fn cuGraphGetNodes(graph: Opaque, nodes: *mut Opaque, count: *mut usize);
    fn cuGraphNodeGetType(node: Opaque, kind: &mut i32);
    fn cuGraphChildGraphNodeGetGraph(node: Opaque, graph: &mut Opaque);
}

constants!(i32: CU_GRAPH_NODE_TYPE_GRAPH = 4);

#[allow(unsafe_code)]
fn nodes_of(graph: Opaque) -> Result<Scratch<Opaque>> {
    // SAFETY: without a list it writes the count alone.
    let mut count = output(|count| unsafe { cuGraphGetNodes(graph, std::ptr::null_mut(), count) })?;
    let nodes = Scratch::zeroed(count)?;
    if count > 0 {
        // SAFETY: the list has room for the count.
        unsafe { cuGraphGetNodes(graph, nodes.start(), &mut count)? };
    }
    Ok(nodes)
}

/// Gives `owner` the buffers that wait at the nodes of `graph`, which is itself or a child of it.
fn adopt(owner: Opaque, graph: Opaque) -> Result {
    for &node in nodes_of(graph)?.iter() {
        let waiting = lock(&WAITING).remove(&node.0).unwrap_or_default();
        waiting.into_iter().try_for_each(|each| callback::keep_with_graph(owner, each.buffer))?;
        if output(|kind| cuGraphNodeGetType(node, kind))? == CU_GRAPH_NODE_TYPE_GRAPH {
            adopt(owner, output(|child| cuGraphChildGraphNodeGetGraph(node, child))?)?;
        }
    }
    Ok(())
}

/// A graph whose nodes the call copies or destroys.
pub struct ReadGraph<G>(G);

impl<'a, G: Handle> ObjectArg<'a> for ReadGraph<G> {
    type Class = G::Class;
    type Known = G;
    type Rule = ();
    type C = G;

    fn see(_: Param, object: &Obj<G::Class>) -> Result<G> {
        G::of(object)
    }
    fn take(_: Param, object: Obj<G::Class>, (): ()) -> Result<Self> {
        G::of(&object).map(Self)
    }
    fn to_c(&mut self) -> Result<G> {
        if !lock(&WAITING).is_empty() {
            // The call itself gives the error for a graph that is none.
            let _ = adopt(self.0.opaque(), self.0.opaque());
            lock(&WAITING).values_mut().flatten().for_each(|each| each.may_be_in_use = true);
        }
        Ok(self.0)
    }
}

impl<G: Handle> fmt::Debug for ReadGraph<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
