//! Has `jcuda.ArrayTouch` read ahead in an array, which native code has no address for.

use std::ops::Range;

use once_cell::race::OnceBool;

use crate::args::Pointer;
use crate::java_class;
use crate::jvm::{Bytes, Global, Jvm, Object, Ref, StaticMethod, define_class};

java_class!(enum ArrayTouch = "jcuda/ArrayTouch");

static TOUCH: StaticMethod<ArrayTouch, (Ref<Object>, i32, i32, i32), i32> =
    StaticMethod::new("touch");

/// Sets the class up, which a worker could not do by itself. Gives false if it cannot be used.
pub fn prepare(jvm: Jvm) -> bool {
    static IS_USABLE: OnceBool = OnceBool::new();
    IS_USABLE.get_or_init(|| {
        let class_file = include_bytes!(concat!(env!("OUT_DIR"), "/jcuda/ArrayTouch.class"));
        // If the other library has defined it already, the call finds that one.
        jvm.forgive(define_class::<ArrayTouch, Pointer>(jvm, class_file));
        jvm.forgive(TOUCH.call(jvm, (None, 1, 0, 0))).is_some()
    })
}

/// Changes nothing but how soon a copy of these bytes will be done.
pub fn read_ahead(host: &Bytes<Global<Object>>, bytes: Range<usize>, jvm: Jvm) {
    if let (Some(array), Some(size)) = (host.array(), host.element_size()) {
        let (first, count) = ((bytes.start / size) as i32, (bytes.len() / size) as i32);
        jvm.forgive(TOUCH.call(jvm, (Some(&array.on(jvm)), size as i32, first, count)));
    }
}
