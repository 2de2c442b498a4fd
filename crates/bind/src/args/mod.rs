//! The vocabulary of bindings: each type says what an argument means, and owns its JNI.

mod arg;
mod attribute;
mod code;
mod device;
mod handle;
mod host;
mod image;
mod jit;
mod library;
mod list;
mod number;
mod param;
pub(crate) mod pointer;
mod reply;
mod resident;
mod scalar;
mod shareable;
mod span;
pub(crate) mod table;
mod text;
pub(crate) mod value;
mod width;

pub use crate::base::meaning::Meaning;
pub(crate) use arg::conclude;
pub use arg::{Arg, Cuda, Failed, ObjectArg, Step, Succeeded};
pub use attribute::size_of_pool_attribute;
pub use device::Device;
pub use handle::{Handle, NativePointerObject, has_ended};
pub use host::{Host, HostIn, HostInOut, HostOut, OnHost, ValueIn, ValueInOut, ValueOut};
pub use image::{Image, ImageBytes, LinkInput, PtxText};
pub use jit::{Jit, JitOptions, RawJitValues};
pub use library::{load_library, unload_library};
pub use list::{
    Count, InOutCount, List, Numbers, OutList, OutNumbers, PointerList, exactly, sized_by,
    with_nulls,
};
pub use number::Unused;
pub use param::{Param, Site};
pub use pointer::{Address, Memory, OutHost, Pointer, Target};
pub use reply::{Reply, Returned, View, Void};
pub use resident::{InPlace, Pinnable};
pub use scalar::{
    Info, ON_HOST, Placement, PointerMode, ScalarIn, ScalarOut, Typed, Untyped, of_type, of_width,
};
pub use shareable::{OutShareable, Shareable};
pub use span::{Access, Packing, Span, Timing, queued, rows};
pub use text::{
    Capacity, OptionList, OutChars, OutText, OutTextOrNull, Path, Text, TextList, text_sized_by,
};
pub use value::{
    Copied, Create, In, InOut, OptionalOut, Out, OutOrZero, Output, Value, for_callback,
    query_version,
};
pub use width::{Number, Width, bytes_of};

/// What the macros of this module expand to.
#[doc(hidden)]
pub mod expansion {
    pub use super::handle::{load_handle, store_handle, store_number};
    pub use super::pointer::{load_device_address, store_address};
}
