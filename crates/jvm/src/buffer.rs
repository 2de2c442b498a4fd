//! The bytes behind a `java.nio.Buffer`: its whole array, or its direct memory.

use std::sync::atomic::{AtomicBool, Ordering};

use jni::sys::jobject;

use super::array::index;
use super::bulk::Run;
use super::{Array, Class, Element, Field, Global, Jvm, Method, Obj, Object, Pinned, Ref, class};
use crate::java_class;
use jcuda_base::error::Result;

java_class!(pub enum Buffer = "java/nio/Buffer");
java_class!(pub enum ByteBuffer = "java/nio/ByteBuffer", extends Buffer);
java_class!(enum CharBuffer = "java/nio/CharBuffer", extends Buffer);
java_class!(enum ShortBuffer = "java/nio/ShortBuffer", extends Buffer);
java_class!(enum IntBuffer = "java/nio/IntBuffer", extends Buffer);
java_class!(enum LongBuffer = "java/nio/LongBuffer", extends Buffer);
java_class!(enum FloatBuffer = "java/nio/FloatBuffer", extends Buffer);
java_class!(enum DoubleBuffer = "java/nio/DoubleBuffer", extends Buffer);
// All our libraries lock this class's object, and no program has a reason to.
java_class!(enum EdgeLock = "jcuda/LibUtilsCuda");

/// The copies of one element type. The run must lie within the array, which the JVM may not check.
#[derive(Clone, Copy)]
struct Regions {
    size: usize,
    get: unsafe fn(Jvm, jobject, i32, i32, *mut u8),
    set: unsafe fn(Jvm, jobject, i32, i32, *const u8),
}

impl Regions {
    const fn of<E: Element>() -> Self {
        Self {
            size: size_of::<E>(),
            // SAFETY: the callers of `get` keep `Element`'s contract, and stay within the array.
            get: |jvm, array, start, len, to| unsafe {
                if !Run::<E>::new(array, start, len).try_read(jvm, to) {
                    E::get_region(jvm, array, start, len, to.cast());
                }
            },
            // SAFETY: the same goes for the callers of `set`.
            set: |jvm, array, start, len, from| unsafe {
                if !Run::<E>::new(array, start, len).try_write(jvm, from) {
                    E::set_region(jvm, array, start, len, from.cast());
                }
            },
        }
    }
}

enum Store<Holder> {
    Heap(Holder, &'static Regions),
    /// Whoever passed the buffer to the native keeps this memory alive.
    Direct(usize),
}

/// What the elements of an array or a buffer are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ElementType {
    pub size: u8,
    pub is_real: bool,
    pub is_signed: bool,
}

impl ElementType {
    pub const fn of<E: Element>() -> Self {
        let (is_real, is_signed) = (matches!(E::DESCRIPTOR, 'F' | 'D'), E::DESCRIPTOR != 'C');
        Self { size: size_of::<E>() as u8, is_real, is_signed }
    }
}

/// Java memory of a known size, addressed in bytes whatever its element type.
pub struct Bytes<Holder> {
    store: Store<Holder>,
    len: usize,
    elements: ElementType,
}

/// Bytes that the calling thread holds for one call.
pub type LocalBytes<'call> = Bytes<Obj<'call, Object>>;

impl<'a> Obj<'a, Buffer> {
    /// The memory behind the buffer. Position and array offset play no part, as in `Pointer.to`.
    pub fn bytes(&self) -> Result<LocalBytes<'a>> {
        macro_rules! first_match {
            ($($class:ty: $element:ty),*) => {$(
                if let Some(buffer) = self.downcast::<$class>()? {
                    static BACKING: Field<$class, Ref<Array<$element>>> = Field::new("hb");
                    return self.bytes_of(buffer, &BACKING);
                }
            )*};
        }
        // In the order of how often they are met, since each miss is a VM transition.
        first_match!(IntBuffer: i32, FloatBuffer: f32, ByteBuffer: u8, LongBuffer: i64);
        first_match!(DoubleBuffer: f64, ShortBuffer: i16, CharBuffer: u16);
        unreachable!("Buffer has seven direct subclasses")
    }

    fn bytes_of<C: Class, E: Element>(
        &self,
        typed: &Obj<'a, C>,
        backing: &Field<C, Ref<Array<E>>>,
    ) -> Result<LocalBytes<'a>> {
        static HAS_BACKING_FIELD: AtomicBool = AtomicBool::new(true);
        let jvm = self.jvm();
        // The field saves two upcalls, but it is private to the JDK.
        let field = HAS_BACKING_FIELD.load(Ordering::Relaxed).then(|| typed.get(backing));
        let array = match field.and_then(|array| jvm.clear_exception(array)) {
            Some(array) => array,
            None => {
                HAS_BACKING_FIELD.store(false, Ordering::Relaxed);
                self.public_array()?
            }
        };
        if let Some(array) = array {
            return Ok(array.into_bytes());
        }
        // SAFETY: the object is a Buffer. For one that is not direct these give null and -1.
        let (address, capacity) = unsafe {
            (
                jni!(jvm, GetDirectBufferAddress, self.raw()),
                jni!(jvm, GetDirectBufferCapacity, self.raw()),
            )
        };
        let len = usize::try_from(capacity).unwrap_or(0) * size_of::<E>();
        Ok(Bytes { store: Store::Direct(address as usize), len, elements: ElementType::of::<E>() })
    }

    fn public_array<E>(&self) -> Result<Option<Obj<'a, Array<E>>>> {
        static HAS_ARRAY: Method<Buffer, (), bool> = Method::new("hasArray");
        static ARRAY: Method<Buffer, (), Ref<Object>> = Method::new("array");
        let array = if self.call(&HAS_ARRAY, ())? { self.call(&ARRAY, ())? } else { None };
        // SAFETY: `bytes` pairs each class of buffer with its element type.
        Ok(array.map(|array| unsafe { array.cast() }))
    }

    pub fn is_read_only(&self) -> Result<bool> {
        static IS_READ_ONLY: Method<Buffer, (), bool> = Method::new("isReadOnly");
        self.call(&IS_READ_ONLY, ())
    }
}

impl<'a, E: Element> Obj<'a, Array<E>> {
    pub fn into_bytes(self) -> LocalBytes<'a> {
        let len = self.length() * size_of::<E>();
        // SAFETY: every array is an Object.
        let store = Store::Heap(unsafe { self.cast() }, &const { Regions::of::<E>() });
        Bytes { store, len, elements: ElementType::of::<E>() }
    }
}

impl<'a> Jvm<'a> {
    /// A buffer over native memory that has been allocated for the program.
    pub fn new_direct_buffer(self, address: usize, len: i32) -> Result<Obj<'a, ByteBuffer>> {
        // SAFETY: the JVM only records the address, and the result is a ByteBuffer.
        unsafe { Obj::created(self, jni!(self, NewDirectByteBuffer, address as _, len.into())) }
    }
}

/// A reference to an array that some thread can use.
pub trait Holder {
    fn array(&self) -> jobject;
}

impl Holder for Obj<'_, Object> {
    fn array(&self) -> jobject {
        self.raw()
    }
}

impl Holder for Global<Object> {
    fn array(&self) -> jobject {
        self.raw()
    }
}

impl LocalBytes<'_> {
    /// # Safety
    /// The host can read and write these bytes for as long as the result lives.
    pub unsafe fn at(address: usize, len: usize) -> Self {
        Self { store: Store::Direct(address), len, elements: ElementType::of::<u8>() }
    }

    /// Whether both are the same array, or both are direct.
    pub fn may_share_with(&self, other: &LocalBytes) -> bool {
        match (&self.store, &other.store) {
            // SAFETY: both references are live.
            (Store::Heap(one, _), Store::Heap(other, _)) => unsafe {
                jni!(one.jvm(), IsSameObject, one.raw(), other.raw())
            },
            (one, other) => matches!((one, other), (Store::Direct(_), Store::Direct(_))),
        }
    }

    /// The same memory for other threads, or to keep without using up a local reference.
    pub fn shared(&self) -> Result<Bytes<Global<Object>>> {
        let store = match &self.store {
            Store::Heap(array, regions) => Store::Heap(array.to_global()?, regions),
            Store::Direct(address) => Store::Direct(*address),
        };
        Ok(Bytes { store, len: self.len, elements: self.elements })
    }
}

impl<H: Holder> Bytes<H> {
    pub fn size(&self) -> usize {
        self.len
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    pub fn elements(&self) -> ElementType {
        self.elements
    }

    /// Nothing for direct memory.
    pub fn element_size(&self) -> Option<usize> {
        match self.store {
            Store::Heap(_, regions) => Some(regions.size),
            Store::Direct(_) => None,
        }
    }

    /// The address, if the memory is direct and so has one that lasts.
    pub fn address(&self) -> Option<usize> {
        match self.store {
            Store::Heap(..) => None,
            Store::Direct(address) => Some(address),
        }
    }

    /// Gives nothing for an array whose pin could hold the collector up.
    pub fn pin<'a>(&'a self, jvm: Jvm<'a>) -> Option<Pinned<'a>> {
        match &self.store {
            // SAFETY: the holder keeps a primitive array alive.
            Store::Heap(array, _) => unsafe { Pinned::if_harmless(jvm, array.array()) },
            Store::Direct(address) => Some(Pinned::direct(*address)),
        }
    }

    /// After this the copies stay within the array and cannot throw, so no exception check follows.
    fn assert_holds(&self, offset: usize, len: usize) {
        assert!(offset <= self.len && len <= self.len - offset, "range outside Java memory");
    }

    pub fn read(&self, jvm: Jvm, offset: usize, to: &mut [u8]) -> Result {
        self.assert_holds(offset, to.len());
        match &self.store {
            _ if to.is_empty() => {}
            // SAFETY: the range lies in the buffer, and `to` is our own memory.
            Store::Direct(address) => unsafe {
                to.as_mut_ptr().copy_from_nonoverlapping((address + offset) as _, to.len());
            },
            Store::Heap(array, regions) => {
                for part in split(offset, to.len(), regions.size) {
                    let to = &mut to[part.bytes.clone()];
                    let mut edge = [0; 8];
                    let target = if part.skip.is_some() { &mut edge[..] } else { &mut *to };
                    // SAFETY: the target holds the part's elements.
                    unsafe {
                        (regions.get)(
                            jvm,
                            array.array(),
                            part.first,
                            part.count,
                            target.as_mut_ptr(),
                        );
                    }
                    if let Some(skip) = part.skip {
                        to.copy_from_slice(&edge[skip..skip + to.len()]);
                    }
                }
            }
        }
        Ok(())
    }

    /// Changes no byte outside the range, even in an element that another thread is also filling.
    pub fn write(&self, jvm: Jvm, offset: usize, from: &[u8]) -> Result {
        self.assert_holds(offset, from.len());
        match &self.store {
            _ if from.is_empty() => {}
            // SAFETY: the range lies in the buffer, and `from` is our own memory.
            Store::Direct(address) => unsafe {
                from.as_ptr().copy_to_nonoverlapping((address + offset) as _, from.len());
            },
            Store::Heap(array, regions) => {
                for part in split(offset, from.len(), regions.size) {
                    let (array, from) = (array.array(), &from[part.bytes.clone()]);
                    if let Some(skip) = part.skip {
                        patch(jvm, array, regions, part.first, skip, from)?;
                    } else {
                        // SAFETY: `from` holds the part's elements.
                        unsafe { (regions.set)(jvm, array, part.first, part.count, from.as_ptr()) };
                    }
                }
            }
        }
        Ok(())
    }

    /// Looks up what `write` needs, which a worker thread could not find by itself.
    pub fn prepare_for_workers(&self, jvm: Jvm) -> Result {
        class::of::<EdgeLock>(jvm).map(drop)
    }
}

/// Changes some bytes of one element, under a lock that all our libraries share.
#[cold]
fn patch(jvm: Jvm, array: jobject, regions: &Regions, at: i32, skip: usize, from: &[u8]) -> Result {
    let lock = class::of::<EdgeLock>(jvm)?;
    let mut element = [0; 8];
    // SAFETY: `element` holds one element of any type. The monitor is left on every path, which
    // is allowed with an exception pending.
    unsafe {
        jni!(jvm, MonitorEnter, lock);
        jvm.check()?;
        (regions.get)(jvm, array, at, 1, element.as_mut_ptr());
        if jvm.check().is_ok() {
            element[skip..skip + from.len()].copy_from_slice(from);
            (regions.set)(jvm, array, at, 1, element.as_ptr());
        }
        let result = jvm.check();
        jni!(jvm, MonitorExit, lock);
        result
    }
}

/// A run of whole elements, or some bytes of one.
#[derive(Debug)]
struct Part {
    first: i32,
    count: i32,
    /// Where the part lies within the range.
    bytes: std::ops::Range<usize>,
    /// For part of an element, the bytes of it that come first.
    skip: Option<usize>,
}

/// The JVM reaches no safepoint within one move, so none is longer than this.
const LONGEST_MOVE: usize = 1 << 20;

/// Splits a byte range into a partial head, runs of whole elements and a partial tail.
#[inline]
fn split(offset: usize, len: usize, size: usize) -> impl Iterator<Item = Part> {
    let (shift, mask) = (size.trailing_zeros(), size - 1);
    let head = (offset.wrapping_neg() & mask).min(len);
    let tail = len - ((len - head) & mask);
    let part = move |bytes: std::ops::Range<usize>, skip: Option<usize>| Part {
        first: index((offset + bytes.start) >> shift),
        count: index((bytes.len() >> shift).max(1)),
        bytes,
        skip,
    };
    let mut start = 0;
    std::iter::from_fn(move || {
        let (end, skip) = match start {
            _ if start < head => (head, Some(offset & mask)),
            _ if start < tail => (tail.min(start + LONGEST_MOVE), None),
            _ if start < len => (len, Some(0)),
            _ => return None,
        };
        Some(part(std::mem::replace(&mut start, end)..end, skip))
    })
}

#[cfg(test)]
mod tests;
