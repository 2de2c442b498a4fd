//! Java arrays, moved by region calls.

use std::marker::PhantomData;
use std::ptr::null_mut;

use jni::sys::jobject;

use super::{Class, Jvm, Obj, Reference, class};
use jcuda_base::error::Result;
use jcuda_base::memory::{Plain, Scratch};

/// A primitive array whose elements have the size and kind of `E`.
pub struct Array<E>(PhantomData<fn() -> E>);

/// An array of references to `C`.
pub struct Objects<C>(PhantomData<fn() -> C>);

impl<E: Element> Reference for Array<E> {
    fn descriptor() -> String {
        format!("[{}", E::DESCRIPTOR)
    }
}

impl<C: Reference> Reference for Objects<C> {
    fn descriptor() -> String {
        format!("[{}", C::descriptor())
    }
}

/// A C number that travels in a Java array. Unsigned ones use the signed type's bits.
///
/// The unsafe methods need a live array of this kind, and `len` elements at `items`.
#[allow(clippy::missing_safety_doc)]
pub trait Element: Plain + std::fmt::Debug {
    const DESCRIPTOR: char;
    unsafe fn new_array(jvm: Jvm, len: i32) -> jobject;
    unsafe fn get_region(jvm: Jvm, array: jobject, start: i32, len: i32, items: *mut Self);
    unsafe fn set_region(jvm: Jvm, array: jobject, start: i32, len: i32, items: *const Self);
}

macro_rules! elements {
    ($($($ty:ty),*: $descriptor:literal $new:ident $get:ident $set:ident;)*) => {$($(
        impl Element for $ty {
            const DESCRIPTOR: char = $descriptor;
            unsafe fn new_array(jvm: Jvm, len: i32) -> jobject {
                // SAFETY: no exception is pending.
                unsafe { jni!(jvm, $new, len) }
            }
            #[inline]
            unsafe fn get_region(jvm: Jvm, array: jobject, start: i32, len: i32, to: *mut Self) {
                // SAFETY: the caller's promise.
                unsafe { jni!(jvm, $get, array, start, len, to.cast()) }
            }
            #[inline]
            unsafe fn set_region(jvm: Jvm, array: jobject, start: i32, len: i32, at: *const Self) {
                // SAFETY: the caller's promise.
                unsafe { jni!(jvm, $set, array, start, len, at.cast()) }
            }
        }
    )*)*};
}

// `u16` stands for Java's `char`.
elements! {
    u8: 'B' NewByteArray GetByteArrayRegion SetByteArrayRegion;
    u16: 'C' NewCharArray GetCharArrayRegion SetCharArrayRegion;
    i16: 'S' NewShortArray GetShortArrayRegion SetShortArrayRegion;
    i32, u32: 'I' NewIntArray GetIntArrayRegion SetIntArrayRegion;
    i64, u64, usize: 'J' NewLongArray GetLongArrayRegion SetLongArrayRegion;
    f32: 'F' NewFloatArray GetFloatArrayRegion SetFloatArrayRegion;
    f64: 'D' NewDoubleArray GetDoubleArrayRegion SetDoubleArrayRegion;
}

const _: () = assert!(size_of::<usize>() == 8, "a `size_t` travels in a Java long");

/// An index too large for JNI becomes one that the JVM refuses.
#[inline]
pub(super) fn index(value: usize) -> i32 {
    i32::try_from(value).unwrap_or(-1)
}

#[inline]
fn length<C>(array: &Obj<C>) -> usize {
    // SAFETY: the callers hold an array.
    unsafe { jni!(array.jvm(), GetArrayLength, array.raw()) as usize }
}

impl<E: Element> Obj<'_, Array<E>> {
    #[inline]
    pub fn length(&self) -> usize {
        length(self)
    }

    #[inline]
    pub fn read(&self, start: usize, items: &mut [E]) -> Result {
        let (start, len) = (index(start), index(items.len()));
        // SAFETY: the slice has `len` elements, and the JVM checks the array's bounds.
        unsafe { E::get_region(self.jvm(), self.raw(), start, len, items.as_mut_ptr()) };
        self.jvm().check()
    }

    #[inline]
    pub fn write(&self, start: usize, items: &[E]) -> Result {
        let (start, len) = (index(start), index(items.len()));
        // SAFETY: as in `read`.
        unsafe { E::set_region(self.jvm(), self.raw(), start, len, items.as_ptr()) };
        self.jvm().check()
    }

    /// For an array that is known not to be empty. It saves the exception check of `write`.
    #[inline]
    pub fn set_first(&self, item: E) {
        // SAFETY: one element is given, and the JVM checks the array's bounds.
        unsafe { E::set_region(self.jvm(), self.raw(), 0, 1, &item) };
    }

    /// A native copy of the first `len` elements.
    pub fn prefix(&self, len: usize) -> Result<Scratch<E>> {
        let mut items = Scratch::zeroed(len)?;
        self.read(0, &mut items)?;
        Ok(items)
    }
}

impl<'a, C> Obj<'a, Objects<C>> {
    #[inline]
    pub fn length(&self) -> usize {
        length(self)
    }

    #[inline]
    pub fn element(&self, at: usize) -> Result<Option<Obj<'a, C>>> {
        let jvm = self.jvm();
        // SAFETY: the JVM checks the bounds, and the elements are `C`s.
        let element =
            unsafe { Obj::adopt(jvm, jni!(jvm, GetObjectArrayElement, self.raw(), index(at))) };
        // A failure gives null, so only null needs the check.
        if element.is_none() {
            jvm.check()?;
        }
        Ok(element)
    }

    pub fn set_element(&self, at: usize, element: Option<&Obj<C>>) -> Result {
        let element = element.map_or(null_mut(), Obj::raw);
        // SAFETY: the JVM checks the bounds and the element's class.
        unsafe { jni!(self.jvm(), SetObjectArrayElement, self.raw(), index(at), element) };
        self.jvm().check()
    }
}

/// An array type whose arrays can be made.
pub trait NewArray: Reference + Sized {
    fn new(jvm: Jvm<'_>, len: usize) -> Result<Obj<'_, Self>>;
}

impl<E: Element> NewArray for Array<E> {
    fn new(jvm: Jvm<'_>, len: usize) -> Result<Obj<'_, Self>> {
        // SAFETY: the JVM checks the length, and the result is an array of this kind.
        unsafe { Obj::created(jvm, E::new_array(jvm, index(len))) }
    }
}

impl<E: Element> NewArray for Objects<Array<E>> {
    fn new(jvm: Jvm<'_>, len: usize) -> Result<Obj<'_, Self>> {
        let class = class::find(jvm, &Array::<E>::descriptor())?;
        // SAFETY: the class is live and is the elements', and the JVM checks the length.
        unsafe { Obj::created(jvm, jni!(jvm, NewObjectArray, index(len), class.raw(), null_mut())) }
    }
}

impl<C: Class> NewArray for Objects<C> {
    fn new(jvm: Jvm<'_>, len: usize) -> Result<Obj<'_, Self>> {
        let class = class::of::<C>(jvm)?;
        // SAFETY: the class is live and is the elements', and the JVM checks the length.
        unsafe { Obj::created(jvm, jni!(jvm, NewObjectArray, index(len), class, null_mut())) }
    }
}
