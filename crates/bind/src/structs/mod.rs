//! C structs and unions, and the way to and from the Java objects that carry them.

mod answered;
mod keyed;
mod member;
mod pointers;
mod union;

pub use answered::{Answered, Explained, OutCudaList, capture_info};
pub use keyed::{Chosen, CudaItems, Inline, Items};
pub use member::{Added, Exact, Filled, Fresh, Member, Place, Required, Reserved};
#[doc(hidden)]
pub use member::{check_nested, load_nested, store_nested};
pub use pointers::{
    FilledPointer, Fills, HasPointers, ListWithPointers, PointerField, PointerFields, WithPointers,
};
pub use union::{Tagged, TaggedIn, TaggedOut, Union, Visit};
