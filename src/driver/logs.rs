//! The driver's error log, in which it says in words why a call has failed.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::prelude::*;
use jcuda_bind::callback::{self, Call, Retained};
use jcuda_bind::jvm::{Global, JavaString, Jvm, Method, Object, Ref};
use jcuda_bind::memory::until_nul;
use jcuda_bind::sync::lock;

java_class!(pub enum CUlogsCallback = "jcuda/driver/CUlogsCallback");

static CALL: Method<CUlogsCallback, (Ref<Object>, i32, Ref<JavaString>), ()> = Method::new("call");

struct Listener(Global<CUlogsCallback>, Option<Global<Object>>);

/// By the number that CUDA is given as data, so that a message that comes too late finds nothing.
static LISTENERS: Mutex<BTreeMap<usize, Arc<Listener>>> = Mutex::new(BTreeMap::new());
/// The number behind each of CUDA's handles.
static NUMBERS: Mutex<BTreeMap<usize, usize>> = Mutex::new(BTreeMap::new());

struct Message(Arc<Listener>, String);

impl Call for Message {
    fn run(&self, jvm: Jvm, level: i32) -> Result {
        let Listener(function, data) = &*self.0;
        let (data, text) = (data.as_ref().map(|data| data.on(jvm)), jvm.new_string(&self.1)?);
        function.on(jvm).call(&CALL, (data.as_ref(), level, Some(&text)))
    }
}

#[allow(unsafe_code)]
extern "system" fn deliver(number: Opaque, level: i32, text: *mut u8, length: usize) {
    let listener = lock(&LISTENERS).get(&number.0).cloned();
    if let Some(listener) = listener.filter(|_| !text.is_null()) {
        // SAFETY: CUDA gives this many bytes, for the time of this call.
        let text = until_nul(unsafe { std::slice::from_raw_parts(text, length) });
        callback::dispatch(&Message(listener, text.into()), level);
    }
}

natives! {
    /// The callback runs within the call that fails, and must not call CUDA.
    #[since(12.9)]
    cuLogsRegisterCallback(callbackFunc: Retained<CUlogsCallback>,
        userData: Option<Retained<Object>>, callback_out: OptionalOut<CUlogsCallbackHandle>)
        => instead(register);
    #[since(12.9)]
    cuLogsUnregisterCallback(callback: CUlogsCallbackHandle) => around(unregister);
}

mod v13 {
    use super::*;
    functions! { DRIVER;
        pub fn cuLogsRegisterCallback(function: extern "system" fn(Opaque, i32, *mut u8, usize),
            data: Opaque, handle: &mut CUlogsCallbackHandle);
    }
}

type Register<'a> = (
    Retained<'a, CUlogsCallback>,
    Option<Retained<'a, Object>>,
    OptionalOut<'a, CUlogsCallbackHandle>,
);

fn register((Retained(function), data, handle): &mut Register) -> Result {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    CALL.resolve(function.jvm())?;
    callback::watch_for_exit(function.jvm());
    let data = data.as_ref().map(|data| data.0.to_global()).transpose()?;
    let (number, listener) =
        (NEXT.fetch_add(1, Ordering::Relaxed), Listener(function.to_global()?, data));
    lock(&LISTENERS).insert(number, Arc::new(listener));
    v13::cuLogsRegisterCallback(deliver, Opaque(number), handle.value())
        .inspect_err(|_| _ = lock(&LISTENERS).remove(&number))?;
    lock(&NUMBERS).insert(handle.value().0, number);
    Ok(())
}

fn unregister(args: &mut (CUlogsCallbackHandle,), call: Cuda<(CUlogsCallbackHandle,)>) -> Result {
    // Looked up first, because CUDA may give the handle to another thread at once.
    let number = lock(&NUMBERS).get(&args.0.0).copied();
    call(args)?;
    lock(&NUMBERS).retain(|_, each| Some(*each) != number);
    let _listener = number.map(|number| lock(&LISTENERS).remove(&number));
    Ok(())
}
