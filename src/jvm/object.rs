//! Typed references that release themselves.

use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::NonNull;

use jni::sys::{_jobject, jobject};

use super::{Class, Extends, Jvm, Object, Reference, class, thread};
use crate::error::{Exception, Result};

/// A type that a native method takes or returns.
pub trait JniType: Copy {
    fn descriptor() -> String;
}

/// A reference, maybe null, on its way between Java and a native method.
#[repr(transparent)]
pub struct Passed<C>(jobject, PhantomData<C>);

impl<C> Clone for Passed<C> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<C> Copy for Passed<C> {}

impl<C: Reference> JniType for Passed<C> {
    fn descriptor() -> String {
        C::descriptor()
    }
}

impl<C> Passed<C> {
    pub const NULL: Self = Self(std::ptr::null_mut(), PhantomData);

    /// # Safety
    /// `raw` is a reference to a `C`, and stays live while this is in use.
    pub(super) unsafe fn from_raw(raw: jobject) -> Self {
        Self(raw, PhantomData)
    }

    #[inline]
    pub fn object(self, jvm: Jvm) -> Option<Obj<C>> {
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
pub struct Obj<C> {
    jvm: Jvm,
    raw: NonNull<_jobject>,
    ownership: Ownership,
    class: PhantomData<C>,
}

impl<C> Obj<C> {
    /// # Safety
    /// `raw` is null, or a new local reference to a `C`.
    #[inline]
    pub(super) unsafe fn adopt(jvm: Jvm, raw: jobject) -> Option<Self> {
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
    pub(super) unsafe fn created(jvm: Jvm, raw: jobject) -> Result<Self> {
        // SAFETY: the caller's promise.
        let object = unsafe { Self::adopt(jvm, raw) };
        jvm.check()?;
        object.ok_or_else(|| Exception::OutOfMemory.with("The JVM could not create an object"))
    }

    /// # Safety
    /// The object is a `D`.
    #[inline]
    pub(super) unsafe fn cast<D>(self) -> Obj<D> {
        let this = std::mem::ManuallyDrop::new(self);
        Obj { jvm: this.jvm, raw: this.raw, ownership: this.ownership, class: PhantomData }
    }

    #[inline]
    pub(super) fn raw(&self) -> jobject {
        self.raw.as_ptr()
    }

    #[inline]
    pub fn jvm(&self) -> Jvm {
        self.jvm
    }

    #[inline]
    pub fn upcast<Base>(&self) -> &Obj<Base>
    where
        C: Extends<Base>,
    {
        // SAFETY: the class is only a marker in a `repr(C)` struct, and `C` extends `Base`.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }

    pub fn as_object(&self) -> &Obj<Object> {
        // SAFETY: as in `upcast`; every reference is an Object.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }

    #[inline]
    pub fn downcast<D: Class>(&self) -> Result<Option<&Obj<D>>> {
        let class = class::of::<D>(self.jvm)?;
        // SAFETY: both references are live, and the cast follows the JVM's own test.
        Ok(unsafe {
            jni!(self.jvm, IsInstanceOf, self.raw(), class)
                .then(|| &*std::ptr::from_ref(self).cast())
        })
    }

    pub fn is_same(&self, other: &Self) -> bool {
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
    pub fn into_result(self) -> Passed<C> {
        Passed(std::mem::ManuallyDrop::new(self).raw(), PhantomData)
    }
}

impl<C> Drop for Obj<C> {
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

    pub fn on(&self, jvm: Jvm) -> View<'_, C> {
        View(
            Obj { jvm, raw: self.raw, ownership: Ownership::Borrowed, class: PhantomData },
            PhantomData,
        )
    }
}

impl<C> Drop for Global<C> {
    fn drop(&mut self) {
        // SAFETY: the reference is ours; this call is allowed with an exception pending.
        thread::enter(|jvm| unsafe { jni!(jvm, DeleteGlobalRef, self.raw()) });
    }
}

/// A global reference, as seen from one thread.
pub struct View<'global, C>(Obj<C>, PhantomData<&'global ()>);

impl<C> Deref for View<'_, C> {
    type Target = Obj<C>;
    fn deref(&self) -> &Obj<C> {
        &self.0
    }
}
