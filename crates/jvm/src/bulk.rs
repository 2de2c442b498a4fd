//! Moves long runs of an array with the JVM's vector loop, and with no critical region.
//!
//! HotSpot's region calls move elements wider than a byte one word at a time. Its `Unsafe` uses the
//! loop of `System.arraycopy`, which makes a copy on two cores up to a third faster. That class is
//! private to the JDK, so where it is not as expected, region calls do everything.

use std::marker::PhantomData;

use jni::sys::jobject;
use once_cell::race::OnceBox;

use super::class::{self, JavaClass};
use super::{Element, Global, Jvm, Method, Obj, Object, Passed, Ref, StaticMethod};
use crate::java_class;
use jcuda_base::error::{Exception, Result};
use jcuda_base::log::Level;

java_class!(enum Unsafe = "jdk/internal/misc/Unsafe");

/// From about here on, the faster copy earns back the call into Java.
const SHORTEST_RUN: i64 = 8 << 10;
const WIDE_ELEMENTS: [char; 6] = ['C', 'S', 'I', 'J', 'F', 'D'];

/// An array and an offset into the object, or no array and an address.
type Place<'a> = (Option<&'a Obj<'a, Object>>, i64);

/// The source, the target, and the length.
type CopyParameters = (Ref<Object>, i64, Ref<Object>, i64, i64);

static COPY: Method<Unsafe, CopyParameters, ()> = Method::new("copyMemory0");

struct Mover {
    instance: Global<Unsafe>,
    /// Where the elements start in an array object, for each of `WIDE_ELEMENTS`.
    bases: Vec<i32>,
}

impl Mover {
    #[cold]
    fn look_up(jvm: Jvm) -> Result<Self> {
        static INSTANCE: StaticMethod<Unsafe, (), Ref<Unsafe>> = StaticMethod::new("getUnsafe");
        static BASE: Method<Unsafe, (Ref<JavaClass>,), i32> = Method::new("arrayBaseOffset0");
        COPY.resolve(jvm)?;
        let instance =
            INSTANCE.call(jvm, ())?.ok_or_else(|| Exception::IllegalState.with("No Unsafe"))?;
        let base =
            |element| instance.call(&BASE, (Some(&class::find(jvm, &format!("[{element}"))?),));
        let bases = WIDE_ELEMENTS.into_iter().map(base).collect::<Result<_>>()?;
        Ok(Self { instance: instance.to_global()?, bases })
    }

    fn get(jvm: Jvm) -> Option<&'static Self> {
        static MOVER: OnceBox<Option<Mover>> = OnceBox::new();
        let look_up = || {
            let mover = jvm.clear_exception(Self::look_up(jvm));
            let way = if mover.is_some() { "its vector loop" } else { "region calls" };
            Level::Debug.log(format_args!("This JVM copies long runs of an array by {way}"));
            Box::new(mover)
        };
        MOVER.get_or_init(look_up).as_ref()
    }
}

/// Whole elements of an array.
pub(super) struct Run<E> {
    array: jobject,
    first: i32,
    count: i32,
    element: PhantomData<E>,
}

impl<E: Element> Run<E> {
    pub fn new(array: jobject, first: i32, count: i32) -> Self {
        Self { array, first, count, element: PhantomData }
    }

    /// Copies the run to `to` and gives true, or leaves it to a region call.
    ///
    /// # Safety
    /// The array is live, has this type and holds the run, and `to` has room for the run.
    #[inline]
    pub unsafe fn try_read(&self, jvm: Jvm, to: *mut u8) -> bool {
        // SAFETY: the caller's promise.
        self.is_long() && unsafe { self.copy(jvm, |array| [array, (None, to as i64)]) }.is_some()
    }

    /// # Safety
    /// As for `try_read`, with the run's bytes at `from`.
    #[inline]
    pub unsafe fn try_write(&self, jvm: Jvm, from: *const u8) -> bool {
        // SAFETY: the caller's promise.
        self.is_long() && unsafe { self.copy(jvm, |array| [(None, from as i64), array]) }.is_some()
    }

    fn is_long(&self) -> bool {
        Self::bytes_in(self.count) >= SHORTEST_RUN
    }

    fn bytes_in(elements: i32) -> i64 {
        i64::from(elements) * size_of::<E>() as i64
    }

    /// # Safety
    /// As for `try_read`. The JVM checks neither the source nor the target that `ends` gives.
    unsafe fn copy(&self, jvm: Jvm, ends: impl Fn(Place<'_>) -> [Place<'_>; 2]) -> Option<()> {
        let kind = WIDE_ELEMENTS.iter().position(|&element| element == E::DESCRIPTOR)?;
        let Mover { instance, bases } = Mover::get(jvm)?;
        let start = i64::from(bases[kind]) + Self::bytes_in(self.first);
        // SAFETY: the caller holds the array for longer than this.
        let array = unsafe { Passed::<Object>::from_raw(self.array) }.object(jvm)?;
        let [(source, from), (target, to)] = ends((Some(&array), start));
        let bytes = Self::bytes_in(self.count);
        jvm.clear_exception(instance.on(jvm).call(&COPY, (source, from, target, to, bytes)))
    }
}
