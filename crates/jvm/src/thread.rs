//! Threads that Java did not start: another library's, and our own workers.

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::marker::PhantomData;
use std::ptr::null_mut;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use jni::sys::{JNI_OK, JNI_VERSION_1_6, JavaVM, JavaVMAttachArgs};

use super::{Global, Jvm, Ref, StaticMethod};
use crate::java_class;
use jcuda_base::error::{Exception, Result};

static VM: AtomicPtr<JavaVM> = AtomicPtr::new(null_mut());
static EXITING: AtomicBool = AtomicBool::new(false);
/// The threads that are inside `enter`.
static GUARDS: AtomicUsize = AtomicUsize::new(0);

/// How long an exiting JVM waits for callbacks that are already running.
const EXIT_GRACE: Duration = Duration::from_secs(2);

/// What the JVM hands to `JNI_OnLoad`. Only the JVM makes one.
#[repr(transparent)]
pub struct Vm(*mut JavaVM);

/// Lets any thread enter this JVM, and gives the result of `JNI_OnLoad`.
pub fn remember(vm: Vm) -> i32 {
    VM.store(vm.0, SeqCst);
    JNI_VERSION_1_6
}

/// A stay in the JVM, which its exit waits for.
struct JvmGuard(*mut JavaVM);

impl JvmGuard {
    fn begin() -> Option<Self> {
        GUARDS.fetch_add(1, SeqCst);
        let guard = Self(VM.load(SeqCst));
        (!guard.0.is_null() && !EXITING.load(SeqCst)).then_some(guard)
    }
}

impl Drop for JvmGuard {
    fn drop(&mut self) {
        GUARDS.fetch_sub(1, SeqCst);
    }
}

/// Detaches a thread that we attached, when it ends.
struct Attachment(Cell<bool>);

impl Drop for Attachment {
    fn drop(&mut self) {
        if let (true, Some(JvmGuard(vm))) = (self.0.get(), &JvmGuard::begin()) {
            // SAFETY: the JVM is alive, and the ending thread has no Java frames.
            unsafe { ((***vm).v1_4.DetachCurrentThread)(*vm) };
        }
    }
}

thread_local!(static ATTACHMENT: Attachment = const { Attachment(Cell::new(false)) });

fn current(&JvmGuard(vm): &JvmGuard, name: &CStr) -> Option<Jvm<'static>> {
    let mut env = null_mut();
    // SAFETY: the JVM is alive during a guard, and `env` receives the thread's own pointer.
    if unsafe { ((**vm).v1_4.GetEnv)(vm, &mut env, JNI_VERSION_1_6) } != JNI_OK {
        ATTACHMENT.try_with(|attachment| attachment.0.set(true)).ok()?;
        let name = name.as_ptr().cast_mut();
        let mut args = JavaVMAttachArgs { version: JNI_VERSION_1_6, name, group: null_mut() };
        let args = std::ptr::from_mut(&mut args).cast();
        // SAFETY: as above, and the arguments outlive the call.
        if unsafe { ((**vm).v1_4.AttachCurrentThreadAsDaemon)(vm, &mut env, args) } != JNI_OK {
            return None;
        }
    }
    Some(Jvm(env.cast(), PhantomData))
}

/// Runs `work` in the JVM, or not at all if the JVM is exiting.
///
/// A new thread is attached once, as a daemon, and stays attached until it ends.
pub fn enter<T>(work: impl FnOnce(Jvm) -> T) -> Option<T> {
    let guard = JvmGuard::begin()?;
    current(&guard, c"jcuda-callback").map(work)
}

/// Attaches one of our own threads as a daemon. The JVM's exit does not wait for it.
pub fn attach_worker(name: &CStr) -> Option<Jvm<'static>> {
    current(&JvmGuard::begin()?, name)
}

java_class!(enum Thread = "java/lang/Thread");
java_class!(enum LockSupport = "java/util/concurrent/locks/LockSupport");

/// A thread that sleeps in Java. An exiting JVM waits 300 ms for any that sleeps in native code.
pub struct Sleeper(Global<Thread>);

impl Sleeper {
    pub fn current(jvm: Jvm) -> Result<Self> {
        static CURRENT: StaticMethod<Thread, (), Ref<Thread>> = StaticMethod::new("currentThread");
        let thread = CURRENT
            .call(jvm, ())?
            .ok_or_else(|| Exception::IllegalState.with("No current thread"))?;
        thread.to_global().map(Self)
    }

    /// Sleeps until the thread is woken, or for no reason.
    pub fn sleep(jvm: Jvm) {
        static PARK: StaticMethod<LockSupport, (), ()> = StaticMethod::new("park");
        // An interrupt that stayed set would end every later sleep at once.
        static CLEAR_INTERRUPT: StaticMethod<Thread, (), bool> = StaticMethod::new("interrupted");
        jvm.clear_exception(PARK.call(jvm, ()).and_then(|()| CLEAR_INTERRUPT.call(jvm, ())));
    }

    pub fn wake(&self, jvm: Jvm) {
        static UNPARK: StaticMethod<LockSupport, (Ref<Thread>,), ()> = StaticMethod::new("unpark");
        jvm.clear_exception(UNPARK.call(jvm, (Some(&self.0.on(jvm)),)));
    }
}

/// Asks the JVM to tell us when it exits, which is after its shutdown hooks have run.
///
/// A thread that calls into a halted JVM never returns. If it is one of CUDA's, the driver's own
/// exit handler then waits for it, and the process hangs.
pub fn watch_for_exit(_: Jvm) {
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

    extern "system" fn on_exit(_: Tools, _env: *mut c_void) {
        EXITING.store(true, SeqCst);
        let start = Instant::now();
        while GUARDS.load(SeqCst) > 0 && start.elapsed() < EXIT_GRACE {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    static WATCH: Once = Once::new();
    WATCH.call_once(|| {
        let (vm, mut tools) = (VM.load(SeqCst), null_mut());
        let on_init_and_death: [Event; 2] = [None, Some(on_exit)];
        // SAFETY: a native is running, so the JVM is alive. The table positions, the signatures
        // and the order of the callbacks are fixed by version 1.0 of the JVM TI specification.
        unsafe {
            if ((**vm).v1_4.GetEnv)(vm, &mut tools, JVMTI_VERSION_1_0) == JNI_OK {
                let tools: Tools = tools.cast();
                let set_callbacks = *(*tools).add(SET_EVENT_CALLBACKS).cast::<SetCallbacks>();
                let set_mode = *(*tools).add(SET_EVENT_NOTIFICATION_MODE).cast::<SetMode>();
                set_callbacks(tools, &on_init_and_death, size_of::<[Event; 2]>() as i32);
                set_mode(tools, ENABLE, VM_DEATH, null_mut());
            }
        }
    });
}
