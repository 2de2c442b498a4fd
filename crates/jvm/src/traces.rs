//! What Java code can leave behind on the thread that ran it.

use jcuda_base::error::Result;

use super::class::ClassLoader;
use super::thread::Thread;
use super::{Field, JavaString, Jvm, Method, Obj, Ref, StaticMethod};
use crate::java_class;

java_class!(enum Locals = "java/lang/ThreadLocal$ThreadLocalMap");
java_class!(enum Handler = "java/lang/Thread$UncaughtExceptionHandler");

// Fields cost a fraction of a call. Thread-local values can be seen in no other way.
static NAME: Field<Thread, Ref<JavaString>> = Field::new("name");
static LOCALS: Field<Thread, Ref<Locals>> = Field::new("threadLocals");
static INHERITABLE: Field<Thread, Ref<Locals>> = Field::new("inheritableThreadLocals");
static LOADER: Field<Thread, Ref<ClassLoader>> = Field::new("contextClassLoader");
static HANDLER: Field<Thread, Ref<Handler>> = Field::new("uncaughtExceptionHandler");
static PRIORITY: Method<Thread, (), i32> = Method::new("getPriority");
static CLEAR_INTERRUPT: StaticMethod<Thread, (), bool> = StaticMethod::new("interrupted");

const NORMAL_PRIORITY: i32 = 5;

/// A thread as it was before some code ran on it.
pub(super) struct Before<'a> {
    thread: Obj<'a, Thread>,
    name: Obj<'a, JavaString>,
}

impl<'a> Before<'a> {
    /// Gives nothing for a thread of another name, whose state is its owner's business.
    pub fn of_thread_named(jvm: Jvm<'a>, expected: &[u8]) -> Result<Option<Self>> {
        let thread = Thread::current(jvm)?;
        match thread.get(&NAME)? {
            Some(name) if name.is_ascii(expected)? => {
                // An interrupt can come after the end of the code that it was meant for.
                CLEAR_INTERRUPT.call(jvm, ())?;
                Ok(Some(Self { thread, name }))
            }
            _ => Ok(None),
        }
    }

    /// Whether the thread is still like one that has just been attached.
    pub fn is_unchanged(&self) -> Result<bool> {
        let thread = &self.thread;
        Ok(thread.get(&LOCALS)?.is_none()
            && thread.get(&INHERITABLE)?.is_none()
            && thread.get(&LOADER)?.is_none()
            && thread.get(&HANDLER)?.is_none()
            && thread.get(&NAME)?.is_some_and(|name| name.is_same(&self.name))
            && thread.call(&PRIORITY, ())? == NORMAL_PRIORITY)
    }
}
