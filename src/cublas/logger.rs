//! cuBLAS's own log. The process has one callback, which runs on the thread that makes a call.

use std::sync::{Arc, Mutex};

use jcuda_bind::error::{Exception, Failure};
use jcuda_bind::jvm::{Global, JavaString, Jvm, Method, Obj, Objects, Ref, thread};
use jcuda_bind::log::Level;
use jcuda_bind::memory::CudaText;
use jcuda_bind::panics;
use jcuda_bind::prelude::*;
use jcuda_bind::sync::lock;

java_class!(enum cublasLogCallback = "jcuda/jcublas/cublasLogCallback");

type Shared = Arc<Global<cublasLogCallback>>;

static CALL: Method<cublasLogCallback, (Ref<JavaString>,), ()> = Method::new("call");
static CURRENT: Mutex<Option<Shared>> = Mutex::new(None);

/// A copy, so that no lock is held while Java code runs.
fn current() -> Option<Shared> {
    lock(&CURRENT).clone()
}

/// A callback that fails is reported, and the call that was being logged carries on.
extern "system" fn forward(message: CudaText) {
    let deliver = |jvm: Jvm| {
        let (Some(callback), Some(text)) = (current(), message.copy()) else { return Ok(()) };
        callback.on(jvm).call(&CALL, (Some(&jvm.new_string(&text)?),))
    };
    thread::enter(|jvm| {
        if let Err(failure) = panics::contain("a cuBLAS log callback", || deliver(jvm)) {
            Level::Error.log(format_args!("A cuBLAS log callback failed with {failure}"));
            if matches!(failure, Failure::JavaPending) {
                jvm.print_exception();
            }
        }
    });
}

struct Callback(Shared);

impl<'a> ObjectArg<'a> for Callback {
    type Class = cublasLogCallback;
    type Known = ();
    type Rule = ();
    type C = Opaque;

    fn take(at: Param<'a>, callback: Obj<'a, cublasLogCallback>, (): ()) -> Result<Self> {
        CALL.resolve(at.jvm)?;
        Ok(Self(Arc::new(callback.to_global()?)))
    }
    fn to_c(&mut self) -> Result<Opaque> {
        Ok(forwarder())
    }
}

fn forwarder() -> Opaque {
    Opaque(forward as extern "system" fn(CudaText) as usize)
}

fn install(args: &mut (Option<Callback>,), set: Cuda<(Option<Callback>,)>) -> Result {
    set(args)?;
    *lock(&CURRENT) = args.0.as_ref().map(|callback| callback.0.clone());
    Ok(())
}

/// Element 0 receives the callback, or null if there is none or it is not Java's.
struct OutCallback<'a>(Opaque, Obj<'a, Objects<cublasLogCallback>>);

impl<'a> ObjectArg<'a> for OutCallback<'a> {
    type Class = Objects<cublasLogCallback>;
    type Known = ();
    type Rule = ();
    type C = *mut Opaque;

    fn take(at: Param<'a>, array: Obj<'a, Self::Class>, (): ()) -> Result<Self> {
        at.require_length(Exception::ArrayIndexOutOfBounds, 1, array.length())?;
        Ok(Self(Opaque(0), array))
    }
    fn to_c(&mut self) -> Result<*mut Opaque> {
        Ok(&raw mut self.0)
    }
    fn write(&mut self, _: &Succeeded) -> Result {
        let callback = current().filter(|_| self.0 == forwarder());
        self.1.set_element(0, callback.as_ref().map(|each| each.on(self.1.jvm())).as_ref())
    }
}

impl std::fmt::Debug for Callback {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("object")
    }
}

impl std::fmt::Debug for OutCallback<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

natives! {
    cublasLoggerConfigure(logIsOn: i32, logToStdOut: i32, logToStdErr: i32,
        logFileName: Option<Path>);
    cublasSetLoggerCallback(userCallback: Option<Callback>) => around(install);
    cublasGetLoggerCallback(userCallback: OutCallback);
}
