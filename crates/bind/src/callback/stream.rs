//! Callbacks and host functions that are queued on a stream, in both APIs.

use std::sync::Mutex;

use super::dispatch::{self, Call};
use super::registry::{self, Ticket};
use super::{Retained, graph, object, retain};
use crate::args::expansion::load_handle;
use crate::args::{Handle, NativePointerObject, Out};
use crate::cuda::{Opaque, driver};
use crate::error::Result;
use crate::jvm::{Class, Extends, Global, Jvm, Method, Obj, Object, Ref};

pub type HostTrampoline = extern "system" fn(Opaque);
pub type StreamTrampoline = extern "system" fn(Opaque, i32, Opaque);

/// A Java interface with `void call(Object userData)`.
pub trait HostFunction: Class + Sized {
    fn method() -> &'static Method<Self, (Ref<Object>,), ()>;
}

/// A Java interface with `void call(Stream stream, int status, Object userData)`.
pub trait StreamCallback: Class + Sized {
    type Stream: Class + Extends<NativePointerObject>;
    #[allow(clippy::type_complexity)]
    fn method() -> &'static Method<Self, (Ref<Self::Stream>, i32, Ref<Object>), ()>;
}

/// Declares a Java interface as a `HostFunction`, or as the `StreamCallback` of a stream class.
#[macro_export]
macro_rules! callback_interface {
    (@impl $trait:ident, $name:ident, $class:literal, $parameters:ty $(, $stream:ty)?) => {
        $crate::java_class!(pub enum $name = $class);
        impl $crate::callback::$trait for $name {
            $(type Stream = $stream;)?
            fn method() -> &'static $crate::jvm::Method<Self, $parameters, ()> {
                static CALL: $crate::jvm::Method<$name, $parameters, ()> =
                    $crate::jvm::Method::new("call");
                &CALL
            }
        }
    };
    ($name:ident = $class:literal) => {
        $crate::callback_interface!(@impl HostFunction, $name, $class,
            ($crate::jvm::Ref<$crate::jvm::Object>,));
    };
    ($name:ident = $class:literal, on $stream:ty) => {
        $crate::callback_interface!(@impl StreamCallback, $name, $class,
            ($crate::jvm::Ref<$stream>, i32, $crate::jvm::Ref<$crate::jvm::Object>), $stream);
    };
}

pub(super) struct HostCall<F> {
    /// A host node may have none, and then does nothing.
    pub function: Option<Global<F>>,
    pub data: Option<Global<Object>>,
    /// For a replacement in a graph: the call that the graph itself keeps alive.
    pub original: Option<Opaque>,
    /// The calls that replaced this one in a graph. They live as long as it does.
    pub replacements: Mutex<Vec<Ticket>>,
}

impl<F: HostFunction> HostCall<F> {
    pub fn new(jvm: Jvm, function: Option<&Obj<F>>, data: Option<&Obj<Object>>) -> Result<Self> {
        F::method().resolve(jvm)?;
        dispatch::watch_for_exit(jvm);
        let (function, data) = (retain(function)?, retain(data)?);
        Ok(Self { function, data, original: None, replacements: Mutex::default() })
    }
}

impl<F: HostFunction> Call for HostCall<F> {
    fn run(&self, jvm: Jvm, _status: i32) -> Result {
        let Some(function) = &self.function else { return Ok(()) };
        let data = self.data.as_ref().map(|data| data.on(jvm));
        function.on(jvm).call(F::method(), (data.as_ref(),))
    }
}

type UserData<'a> = Option<Retained<'a, Object>>;

/// The body of a native that queues a host function. On a captured stream it becomes a host node.
pub fn launch_host_function<S: Handle, F: HostFunction>(
    enqueue: fn(Opaque, HostTrampoline, Opaque) -> Result,
) -> impl Fn(&mut (Option<S>, Retained<F>, UserData)) -> Result {
    move |(stream, function, data)| {
        let stream = stream.unwrap_or_default().opaque();
        let call = HostCall::new(function.0.jvm(), Some(&function.0), object(data))?;
        queue(stream, call, |trampoline, number| enqueue(stream, trampoline, number))
    }
}

type UserObject<'a, H, F> = (Out<'a, H>, UserData<'a>, Retained<'a, F>, u32, u32);

/// The body of a native that makes a user object, whose destructor CUDA calls once.
pub fn create_user_object<H: Handle, F: HostFunction>(
    create: fn(&mut Opaque, Opaque, HostTrampoline, u32, u32) -> Result,
) -> impl Fn(&mut UserObject<H, F>) -> Result {
    move |(made, data, destroy, references, flags)| {
        let call = HostCall::new(destroy.0.jvm(), Some(&destroy.0), object(data))?;
        dispatch::once(call, |trampoline, _, data| {
            let handle =
                driver::output(|handle| create(handle, data, trampoline, *references, *flags));
            handle.map(|handle| made.value = H::from_opaque(handle))
        })
    }
}

pub(super) fn queue(
    stream: Opaque,
    call: impl Call,
    enqueue: impl FnOnce(HostTrampoline, Opaque) -> Result,
) -> Result {
    match driver::capturing_graph(stream)? {
        Some(captured) => graph::give_to(captured, Ticket::new(call), |number| {
            enqueue(registry::run_and_keep, number)
        }),
        None => dispatch::once(call, |trampoline, _, data| enqueue(trampoline, data)),
    }
}

struct StreamCall<F: StreamCallback> {
    callback: Global<F>,
    stream: Option<Global<F::Stream>>,
    data: Option<Global<Object>>,
}

impl<F: StreamCallback> Call for StreamCall<F> {
    fn run(&self, jvm: Jvm, status: i32) -> Result {
        let stream = self.stream.as_ref().map(|stream| stream.on(jvm));
        let data = self.data.as_ref().map(|data| data.on(jvm));
        self.callback.on(jvm).call(F::method(), (stream.as_ref(), status, data.as_ref()))
    }
}

type AddCallback<'a, F> =
    (Option<Retained<'a, <F as StreamCallback>::Stream>>, Retained<'a, F>, UserData<'a>, u32);

/// The body of a native that queues a stream callback. CUDA never captures one.
pub fn add_stream_callback<F: StreamCallback>(
    enqueue: fn(Opaque, StreamTrampoline, Opaque, u32) -> Result,
) -> impl Fn(&mut AddCallback<F>) -> Result {
    move |(stream, callback, data, flags)| {
        let (stream, jvm) = (object(stream), callback.0.jvm());
        F::method().resolve(jvm)?;
        dispatch::watch_for_exit(jvm);
        let handle = Opaque(stream.map_or(Ok(0), load_handle)? as usize);
        let call = StreamCall {
            callback: callback.0.to_global()?,
            stream: retain(stream)?,
            data: retain(object(data))?,
        };
        dispatch::once(call, |_, trampoline, data| enqueue(handle, trampoline, data, *flags))
    }
}
