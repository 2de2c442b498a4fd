//! Gives an array's address for some microseconds, where that holds no collector up.

use std::marker::PhantomData;
use std::ptr::null_mut;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use jni::sys::jobject;

use super::{Array, JavaString, Jvm, Method, NewArray, Object, Ref, StaticMethod, thread};
use crate::java_class;
use jcuda_base::error::Result;
use jcuda_base::log::Level;

java_class!(enum ManagementFactory = "java/lang/management/ManagementFactory");
java_class!(enum MemoryManager = "java/lang/management/MemoryManagerMXBean");
java_class!(enum List = "java/util/List");

/// From this version on, G1 pins the array's region and collects the others.
const FIRST_G1_THAT_PINS: u32 = 22;

/// Java memory that stays at its address while this lives. Meanwhile the thread must not wait, nor
/// call the JVM or CUDA.
pub struct Pinned<'a> {
    start: *mut u8,
    /// Absent for direct memory.
    array: Option<(Jvm<'a>, jobject)>,
    borrowed: PhantomData<&'a ()>,
}

impl<'a> Pinned<'a> {
    pub(super) fn direct(address: usize) -> Self {
        Self { start: address as _, array: None, borrowed: PhantomData }
    }

    /// Gives nothing unless a pin is known to be harmless.
    ///
    /// # Safety
    /// It is a primitive array, which is live for `'a`.
    pub(super) unsafe fn if_harmless(jvm: Jvm<'a>, array: jobject) -> Option<Self> {
        // SAFETY: the caller's promise.
        pins_are_harmless().then(|| unsafe { Self::regardless(jvm, array) })?
    }

    /// # Safety
    /// As for `if_harmless`.
    unsafe fn regardless(jvm: Jvm<'a>, array: jobject) -> Option<Self> {
        // SAFETY: the caller's promise. The release follows in `drop`.
        let start = unsafe { jni!(jvm, GetPrimitiveArrayCritical, array, null_mut()) }.cast::<u8>();
        if start.is_null() {
            jvm.clear_exception(jvm.check());
            return None;
        }
        Some(Self { start, array: Some((jvm, array)), borrowed: PhantomData })
    }

    pub fn start(&self) -> *mut u8 {
        self.start
    }
}

impl Drop for Pinned<'_> {
    fn drop(&mut self) {
        if let Some((jvm, array)) = self.array {
            // SAFETY: this thread got the address for this array.
            unsafe { jni!(jvm, ReleasePrimitiveArrayCritical, array, self.start.cast(), 0) };
        }
    }
}

/// The management API takes long to load, so another thread asks, and until then the answer is no.
pub fn pins_are_harmless() -> bool {
    static IS_HARMLESS: AtomicBool = AtomicBool::new(false);
    static ASKED: Once = Once::new();
    let ask = || {
        let Some(jvm) = thread::attach_worker(c"jcuda-inquiry") else { return };
        let answer = pins_regions(jvm).and_then(|does| Ok(does && pins_in_place(jvm)?));
        let is_harmless = jvm.clear_exception(answer) == Some(true);
        IS_HARMLESS.store(is_harmless, Relaxed);
        let way = if is_harmless { "pin an array for one piece" } else { "never pin an array" };
        Level::Debug.log(format_args!("In this JVM copies {way}"));
    };
    ASKED.call_once(|| drop(std::thread::Builder::new().name("jcuda-inquiry".into()).spawn(ask)));
    IS_HARMLESS.load(Relaxed)
}

fn pins_regions(jvm: Jvm) -> Result<bool> {
    static COLLECTORS: StaticMethod<ManagementFactory, (), Ref<List>> =
        StaticMethod::new("getGarbageCollectorMXBeans");
    static GET: Method<List, (i32,), Ref<Object>> = Method::new("get");
    static NAME: Method<MemoryManager, (), Ref<JavaString>> = Method::new("getName");
    let Some(collectors) = COLLECTORS.call(jvm, ())? else { return Ok(false) };
    let Some(first) = collectors.call(&GET, (0,))? else { return Ok(false) };
    let Some(first) = first.downcast::<MemoryManager>()? else { return Ok(false) };
    let name = first.call(&NAME, ())?.map(|name| name.text()).transpose()?.unwrap_or_default();
    let version = jvm.property("java.specification.version").and_then(|text| text.parse().ok());
    Ok(name.starts_with("Shenandoah ")
        || (name.starts_with("G1 ") && version >= Some(FIRST_G1_THAT_PINS)))
}

/// `-Xcheck:jni` hands out a new copy of the whole array each time.
fn pins_in_place(jvm: Jvm) -> Result<bool> {
    let array = Array::<u8>::new(jvm, 1)?;
    // SAFETY: the array is primitive, and outlives both pins.
    let pins = [(); 2].map(|()| unsafe { Pinned::regardless(jvm, array.raw()) });
    Ok(matches!(&pins, [Some(one), Some(other)] if one.start == other.start))
}
