//! The tables of the quasirandom generators. Each reaches Java as a new array in element 0.

use std::fmt;

use jcuda_bind::error::Exception;
use jcuda_bind::jvm::{Array, Element, Jvm, NewArray, Obj, Objects};
use jcuda_bind::memory::{CudaTable, Plain};
use jcuda_bind::prelude::*;

/// As cuRAND's manual gives it. No header does.
const DIMENSIONS: usize = 20_000;

/// What a table has for each dimension.
pub trait Entry: Plain {
    type Table: NewArray;
    fn to_java<'a>(jvm: Jvm<'a>, entries: &[Self]) -> Result<Obj<'a, Self::Table>>;
}

fn new_array<'a, E: Element>(jvm: Jvm<'a>, items: &[E]) -> Result<Obj<'a, Array<E>>> {
    let array = Array::new(jvm, items.len())?;
    array.write(0, items).map(|()| array)
}

macro_rules! entries {
    ($($number:ty),*) => {$(
        impl Entry for $number {
            type Table = Array<Self>;
            fn to_java<'a>(jvm: Jvm<'a>, entries: &[Self]) -> Result<Obj<'a, Self::Table>> {
                new_array(jvm, entries)
            }
        }
    )*};
}
entries!(u32, u64);

impl<E: Element, const BITS: usize> Entry for [E; BITS] {
    type Table = Objects<Array<E>>;
    fn to_java<'a>(jvm: Jvm<'a>, entries: &[Self]) -> Result<Obj<'a, Self::Table>> {
        let table = Objects::new(jvm, entries.len())?;
        for (index, vector) in entries.iter().enumerate() {
            table.set_element(index, Some(&new_array(jvm, vector)?))?;
        }
        Ok(table)
    }
}

pub struct OutTable<'a, T: Entry> {
    table: CudaTable<[T; DIMENSIONS]>,
    holder: Obj<'a, Objects<T::Table>>,
}

pub type Constants<'a, E> = OutTable<'a, E>;
pub type Vectors<'a, E, const BITS: usize> = OutTable<'a, [E; BITS]>;

impl<'a, T: Entry> ObjectArg<'a> for OutTable<'a, T> {
    type Class = Objects<T::Table>;
    type Known = ();
    type Rule = ();
    type C = *mut CudaTable<[T; DIMENSIONS]>;

    fn take(at: Param<'a>, holder: Obj<'a, Self::Class>, (): ()) -> Result<Self> {
        at.require_length(Exception::IllegalArgument, 1, holder.length())?;
        Ok(Self { table: Plain::zeroed(), holder })
    }
    fn to_c(&mut self) -> Result<Self::C> {
        Ok(&raw mut self.table)
    }
    fn write(&mut self, _: &Succeeded) -> Result {
        let table = self.table.get().map(|entries| T::to_java(self.holder.jvm(), entries));
        self.holder.set_element(0, table.transpose()?.as_ref())
    }
}

impl<T: Entry> fmt::Debug for OutTable<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{DIMENSIONS} entries]")
    }
}
