//! Threads that Java did not start: another library's, and our own workers.

use std::ffi::CStr;
use std::marker::PhantomData;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};
use std::time::Duration;

use jni::sys::{JNI_OK, JNI_VERSION_1_6, JavaVM, JavaVMAttachArgs};

use super::exit::Stay;
pub use super::exit::{watch_for_exit, while_compiling};
use super::traces::Before;
use super::{Global, Jvm, Obj, Ref, StaticMethod};
use crate::java_class;
use jcuda_base::error::{Exception, Result};

static VM: AtomicPtr<JavaVM> = AtomicPtr::new(null_mut());

/// All our libraries know by this name the threads that any of them has attached for CUDA.
const CALLBACK_THREAD: &CStr = c"jcuda-callback";

/// Windows runs a thread's destructors under the loader's lock, where a call into the JVM can
/// deadlock. So there a thread leaves the JVM after each stay, and not when it ends.
const STAYS_ATTACHED: bool = !cfg!(windows);

/// What the JVM hands to `JNI_OnLoad`. Only the JVM makes one.
#[repr(transparent)]
pub struct Vm(*mut JavaVM);

/// Lets any thread enter this JVM, and gives the result of `JNI_OnLoad`.
pub fn remember(vm: Vm) -> i32 {
    VM.store(vm.0, SeqCst);
    JNI_VERSION_1_6
}

pub(super) fn vm() -> *mut JavaVM {
    VM.load(SeqCst)
}

/// Access to a JVM that is alive, and whose exit waits for it.
struct JvmGuard {
    vm: *mut JavaVM,
    _stay: Stay,
}

impl JvmGuard {
    fn begin() -> Option<Self> {
        Some(Self { _stay: Stay::begin()?, vm: vm() }).filter(|guard| !guard.vm.is_null())
    }

    fn if_attached(&self) -> Option<Jvm<'static>> {
        let mut env = null_mut();
        // SAFETY: the JVM is alive, and `env` receives the thread's own pointer.
        let status = unsafe { ((**self.vm).v1_4.GetEnv)(self.vm, &mut env, JNI_VERSION_1_6) };
        (status == JNI_OK).then(|| Jvm(env.cast(), PhantomData))
    }

    fn attach(&self, name: &CStr) -> Option<Jvm<'static>> {
        if STAYS_ATTACHED {
            ATTACHMENT.try_with(|_| ()).ok()?;
        }
        let (name, mut env) = (name.as_ptr().cast_mut(), null_mut());
        let mut args = JavaVMAttachArgs { version: JNI_VERSION_1_6, name, group: null_mut() };
        let args = std::ptr::from_mut(&mut args).cast();
        // SAFETY: as above, and the arguments outlive the call.
        let status =
            unsafe { ((**self.vm).v1_4.AttachCurrentThreadAsDaemon)(self.vm, &mut env, args) };
        (status == JNI_OK).then(|| Jvm(env.cast(), PhantomData))
    }

    /// # Safety
    /// The thread holds no `Jvm` that it will use again.
    unsafe fn detach(&self) {
        // SAFETY: the JVM is alive. It ignores a thread that is not attached, or has Java frames.
        unsafe { ((**self.vm).v1_4.DetachCurrentThread)(self.vm) };
    }

    /// Runs `work`, which also says whether the thread must leave the JVM afterwards.
    fn visit<T>(&self, work: impl FnOnce(Jvm) -> (T, bool)) -> Option<T> {
        let attached = self.if_attached();
        let (result, must_leave) = work(attached.or_else(|| self.attach(CALLBACK_THREAD))?);
        if must_leave || (attached.is_none() && !STAYS_ATTACHED) {
            // SAFETY: this is the outermost stay of a thread that one of our libraries attached.
            unsafe { self.detach() };
        }
        Some(result)
    }
}

/// Exists on each thread that we have attached, and detaches it when it ends.
struct Attachment;

impl Drop for Attachment {
    fn drop(&mut self) {
        if let Some(guard) = JvmGuard::begin() {
            // SAFETY: the thread is ending.
            unsafe { guard.detach() };
        }
    }
}

thread_local!(static ATTACHMENT: Attachment = const { Attachment });

/// Runs `work` in the JVM, or not at all if the JVM is exiting. A new thread becomes a daemon.
pub fn enter<T>(work: impl FnOnce(Jvm) -> T) -> Option<T> {
    JvmGuard::begin()?.visit(|jvm| (work(jvm), false))
}

/// The same for a program's callback, which must leave no exception pending.
///
/// It meets a thread that is as good as new: one that a callback has changed is detached, so that
/// the JVM makes another for the next.
pub fn enter_afresh(callback: impl FnOnce(Jvm)) {
    let Some(guard) = JvmGuard::begin() else { return };
    guard.visit(|jvm| {
        let before = jvm.clear_exception(Before::of_thread_named(jvm, CALLBACK_THREAD.to_bytes()));
        callback(jvm);
        let has_changed = |before: Before| jvm.clear_exception(before.is_unchanged()) != Some(true);
        // A thread that cannot be inspected counts as changed.
        ((), before.is_none_or(|ours| ours.is_some_and(has_changed)))
    });
}

/// Attaches one of our own threads as a daemon. The JVM's exit does not wait.
pub fn attach_worker(name: &CStr) -> Option<Jvm<'static>> {
    let guard = JvmGuard::begin()?;
    guard.if_attached().or_else(|| guard.attach(name))
}

java_class!(pub(super) enum Thread = "java/lang/Thread");
java_class!(enum LockSupport = "java/util/concurrent/locks/LockSupport");

impl Thread {
    pub(super) fn current(jvm: Jvm<'_>) -> Result<Obj<'_, Self>> {
        static CURRENT: StaticMethod<Thread, (), Ref<Thread>> = StaticMethod::new("currentThread");
        CURRENT.call(jvm, ())?.ok_or_else(|| Exception::IllegalState.with("No current thread"))
    }
}

static PARK: StaticMethod<LockSupport, (), ()> = StaticMethod::new("park");
static PARK_FOR: StaticMethod<LockSupport, (i64,), ()> = StaticMethod::new("parkNanos");
static UNPARK: StaticMethod<LockSupport, (Ref<Thread>,), ()> = StaticMethod::new("unpark");
/// An interrupt that stayed set would end every later sleep at once.
static CLEAR_INTERRUPT: StaticMethod<Thread, (), bool> = StaticMethod::new("interrupted");

/// A thread that sleeps in Java. An exiting JVM waits 300 ms for any that sleeps in native code.
pub struct Sleeper(Global<Thread>);

impl Sleeper {
    pub fn current(jvm: Jvm) -> Result<Self> {
        Thread::current(jvm)?.to_global().map(Self)
    }

    /// Looks up all that sleeping and waking need, which can fail later if the heap is full.
    pub fn prepare(jvm: Jvm) -> Result {
        UNPARK.call(jvm, (Some(&Thread::current(jvm)?),))?;
        PARK.call(jvm, ())?;
        PARK_FOR.call(jvm, (0,))?;
        CLEAR_INTERRUPT.call(jvm, ()).map(drop)
    }

    /// Sleeps until the thread is woken, or for no reason.
    pub fn sleep(jvm: Jvm) {
        jvm.clear_exception(PARK.call(jvm, ()).and_then(|()| CLEAR_INTERRUPT.call(jvm, ())));
    }

    pub fn sleep_for(jvm: Jvm, longest: Duration) {
        let slept = PARK_FOR.call(jvm, (longest.as_nanos() as i64,));
        jvm.clear_exception(slept.and_then(|()| CLEAR_INTERRUPT.call(jvm, ())));
    }

    pub fn wake(&self, jvm: Jvm) {
        jvm.clear_exception(UNPARK.call(jvm, (Some(&self.0.on(jvm)),)));
    }
}
