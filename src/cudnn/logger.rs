//! The Java callback that gets cuDNN's log. A process has one, and it runs on the calling thread.

use std::ffi::CStr;
use std::sync::{Arc, Mutex};

use jcuda_bind::callback::{Call, Retained, dispatch, watch_for_exit};
use jcuda_bind::error::Exception;
use jcuda_bind::jvm::{Global, JavaString, Jvm, Method, Object, Objects, Ref};
use jcuda_bind::prelude::*;
use jcuda_bind::sync::lock;

use crate::CUDNN;
use crate::handles::cudnnHandle;

java_class!(pub enum cudnnCallback = "jcuda/jcudnn/cudnnCallback");

structs! { "jcuda/jcudnn";
    cudnnDebug {
        cudnn_version: u32, cudnnStatus: i32, time_sec: u32, time_usec: u32, time_delta: u32,
        handle: cudnnHandle, stream: cudaStream_t, pid: u64, tid: u64, cudaDeviceId: i32,
        reserved: Reserved<[i32; 15]>,
    }
}

type Trampoline = extern "system" fn(i32, Opaque, *mut cudnnDebug, *mut u8);
type Parameters = (i32, Ref<Object>, Ref<cudnnDebug>, Ref<JavaString>);

static CALL: Method<cudnnCallback, Parameters, ()> = Method::new("call");

functions! { CUDNN;
    unsafe fn cudnnSetCallback(mask: u32, data: Opaque, function: Option<Trampoline>);
    fn cudnnGetCallback(mask: &mut u32, data: &mut Opaque, function: &mut Opaque);
}

natives! {
    cudnnSetCallback(mask: u32, udata: Option<Retained<Object>>,
        fptr: Option<Retained<cudnnCallback>>) => instead(listen);
    cudnnGetCallback(mask: OptionalOut<u32>, udata: Unused<Object>,
        fptr: Option<Retained<Objects<cudnnCallback>>>) => instead(tell_listener);
}

struct Listener {
    callback: Global<cudnnCallback>,
    data: Option<Global<Object>>,
}

/// Never held across a call, because cuDNN logs these two calls as well.
static LISTENER: Mutex<Option<Arc<Listener>>> = Mutex::new(None);

struct Message {
    listener: Arc<Listener>,
    debug: Option<cudnnDebug>,
    text: Option<String>,
}

impl Call for Message {
    fn run(&self, jvm: Jvm, severity: i32) -> Result {
        let Listener { callback, data } = &*self.listener;
        let data = data.as_ref().map(|data| data.on(jvm));
        let debug = self.debug.as_ref().map(|debug| for_callback(debug, jvm)).transpose()?;
        let text = self.text.as_ref().map(|text| jvm.new_string(text)).transpose()?;
        callback.on(jvm).call(&CALL, (severity, data.as_ref(), debug.as_ref(), text.as_ref()))
    }
}

/// # Safety
/// Each line ends with a NUL, and the last with a second one, as in cuDNN's messages.
#[allow(unsafe_code)]
unsafe fn lines_at(mut next: *const u8) -> String {
    let mut lines = Vec::new();
    loop {
        // SAFETY: the caller's promise. No empty line has been passed.
        let line = unsafe { CStr::from_ptr(next.cast()) };
        if line.is_empty() && !lines.is_empty() {
            return lines.join("\n");
        }
        next = next.wrapping_add(line.count_bytes() + 1);
        lines.push(line.to_string_lossy());
    }
}

#[allow(unsafe_code)]
extern "system" fn deliver(severity: i32, _: Opaque, debug: *mut cudnnDebug, text: *mut u8) {
    let Some(listener) = lock(&LISTENER).clone() else { return };
    // SAFETY: each is NULL, or whole.
    let (debug, text) =
        unsafe { (debug.as_ref().copied(), (!text.is_null()).then(|| lines_at(text))) };
    dispatch(&Message { listener, debug, text }, severity);
}

type Listen<'a> = (u32, Option<Retained<'a, Object>>, Option<Retained<'a, cudnnCallback>>);

#[allow(unsafe_code)]
fn listen((mask, data, callback): &mut Listen) -> Result {
    let mut listener = None;
    if let Some(Retained(callback)) = callback {
        CALL.resolve(callback.jvm())?;
        watch_for_exit(callback.jvm());
        let data = data.as_ref().map(|data| data.0.to_global()).transpose()?;
        listener = Some(Arc::new(Listener { callback: callback.to_global()?, data }));
    }
    // SAFETY: no memory is passed, and this library is never unloaded.
    unsafe {
        cudnnSetCallback(*mask, Opaque(0), listener.as_ref().map(|_| deliver as Trampoline))
    }?;
    *lock(&LISTENER) = listener;
    Ok(())
}

type Tell<'a> =
    (OptionalOut<'a, u32>, Unused<Object>, Option<Retained<'a, Objects<cudnnCallback>>>);

fn tell_listener((mask, _, holder): &mut Tell) -> Result {
    if holder.as_ref().is_some_and(|holder| holder.0.length() == 0) {
        let complaint = "Parameter 'fptr' of cudnnGetCallback needs a length of 1, but has 0";
        return Err(Exception::ArrayIndexOutOfBounds.with(complaint));
    }
    let function = output(|function| cudnnGetCallback(mask.value(), &mut Opaque(0), function))?;
    let Some(Retained(holder)) = holder else { return Ok(()) };
    // Native code may have put a function of its own there since.
    let listener = lock(&LISTENER).clone().filter(|_| function.0 == deliver as Trampoline as usize);
    holder.set_element(0, listener.as_ref().map(|it| it.callback.on(holder.jvm())).as_ref())
}
