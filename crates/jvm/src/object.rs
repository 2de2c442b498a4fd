//! Typed references that release themselves.

use std::marker::PhantomData;
use std::ptr::NonNull;

use jni::sys::{_jobject, jobject};

use super::{Class, Extends, Jvm, Object, Reference, class, thread};
use jcuda_base::error::{Exception, Result};

/// A type that a native method takes or returns.
pub trait JniType: Copy {
    fn descriptor() -> String;
}

impl JniType for () {
    fn descriptor() -> String {
        "V".into()
    }
}

/// Java's `char`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct JavaChar(pub u16);

impl JniType for JavaChar {
    fn descriptor() -> String {
        "C".into()
    }
}

/// A reference, maybe null, on its way between Java and a native method.
#[repr(transparent)]
pub struct Passed<'call, C>(jobject, PhantomData<(&'call (), C)>);

impl<C> Clone for Passed<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<C> Copy for Passed<'_, C> {}

impl<C: Reference> JniType for Passed<'_, C> {
    fn descriptor() -> String {
        C::descriptor()
    }
}

impl<'a, C> Passed<'a, C> {
    pub const NULL: Self = Self(std::ptr::null_mut(), PhantomData);

    /// # Safety
    /// `raw` is a reference to a `C`, and stays live while this is in use.
    pub(super) unsafe fn from_raw(raw: jobject) -> Self {
        Self(raw, PhantomData)
    }

    #[inline]
    pub fn object(self, jvm: Jvm<'a>) -> Option<Obj<'a, C>> {
        NonNull::new(self.0).map(|raw| Obj {
            jvm,
            raw,
            ownership: Ownership::Borrowed,
            class: PhantomData,
        })
    }
}

/// A whole word, like its neighbours: a byte makes every move of an `Obj` stall the processor.
#[derive(Clone, Copy, PartialEq)]
#[repr(usize)]
enum Ownership {
    Borrowed,
    Owned,
}

/// A reference, never null, to an object of class `C`. It lives on one thread, within one call.
///
/// Dropping it frees its local reference, so loops of any length stay within the JVM's budget.
#[repr(C)]
pub struct Obj<'call, C> {
    jvm: Jvm<'call>,
    raw: NonNull<_jobject>,
    ownership: Ownership,
    class: PhantomData<C>,
}

impl<'a, C> Obj<'a, C> {
    /// # Safety
    /// `raw` is null, or a new local reference to a `C`.
    #[inline]
    pub(super) unsafe fn adopt(jvm: Jvm<'a>, raw: jobject) -> Option<Self> {
        NonNull::new(raw).map(|raw| Self {
            jvm,
            raw,
            ownership: Ownership::Owned,
            class: PhantomData,
        })
    }

    /// Takes the result of a JNI function that gives null only when it fails.
    ///
    /// # Safety
    /// As for `adopt`.
    pub(super) unsafe fn created(jvm: Jvm<'a>, raw: jobject) -> Result<Self> {
        // SAFETY: the caller's promise.
        let object = unsafe { Self::adopt(jvm, raw) };
        jvm.check()?;
        object.ok_or_else(|| Exception::OutOfMemory.with("The JVM could not create an object"))
    }

    /// # Safety
    /// The object is a `D`.
    #[inline]
    pub(super) unsafe fn cast<D>(self) -> Obj<'a, D> {
        let this = std::mem::ManuallyDrop::new(self);
        Obj { jvm: this.jvm, raw: this.raw, ownership: this.ownership, class: PhantomData }
    }

    #[inline]
    pub(super) fn raw(&self) -> jobject {
        self.raw.as_ptr()
    }

    #[inline]
    pub fn jvm(&self) -> Jvm<'a> {
        self.jvm
    }

    #[inline]
    pub fn upcast<Base>(&self) -> &Obj<'a, Base>
    where
        C: Extends<Base>,
    {
        // SAFETY: the class is only a marker in a `repr(C)` struct, and `C` extends `Base`.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }

    pub fn as_object(&self) -> &Obj<'a, Object> {
        // SAFETY: as in `upcast`; every reference is an Object.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }

    #[inline]
    pub fn downcast<D: Class>(&self) -> Result<Option<&Obj<'a, D>>> {
        let class = class::of::<D>(self.jvm)?;
        // SAFETY: both references are live, and the cast follows the JVM's own test.
        Ok(unsafe {
            jni!(self.jvm, IsInstanceOf, self.raw(), class)
                .then(|| &*std::ptr::from_ref(self).cast())
        })
    }

    pub fn is_same(&self, other: &Obj<C>) -> bool {
        // SAFETY: both references are live.
        unsafe { jni!(self.jvm, IsSameObject, self.raw(), other.raw()) }
    }

    pub fn to_global(&self) -> Result<Global<C>> {
        // SAFETY: the reference is live.
        let raw = NonNull::new(unsafe { jni!(self.jvm, NewGlobalRef, self.raw()) });
        let raw = raw.ok_or_else(|| Exception::OutOfMemory.with("Out of global references"))?;
        Ok(Global { raw, class: PhantomData })
    }

    /// Gives the object up as a native method's result.
    pub fn into_result(self) -> Passed<'a, C> {
        Passed(std::mem::ManuallyDrop::new(self).raw(), PhantomData)
    }
}

impl<C> Drop for Obj<'_, C> {
    #[inline]
    fn drop(&mut self) {
        if self.ownership == Ownership::Owned {
            // SAFETY: the reference is ours; this call is allowed with an exception pending.
            unsafe { jni!(self.jvm, DeleteLocalRef, self.raw()) };
        }
    }
}

/// A reference that any thread may keep, use and drop.
pub struct Global<C> {
    raw: NonNull<_jobject>,
    class: PhantomData<fn() -> C>,
}

// SAFETY: JNI's global references are valid on every thread.
unsafe impl<C> Send for Global<C> {}
// SAFETY: as above, and nothing in it changes.
unsafe impl<C> Sync for Global<C> {}

impl<C> Global<C> {
    pub(super) fn raw(&self) -> jobject {
        self.raw.as_ptr()
    }

    pub fn on<'a>(&'a self, jvm: Jvm<'a>) -> Obj<'a, C> {
        Obj { jvm, raw: self.raw, ownership: Ownership::Borrowed, class: PhantomData }
    }
}

impl<C> Drop for Global<C> {
    fn drop(&mut self) {
        // SAFETY: the reference is ours; this call is allowed with an exception pending.
        thread::enter(|jvm| unsafe { jni!(jvm, DeleteGlobalRef, self.raw()) });
    }
}
