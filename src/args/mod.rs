//! The vocabulary of bindings: each type says what an argument means, and owns its JNI.

mod arg;
mod code;
mod handle;
mod host;
mod image;
mod jit;
mod kernel;
mod lent;
mod list;
mod mirror;
mod param;
mod pointer;
mod scalar;
mod shareable;
mod span;
mod structs;
mod text;
mod union;
mod value;

pub use arg::{Arg, Args, Failed, ObjectArg, Succeeded, call_and_commit};
pub use handle::{Handle, NativePointerObject, Queue, launching};
pub use host::{Host, HostIn, HostInOut, HostOut, InPlace, Pinnable};
pub use image::{Image, ImageBytes, LinkInput, PtxText};
pub use jit::{Jit, JitOptions, RawJitValues};
pub use kernel::{Extra, KernelArgs, Provided};
pub use lent::{Filled, Fills, Lends, Lent, LentList, Loan, Loans};
pub use list::{
    Count, InOutCount, List, Numbers, OutList, OutNumbers, PointerList, exactly, sized_by,
    with_nulls,
};
pub use param::{Param, Site};
pub use pointer::{Memory, OutHost, Pointer, Target};
pub use scalar::Unused;
pub use shareable::{OutShareable, Shareable};
pub use span::{Access, Span, Timing, queued, rows};
pub use structs::{Exact, Fresh, Member, Place, Required, Reserved};
pub use text::{Capacity, OptionList, OutChars, OutText, OutTextOrNull, Path, Text, TextList};
pub use union::{Tagged, TaggedIn, TaggedOut, Union, Visit};
pub use value::{Copied, Create, Droppable, In, InOut, Out, OutOrZero, Value};

/// What the macros of this module expand to.
#[doc(hidden)]
pub mod expansion {
    pub use super::handle::{load_handle, store_handle};
    pub use super::pointer::{load_device_address, store_address};
    pub use super::structs::{check_nested, load_nested, store_nested};
}
