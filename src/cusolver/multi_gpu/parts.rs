//! Arrays with one entry for each device of a matrix's grid.

use jcuda_bind::jvm::{Array, Obj, Objects};
use jcuda_bind::memory::Scratch;
use jcuda_bind::prelude::*;

use super::cudaLibMgMatrixDesc;
use super::layout::DESCRIPTORS;
use crate::via_device::{Pivoting, Pivots, Place};

/// cuSOLVER reads an entry for each device of the handle, which need not be those of the grid.
const MOST_DEVICES: usize = 64;

fn table(entries: usize) -> Result<Scratch<Opaque>> {
    Scratch::zeroed(entries.max(MOST_DEVICES))
}

/// Device memory on each device. Its rule is the descriptor of the matrix.
#[derive(Debug)]
pub struct Parts(Scratch<Opaque>);

impl<'a> ObjectArg<'a> for Parts {
    type Class = Objects<Pointer>;
    type Known = ();
    type Rule = cudaLibMgMatrixDesc;
    type C = *mut Opaque;
    const MEANING: Meaning = Meaning::of("In and out: device memory on each device.");

    fn take(at: Param<'a>, array: Obj<'a, Self::Class>, matrix: Self::Rule) -> Result<Self> {
        let devices =
            Count::from(DESCRIPTORS.of(matrix).devices.len()).within(array.length(), at)?;
        let mut addresses = table(devices)?;
        for (index, address) in addresses.iter_mut().enumerate().take(array.length()) {
            if let Some(pointer) = array.element(index)? {
                *address = Device::take(at, pointer, ())?.0;
            }
        }
        Ok(Self(addresses))
    }
    fn to_c(&mut self) -> Result<*mut Opaque> {
        Ok(self.0.start())
    }
}

/// Pivots, spread as the matrix's columns are.
///
/// Its rule is the matrix, the first column counted from 1, and the number of pivots.
#[derive(Debug)]
pub struct SpreadPivots<'a, const WRITTEN: bool> {
    parts: Vec<Pivots<'a, i32, WRITTEN>>,
    addresses: Scratch<Opaque>,
}

impl<'a, const WRITTEN: bool> ObjectArg<'a> for SpreadPivots<'a, WRITTEN> {
    type Class = Objects<Array<i32>>;
    type Known = ();
    type Rule = (cudaLibMgMatrixDesc, i32, i32);
    type C = *mut Opaque;

    fn take(at: Param<'a>, arrays: Obj<'a, Self::Class>, rule: Self::Rule) -> Result<Self> {
        let (matrix, first, count) = rule;
        let layout = DESCRIPTORS.of(matrix);
        let devices = if count > 0 { layout.devices.as_slice() } else { &[] };
        Count::from(devices.len()).within(arrays.length(), at)?;
        at.jvm.reserve_references(devices.len())?;
        let end = i64::from(first) - 1 + i64::from(count);
        let part = |(position, &device)| {
            let (count, room) = (layout.share(position, end), layout.allotment());
            let rule = Pivoting { place: Place::Device(device), count, room };
            Pivots::take(at, at.require(arrays.element(position)?)?, rule)
        };
        let parts = devices.iter().enumerate().map(part).collect::<Result<_>>()?;
        Ok(Self { parts, addresses: table(devices.len())? })
    }
    fn to_c(&mut self) -> Result<*mut Opaque> {
        for (address, part) in self.addresses.iter_mut().zip(&mut self.parts) {
            *address = Opaque(part.to_c()? as usize);
        }
        Ok(self.addresses.start())
    }
    fn finish(&mut self) -> Result {
        self.parts.iter_mut().try_for_each(ObjectArg::finish)
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.parts.iter_mut().try_for_each(|part| part.write(done))
    }
}
