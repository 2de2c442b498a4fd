//! Java code that CUDA calls, and how long its references are kept.

mod dispatch;
mod graph;
mod node;
mod occupancy;
mod registry;
mod stream;

pub use dispatch::{Call, dispatch, watch_for_exit};
pub use graph::{
    CUDA_HOST_NODE_PARAMS, CUhostFn, HostNode, HostParams, OutHostNode, forget_executable,
    hold_through_launch,
};
pub(crate) use graph::{keep_with_executable, keep_with_graph};
pub use node::{Node, NodeParams, add_node, set_executable_node, set_node};
pub use occupancy::{CUoccupancyB2DSize, SizeFunction, with_size_function};
pub use stream::{
    HostFunction, HostTrampoline, StreamCallback, StreamTrampoline, add_stream_callback,
    create_user_object, launch_host_function,
};

use crate::args::{ObjectArg, Param};
use crate::error::Result;
use crate::jvm::{Global, Obj, Reference};

/// An argument that is handed back to Java later, as the very same object.
pub struct Retained<'a, C>(pub Obj<'a, C>);

impl<'a, C: Reference> ObjectArg<'a> for Retained<'a, C> {
    type Class = C;
    type Known = ();
    type Rule = ();
    type C = usize;

    fn take(_: Param<'a>, object: Obj<'a, C>, (): ()) -> Result<Self> {
        Ok(Self(object))
    }
    fn to_c(&mut self) -> Result<usize> {
        unreachable!("CUDA is given a ticket for the object, never the object")
    }
}

impl<C: Reference> std::fmt::Debug for Retained<'_, C> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("object")
    }
}

fn retain<C>(object: Option<&Obj<C>>) -> Result<Option<Global<C>>> {
    object.map(Obj::to_global).transpose()
}

fn object<'a, C>(arg: &'a Option<Retained<C>>) -> Option<&'a Obj<'a, C>> {
    arg.as_ref().map(|arg| &arg.0)
}
