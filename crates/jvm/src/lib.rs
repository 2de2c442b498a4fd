//! The only crate that speaks JNI. It knows nothing of CUDA.
//!
//! It calls the raw function table: a VM transition is the whole cost of a native, and the safe
//! API of the `jni` crate adds an exception check to each. Only `pin` holds an array critical.
#![allow(unsafe_code)]

/// Calls a function of the JNI table. The caller is in an `unsafe` block and gives the reason.
macro_rules! jni {
    ($jvm:expr, $function:ident $(, $arg:expr)*) => {{
        let env = $jvm.0;
        ((**env).v1_4.$function)(env $(, $arg)*)
    }};
}

mod array;
mod buffer;
mod bulk;
mod class;
mod exit;
mod member;
mod object;
mod pin;
mod properties;
mod string;
pub mod thread;
mod traces;

pub use array::{Array, Element, NewArray, Objects};
pub use buffer::{Buffer, ByteBuffer, Bytes, ElementType, Holder, LocalBytes};
pub use class::{
    Class, ClassCache, Extends, JavaString, Object, Reference, define_class, find_or_define,
    keep_loaded,
};
pub use member::{Absent, Field, Method, Ref, StaticMethod, Type};
pub use object::{Global, JavaChar, JniType, Obj, Passed};
pub use pin::{Pinned, pins_are_harmless};

use std::marker::PhantomData;

#[doc(hidden)]
pub use jcuda_base as base;
use jcuda_base::error::{Exception, Failure, Refusal, Result};

/// The calling thread's way into the JVM. Only the JVM makes one. It cannot leave the thread,
/// and neither it nor a local reference can outlive `'call`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Jvm<'call>(*mut jni::sys::JNIEnv, PhantomData<&'call ()>);

impl Jvm<'_> {
    /// Must follow every JNI function that can throw.
    #[inline]
    fn check(self) -> Result {
        // SAFETY: allowed at any time on the owning thread.
        if unsafe { jni!(self, ExceptionCheck) } { Err(Failure::JavaPending) } else { Ok(()) }
    }

    /// Makes room for `count` more references that are alive at once.
    pub fn reserve_references(self, count: usize) -> Result {
        // The checker counts from its default budget, not from what is in use.
        const DEFAULT_BUDGET: usize = 32;
        // SAFETY: no exception is pending.
        unsafe { jni!(self, EnsureLocalCapacity, array::index(count + DEFAULT_BUDGET)) };
        self.check()
    }

    /// Drops the pending exception, where a lookup or an upcall has a fallback.
    pub fn clear_exception<T>(self, result: Result<T>) -> Option<T> {
        if result.is_err() {
            // SAFETY: allowed with or without a pending exception.
            unsafe { jni!(self, ExceptionClear) };
        }
        result.ok()
    }

    /// Prints the pending exception to standard error, and clears it.
    pub fn print_exception(self) {
        // SAFETY: allowed with or without a pending exception.
        unsafe { jni!(self, ExceptionDescribe) };
    }

    /// Throws, unless an earlier exception is pending.
    #[cold]
    pub fn throw(self, refusal: &Refusal) {
        let name = match refusal.exception {
            Exception::NullPointer => "java/lang/NullPointerException",
            Exception::IllegalArgument => "java/lang/IllegalArgumentException",
            Exception::IllegalState => "java/lang/IllegalStateException",
            Exception::ArrayIndexOutOfBounds => "java/lang/ArrayIndexOutOfBoundsException",
            Exception::UnsupportedOperation => "java/lang/UnsupportedOperationException",
            Exception::UnsatisfiedLink | Exception::MissingFunction => {
                "java/lang/UnsatisfiedLinkError"
            }
            Exception::OutOfMemory => "java/lang/OutOfMemoryError",
        };
        if let Ok(class) = self.check().and_then(|()| class::find(self, name)) {
            let message = string::modified_utf8(&refusal.message);
            // SAFETY: the class is a Throwable, and the message is modified UTF-8 with a NUL.
            unsafe { jni!(self, ThrowNew, class.raw(), message.as_ptr().cast()) };
        }
    }
}
