//! The parameters of a node of any kind, in both APIs. A host node's call must be kept alive.

use std::fmt;

use super::{HostNode, HostParams};
use crate::args::{Cuda, Failed, Handle, ObjectArg, Param, Succeeded};
use crate::cuda::driver::output;
use crate::error::Result;
use crate::jvm::{Class, Field, Obj, Ref};
use crate::lifetimes::Keeper;
use crate::structs::{Answered, HasPointers};

/// A tagged union of all that a node can do.
pub trait NodeParams: HasPointers<Class = Self> + Class {
    type Host: HostParams;
    fn host_field() -> &'static Field<Self, Ref<Self::Host>>;
    /// The member for a host node, if it is one.
    fn host(&mut self) -> Option<&mut Self::Host>;
}

/// Its rule says what keeps the memory that it names.
pub struct Node<'a, S: NodeParams> {
    params: Answered<'a, S>,
    host: Option<HostNode<'a, S::Host>>,
}

impl<'a, S: NodeParams> Node<'a, S> {
    fn set_host(&mut self, params: &S::Host) {
        self.params.input.value.host().into_iter().for_each(|host| *host = *params);
    }
}

impl<'a, S: NodeParams> ObjectArg<'a> for Node<'a, S> {
    type Class = S;
    type Known = ();
    type Rule = Keeper;
    type C = *mut S;

    fn take(at: Param<'a>, object: Obj<'a, S>, keeper: Keeper) -> Result<Self> {
        let mut params = Answered::<S>::new(at, object, keeper.into())?;
        let is_host = params.input.value.host().is_some();
        let host = || HostNode::take(at, at.require(params.object.get(S::host_field())?)?, ());
        Ok(Self { host: is_host.then(host).transpose()?, params })
    }
    fn to_c(&mut self) -> Result<*mut S> {
        self.params.to_c()
    }
    fn finish(&mut self) -> Result {
        self.params.input.finish()
    }
    fn write_failure(&mut self, failed: &Failed) -> Result {
        self.params.input.write_failure(failed)
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.params.write(done)
    }
}

impl<S: NodeParams> fmt::Debug for Node<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.params.fmt(f)
    }
}

type Add<'a, N, G, D, E, S> = (N, G, D, E, usize, Node<'a, S>);

/// The body of a native that adds a node to a graph.
pub fn add_node<'a, N, G: Handle, D, E, S: NodeParams>(
    args: &mut Add<'a, N, G, D, E, S>,
    add: Cuda<Add<'a, N, G, D, E, S>>,
) -> Result {
    let Some(host) = args.5.host.take() else { return add(args) };
    host.add_to(args.1.opaque(), |params| {
        args.5.set_host(params);
        add(args)
    })
}

type SetNode<'a, N, S> = (N, Node<'a, S>);

/// The body of a native that sets a node. `present` gives a host node's parameters.
pub fn set_node<'a, N: Handle, S: NodeParams>(
    present: fn(N, &mut S::Host) -> Result,
) -> impl Fn(&mut SetNode<'a, N, S>, Cuda<SetNode<'a, N, S>>) -> Result {
    move |args, set| {
        let Some(host) = args.1.host.take() else { return set(args) };
        host.replace(&output(|params| present(args.0, params))?, |params| {
            args.1.set_host(params);
            set(args)
        })
    }
}

/// The body of a native that sets a node of an executable.
pub fn set_executable_node<'a, X: Handle, N: Handle, S: NodeParams>(
    args: &mut (X, N, Node<'a, S>),
    set: Cuda<(X, N, Node<'a, S>)>,
) -> Result {
    let Some(host) = args.2.host.take() else { return set(args) };
    host.replace_in(args.0.opaque(), args.1.opaque(), |params| {
        args.2.set_host(params);
        set(args)
    })
}
