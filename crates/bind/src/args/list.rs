//! Arrays that come with a count.

use std::fmt::{self, Debug};

use super::value::{load_by_value, new_object};
use super::{Create, Cuda, HostInOut, ObjectArg, Param, Pointer, Succeeded, Value};
use crate::args::Meaning;
use crate::cuda::Opaque;
use crate::cuda::driver::output;
use crate::error::{Exception, Result};
use crate::jvm::{Array, Element, Obj, Objects};
use crate::memory::Scratch;

/// How many elements CUDA uses. By default the array may be longer, and no element may be null.
#[derive(Clone, Copy)]
pub struct Count {
    count: i64,
    exact: bool,
    nulls: bool,
}

macro_rules! counts {
    ($($ty:ty as $signed:ty),*) => {$(
        impl From<$ty> for Count {
            fn from(count: $ty) -> Self {
                Self { count: count as $signed as i64, exact: false, nulls: false }
            }
        }
    )*};
}
counts!(i32 as i32, u32 as i32, i64 as i64, u64 as i64, usize as i64);

/// The array's length must be the count.
pub fn exactly(count: impl Into<Count>) -> Count {
    Count { exact: true, ..count.into() }
}

/// Null elements reach CUDA as NULL.
pub fn with_nulls(count: impl Into<Count>) -> Count {
    Count { nulls: true, ..count.into() }
}

impl Count {
    pub fn within(self, length: usize, at: Param) -> Result<usize> {
        let exactly = if self.exact { "exactly " } else { "" };
        match usize::try_from(self.count) {
            Ok(count) if count == length || (count < length && !self.exact) => Ok(count),
            Ok(count) => {
                Err(at.refuse(format_args!("needs a length of {exactly}{count}, but has {length}")))
            }
            Err(_) => {
                Err(at.refuse(format_args!("needs a count of 0 or more, but has {}", self.count)))
            }
        }
    }

    /// An element that is null where that is not allowed gives a `NullPointerException`.
    pub fn element<'a, C>(
        self,
        array: &Obj<'a, Objects<C>>,
        index: usize,
        at: Param,
    ) -> Result<Option<Obj<'a, C>>> {
        let element = array.element(index)?;
        if self.nulls { Ok(element) } else { at.require(element).map(Some) }
    }
}

/// An input array of handles or structs.
#[derive(Debug)]
pub struct List<T: Value>(Scratch<T>);

impl<'a, T: Value> ObjectArg<'a> for List<T> {
    type Class = Objects<T::Class>;
    type Known = ();
    type Rule = Count;
    type C = *mut T;

    fn take(at: Param, array: Obj<Self::Class>, count: Count) -> Result<Self> {
        let mut items = Scratch::zeroed(count.within(array.length(), at)?)?;
        for (index, item) in items.iter_mut().enumerate() {
            if let Some(element) = count.element(&array, index, at)? {
                *item = load_by_value(&element, at)?;
            }
        }
        Ok(Self(items))
    }
    fn to_c(&mut self) -> Result<*mut T> {
        Ok(self.0.start())
    }
}

/// An input array of numbers. Other rules see its length.
#[derive(Debug)]
pub struct Numbers<E: Element>(pub Scratch<E>);

impl<'a, E: Element> ObjectArg<'a> for Numbers<E> {
    type Class = Array<E>;
    type Known = i32;
    type Rule = Count;
    type C = *mut E;

    fn see(_: Param, array: &Obj<Array<E>>) -> Result<i32> {
        Ok(array.length() as i32)
    }
    fn take(at: Param, array: Obj<Array<E>>, count: Count) -> Result<Self> {
        array.prefix(count.within(array.length(), at)?).map(Self)
    }
    fn to_c(&mut self) -> Result<*mut E> {
        Ok(self.0.start())
    }
}

/// An output array of numbers. What CUDA leaves alone keeps its value.
pub struct OutNumbers<'a, E: Element> {
    items: Scratch<E>,
    array: Obj<'a, Array<E>>,
    at: Param<'a>,
}

impl<'a, E: Element> OutNumbers<'a, E> {
    pub fn items(&mut self) -> &mut [E] {
        &mut self.items
    }

    /// Replaces the rule's count with one that had to be asked of CUDA.
    pub fn require(&mut self, count: impl Into<Count>) -> Result {
        self.items = self.array.prefix(count.into().within(self.array.length(), self.at)?)?;
        Ok(())
    }
}

type GetBytes<'a, H> = (H, OutNumbers<'a, u8>);

/// The body of a compiler's getter, which takes no size: `size_of` is asked for it first.
///
/// An empty log may have size 0 and still get its NUL, which lands in the block's slack.
pub fn sized_by<'a, H: Copy>(
    size_of: fn(H, &mut usize) -> Result,
) -> impl Fn(&mut GetBytes<'a, H>, Cuda<GetBytes<'a, H>>) -> Result {
    move |args, get| {
        args.1.require(output(|size| size_of(args.0, size))?)?;
        get(args)
    }
}

impl<'a, E: Element> ObjectArg<'a> for OutNumbers<'a, E> {
    type Class = Array<E>;
    type Known = ();
    type Rule = Count;
    type C = *mut E;
    const MEANING: Meaning = Meaning::filled("Out: receives the results.");

    fn take(at: Param<'a>, array: Obj<'a, Array<E>>, count: Count) -> Result<Self> {
        Ok(Self { items: array.prefix(count.within(array.length(), at)?)?, array, at })
    }
    fn to_c(&mut self) -> Result<*mut E> {
        Ok(self.items.start())
    }
    fn write(&mut self, _: &Succeeded) -> Result {
        self.array.write(0, &self.items)
    }
}

impl<E: Element> Debug for OutNumbers<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.fmt(f)
    }
}

/// A capacity going in and a count coming out. Other rules see the capacity.
///
/// Its own rule is the capacity that the lists were made for, so the array is read only once.
pub struct InOutCount<'a, E: Element = usize> {
    pub count: E,
    array: Obj<'a, Array<E>>,
}

impl<'a, E: Element + Value<Class = Array<E>> + Default> ObjectArg<'a> for InOutCount<'a, E> {
    type Class = Array<E>;
    type Known = E;
    type Rule = E;
    type C = *mut E;
    const MEANING: Meaning =
        Meaning::of("In and out: element 0 gives the room, and receives the count.");

    fn see(at: Param, array: &Obj<Array<E>>) -> Result<E> {
        load_by_value(array, at)
    }
    fn take(_: Param<'a>, array: Obj<'a, Array<E>>, count: E) -> Result<Self> {
        Ok(Self { count, array })
    }
    fn to_c(&mut self) -> Result<*mut E> {
        Ok(&raw mut self.count)
    }
    fn write(&mut self, _: &Succeeded) -> Result {
        self.array.write(0, &[self.count])
    }
}

impl<E: Element> Debug for InOutCount<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.count.fmt(f)
    }
}

/// An output array of handles. Its rule is the capacity.
///
/// Each handle gets a new object, and the rest of the capacity becomes null.
pub struct OutList<'a, T: Value> {
    items: Scratch<T>,
    /// Set by `fill_in_place`.
    in_place: Option<usize>,
    array: Obj<'a, Objects<T::Class>>,
    at: Param<'a>,
}

impl<'a, T: Value> OutList<'a, T> {
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Refuses, before the call, an object that could not take its result.
    pub fn check_objects(&self) -> Result {
        (0..self.items.len()).try_for_each(|index| {
            self.array.element(index)?.map_or(Ok(()), |object| T::check(&object, self.at))
        })
    }

    /// Makes the first `count` results go into the objects that are there, and no slot null.
    pub fn fill_in_place(&mut self, count: usize) {
        self.in_place = Some(count.min(self.items.len()));
    }
}

impl<'a, T: Create> ObjectArg<'a> for OutList<'a, T> {
    type Class = Objects<T::Class>;
    type Known = ();
    type Rule = Count;
    type C = *mut T;
    const MEANING: Meaning = Meaning::filled("Out: receives the results.");

    fn take(at: Param<'a>, array: Obj<'a, Self::Class>, capacity: Count) -> Result<Self> {
        let items = Scratch::zeroed(capacity.within(array.length(), at)?)?;
        Ok(Self { items, in_place: None, array, at })
    }
    fn to_c(&mut self) -> Result<*mut T> {
        Ok(self.items.start())
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        let count = self.in_place.unwrap_or(self.items.len());
        for (index, item) in self.items[..count].iter().enumerate() {
            let present = if self.in_place.is_some() { self.array.element(index)? } else { None };
            match present {
                Some(object) => item.store(&object, self.at, done)?,
                None if self.in_place.is_none() && item.is_null() => {
                    self.array.set_element(index, None)?;
                }
                None => self.array.set_element(index, Some(&new_object(item, self.at, done)?))?,
            }
        }
        Ok(())
    }
}

impl<T: Value> Debug for OutList<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.fmt(f)
    }
}

/// An array of Pointers that each receive a result. Null elements reach CUDA as NULL.
pub struct PointerList<'a> {
    addresses: Scratch<Opaque>,
    hosts: Vec<HostInOut<'a>>,
    array: Obj<'a, Objects<Pointer>>,
    at: Param<'a>,
}

/// Each Pointer holds a local reference. CUDA has a handful of attributes to ask for.
const MAX_POINTERS: usize = 4096;

/// The arguments of both APIs' query for several attributes of a range.
type RangeQuery<'a, Address> =
    (PointerList<'a>, Numbers<usize>, Numbers<i32>, usize, Address, usize);

impl<'a> PointerList<'a> {
    /// Makes the query, once each Pointer is known to hold the size that goes with it.
    pub fn receive<A>(args: &mut RangeQuery<'a, A>, query: Cuda<RangeQuery<'a, A>>) -> Result {
        let (list, Numbers(sizes), ..) = args;
        list.at.jvm.reserve_references(sizes.len())?;
        for (index, (address, &size)) in list.addresses.iter_mut().zip(sizes.iter()).enumerate() {
            if let Some(pointer) = list.array.element(index)? {
                let mut host = HostInOut::take(list.at, pointer, size.into())?.on_host()?;
                *address = host.to_c()?;
                crate::memory::push(&mut list.hosts, host)?;
            }
        }
        query(args)
    }
}

impl<'a> ObjectArg<'a> for PointerList<'a> {
    type Class = Objects<Pointer>;
    type Known = ();
    type Rule = usize;
    type C = *mut Opaque;
    const MEANING: Meaning = Meaning::of("Out: host memory for each answer.");

    fn take(at: Param<'a>, array: Obj<'a, Self::Class>, count: usize) -> Result<Self> {
        Count::from(count).within(usize::MAX, at)?;
        at.require_length(Exception::ArrayIndexOutOfBounds, count, array.length())?;
        if count > MAX_POINTERS {
            return Err(at.refuse(format_args!("may have {MAX_POINTERS} entries, but has {count}")));
        }
        Ok(Self { addresses: Scratch::zeroed(count)?, hosts: Vec::new(), array, at })
    }
    fn to_c(&mut self) -> Result<*mut Opaque> {
        Ok(self.addresses.start())
    }
    fn finish(&mut self) -> Result {
        self.hosts.iter_mut().try_for_each(ObjectArg::finish)
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.hosts.iter_mut().try_for_each(|host| host.write(done))
    }
}

impl Debug for PointerList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.addresses.fmt(f)
    }
}
