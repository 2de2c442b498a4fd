//! The JVM's exit, as seen by threads that Java did not start.
//!
//! A thread that calls into a halted JVM never returns. If it is one of CUDA's, the driver's own
//! exit handler then waits for it, and the process hangs.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use jcuda_base::error::Result;
use jni::sys::{JNI_OK, JNINativeMethod};

use super::{Absent, Jvm, Method, Obj, Object, thread};
use crate::java_class;

static EXITING: AtomicBool = AtomicBool::new(false);
static STAYS: AtomicUsize = AtomicUsize::new(0);

/// How long an exiting JVM waits for callbacks that are already running.
const GRACE: Duration = Duration::from_secs(2);

/// A stay in the JVM, which its exit waits for.
pub(super) struct Stay(());

impl Stay {
    pub fn begin() -> Option<Self> {
        STAYS.fetch_add(1, SeqCst);
        let stay = Self(());
        (!EXITING.load(SeqCst)).then_some(stay)
    }
}

impl Drop for Stay {
    fn drop(&mut self) {
        STAYS.fetch_sub(1, SeqCst);
    }
}

/// Lets no further thread in, and gives whether those inside have left in time.
fn close(patience: Duration) -> bool {
    EXITING.store(true, SeqCst);
    let start = Instant::now();
    while STAYS.load(SeqCst) > 0 {
        if start.elapsed() >= patience {
            return false;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    true
}

/// Has the JVM closed to foreign threads once its shutdown hooks have run.
///
/// `hook` is the class file of `jcuda.ExitHook`. Only the first call does anything.
pub fn watch_for_exit(jvm: Jvm, hook: &[u8]) {
    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    if IS_WATCHING.load(SeqCst) || IS_WATCHING.swap(true, SeqCst) {
        return;
    }
    #[cfg(unix)]
    last_resort::register();
    // A JVM that is shutting down already, or has a security manager, takes no hook.
    if jvm.clear_exception(add_hook(jvm, hook)).is_none() {
        ask_for_death_event(jvm, 0);
    }
}

/// Runs a call of a compiler. If the JVM exits meanwhile, the process ends without the destructors
/// that would crash the call. The compiler must be loaded already, so that its own come later.
pub fn while_compiling<T>(call: impl FnOnce() -> T) -> T {
    #[cfg(unix)]
    {
        static IS_REGISTERED: std::sync::Once = std::sync::Once::new();
        IS_REGISTERED.call_once(last_resort::register);
    }
    let Some(_stay) = Stay::begin() else {
        // The destructors are running. The JVM would never take this thread back either.
        loop {
            std::thread::park();
        }
    };
    call()
}

java_class!(enum SecureClassLoader = "java/security/SecureClassLoader");

/// Each of our libraries needs a class of its own, so each defines it in a new class loader.
fn add_hook(jvm: Jvm, class_file: &[u8]) -> Result {
    static NEW_LOADER: Method<SecureClassLoader, (), Absent> = Method::constructor();
    let loader = NEW_LOADER.construct(jvm, ())?;
    let (bytes, len) = (class_file.as_ptr().cast(), class_file.len() as i32);
    let no_arguments = c"()V".as_ptr();
    let native = JNINativeMethod {
        name: c"run".as_ptr().cast_mut(),
        signature: no_arguments.cast_mut(),
        fnPtr: ask_for_death_event as *mut c_void,
    };
    // SAFETY: the length is the slice's, the names end in NUL, the function has the method's
    // signature, and each call is checked for an exception before the next.
    unsafe {
        let class = jni!(jvm, DefineClass, std::ptr::null(), loader.raw(), bytes, len);
        let class = Obj::<Object>::created(jvm, class)?;
        jni!(jvm, RegisterNatives, class.raw(), &native, 1);
        jvm.check()?;
        let add = jni!(jvm, GetStaticMethodID, class.raw(), c"add".as_ptr(), no_arguments);
        jvm.check()?;
        jni!(jvm, CallStaticVoidMethodA, class.raw(), add, std::ptr::null());
    }
    jvm.check()
}

/// Only JVM TI tells when the last hook has ended. It is asked for as late as this because its mere
/// presence halves the speed at which virtual threads switch.
extern "system" fn ask_for_death_event(_: Jvm, _hook: usize) {
    const JVMTI_VERSION_1_0: i32 = 0x3001_0000;
    const ENABLE: i32 = 1;
    const VM_DEATH: i32 = 51;
    // Positions in the JVM TI function table, counted from zero.
    const SET_EVENT_NOTIFICATION_MODE: usize = 1;
    const SET_EVENT_CALLBACKS: usize = 121;
    type Tools = *mut *const *const c_void;
    type Event = Option<extern "system" fn(Tools, *mut c_void)>;
    type SetCallbacks = unsafe extern "system" fn(Tools, *const [Event; 2], i32) -> i32;
    type SetMode = unsafe extern "C" fn(Tools, i32, i32, *mut c_void, ...) -> i32;

    extern "system" fn on_death(_: Tools, _env: *mut c_void) {
        close(GRACE);
    }

    let (vm, mut tools) = (thread::vm(), null_mut());
    let on_init_and_death: [Event; 2] = [None, Some(on_death)];
    // SAFETY: a native is running, so the JVM is alive. The table positions, the signatures and
    // the order of the callbacks are fixed by version 1.0 of the JVM TI specification.
    unsafe {
        if ((**vm).v1_4.GetEnv)(vm, &mut tools, JVMTI_VERSION_1_0) == JNI_OK {
            let tools: Tools = tools.cast();
            let set_callbacks = *(*tools).add(SET_EVENT_CALLBACKS).cast::<SetCallbacks>();
            let set_mode = *(*tools).add(SET_EVENT_NOTIFICATION_MODE).cast::<SetMode>();
            set_callbacks(tools, &on_init_and_death, size_of::<[Event; 2]>() as i32);
            set_mode(tools, ENABLE, VM_DEATH, null_mut());
        }
    }
}

/// For a thread that is caught in the JVM all the same, as after `Runtime.halt`. Windows needs
/// none: it ends all other threads before any library's exit code runs.
#[cfg(unix)]
mod last_resort {
    use std::ffi::c_void;
    use std::ptr::null_mut;
    use std::time::Duration;

    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(i32, *mut c_void), data: *mut c_void) -> i32;
        fn fflush(stream: *mut c_void) -> i32;
        safe fn _exit(status: i32) -> !;
    }

    /// Handlers run in reverse order, so this one comes before the driver's.
    pub fn register() {
        // SAFETY: the handler's library is never unloaded.
        unsafe { on_exit(leave_if_stuck, null_mut()) };
    }

    extern "C" fn leave_if_stuck(status: i32, _: *mut c_void) {
        if !super::close(Duration::from_millis(50)) {
            // SAFETY: null stands for all of C's streams.
            unsafe { fflush(null_mut()) };
            _exit(status);
        }
    }
}
