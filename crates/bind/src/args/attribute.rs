//! The bytes behind the `void *` of an attribute, which both APIs number alike.

use crate::constants;

constants! { i32:
    CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES = 1,
    CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES = 3,
}

/// The flags for reuse are ints. The sizes, and whatever a later CUDA adds, get 8 bytes.
pub fn size_of_pool_attribute(attribute: i32) -> usize {
    const FLAGS: std::ops::RangeInclusive<i32> = CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES
        ..=CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES;
    if FLAGS.contains(&attribute) { size_of::<i32>() } else { size_of::<u64>() }
}
