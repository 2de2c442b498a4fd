//! `LaunchBlock`: a launch that Java has read already, so that no JNI call is left.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use super::launch_attributes::{CUlaunchAttribute, CUlaunchConfig};
use super::prelude::*;
use jcuda_bind::cuda::constants::CUDA_ERROR_INVALID_VALUE;
use jcuda_bind::cuda::{Held, driver};
use jcuda_bind::debug;
use jcuda_bind::error::Failure;
use jcuda_bind::jvm::Jvm;
use jcuda_bind::launch::{ALL, Records, signature_of, with_signature};
use jcuda_bind::memory::Scratch;

/// The result of a launch that must take the general way. Java has the same figure.
const NOT_LAUNCHED: i32 = -1;
const ON_THE_STACK: usize = 64;

/// How the block starts. The records follow, and then room for a driver that reads too much.
#[repr(C)]
struct Header {
    attributes: [CUlaunchAttribute; 4],
    config: CUlaunchConfig,
    function: CUfunction,
    /// Zero for the thread's own.
    context: Opaque,
    count: u32,
    record_words: u32,
    /// Whether the program called `cuLaunchKernelEx`, which is what profilers must see.
    is_configured: u32,
    /// Whether the values are still to be compared with the kernel's parameters.
    is_unchecked: u32,
}

/// The address of a block that `LaunchBlock` has filled, and keeps to itself during the call.
struct Block<'a>(usize, Jvm<'a>);

impl std::fmt::Debug for Block<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Opaque(self.0).fmt(f)
    }
}

impl<'a> Arg<'a> for Block<'a> {
    type Java = i64;
    type Known = ();
    type Rule = ();
    type C = usize;

    fn inspect(_: Param, _: i64) -> Result {
        Ok(())
    }
    fn read(at: Param<'a>, address: i64, (): ()) -> Result<Self> {
        Ok(Self(address as usize, at.jvm))
    }
    fn lower(&mut self) -> Result<usize> {
        Ok(self.0)
    }
}

natives! {
    #![class(LaunchBlock)]
    launch(block: Block) => instead(|(block,)| launch(block));
    locate(block: Address) -> usize => instead(|(Address(address),)| Ok(*address));
}

natives! {
    #![class(Parameters)]
    sizes(function: usize, sizes: OutNumbers<i32>[room], room: i32, count: Out<i32>)
        => instead(|(function, sizes, _, count)| sizes_of(CUfunction(*function), sizes, count));
}

functions! { DRIVER;
    fn cuLaunchKernel(f: CUfunction, gx: u32, gy: u32, gz: u32, bx: u32, by: u32, bz: u32,
        shared: u32, stream: CUstream, parameters: Held<Opaque>, extra: Opaque);
    fn cuLaunchKernelEx(config: &mut CUlaunchConfig, f: CUfunction, parameters: Held<Opaque>,
        extra: Opaque);
}

/// The count is -1 if the driver does not tell the sizes.
fn sizes_of(function: CUfunction, sizes: &mut OutNumbers<i32>, count: &mut Out<i32>) -> Result {
    let signature = signature_of(count.at.jvm, kernel(function, None), ALL)?;
    sizes.items().iter_mut().zip(&signature.sizes).for_each(|(to, &size)| *to = size as i32);
    let known = signature
        .count
        .filter(|&count| count == signature.sizes.len() && !signature.is_from_old_driver);
    count.value = known.map_or(-1, |count| count as i32);
    Ok(())
}

#[inline(always)]
fn launch(&mut Block(address, jvm): &mut Block) -> Result {
    // SAFETY: `LaunchBlock` has this layout, and has written as many words after it as it says.
    let (header, words) = unsafe {
        let header = &mut *(address as *mut Header);
        let (start, len) = (address + size_of::<Header>(), header.record_words as usize);
        (header, std::slice::from_raw_parts(start as *const u64, len))
    };
    let records = Records { words, count: header.count as usize };
    let mut may_be_short = false;
    if header.is_unchecked != 0 {
        let c = &header.config;
        let function = kernel(header.function, [c.blockDimX, c.blockDimY, c.blockDimZ]);
        let suits = with_signature(jvm, function, records.count, |signature| {
            may_be_short = signature.count.is_none();
            records.suit(signature)
        });
        if !suits? {
            return Err(Failure::Status(NOT_LAUNCHED));
        }
    }
    let result = match header.context {
        Opaque(0) => send(header, records),
        context => driver::within(context, || send(header, records)),
    };
    match result {
        // The general way fails alike, and then says if a parameter was missing.
        Err(Failure::Status(CUDA_ERROR_INVALID_VALUE)) if may_be_short => {
            Err(Failure::Status(NOT_LAUNCHED))
        }
        result => result,
    }
}

#[inline(always)]
fn send(header: &mut Header, records: Records) -> Result {
    let (mut near, mut far) = ([MaybeUninit::uninit(); ON_THE_STACK], None);
    let table = match records.count < ON_THE_STACK {
        true => &mut near[..],
        false => {
            let slots = far.insert(Scratch::<usize>::zeroed(records.count + 1)?);
            // SAFETY: the layout is the same, and only addresses are written to it.
            unsafe { std::slice::from_raw_parts_mut(slots.start().cast(), slots.len()) }
        }
    };
    records.fill(table);
    // SAFETY: the table ends in null, and each value is followed by room for the largest parameter.
    let table = unsafe { Held::new(Opaque(table.as_ptr() as usize)) };
    let Header { config: c, function, .. } = header;
    let name = if header.is_configured != 0 {
        // SAFETY: the list outlives the call, and Java's count is at most its length.
        c.attrs = unsafe { Items::borrowed(&mut header.attributes[..c.numAttrs as usize]) };
        cuLaunchKernelEx(c, *function, table, Opaque(0))?;
        "cuLaunchKernelEx"
    } else {
        let [gx, gy, gz] = [c.gridDimX, c.gridDimY, c.gridDimZ];
        let [bx, by, bz, shared] = [c.blockDimX, c.blockDimY, c.blockDimZ, c.sharedMemBytes];
        cuLaunchKernel(*function, gx, gy, gz, bx, by, bz, shared, c.hStream, table, Opaque(0))?;
        "cuLaunchKernel"
    };
    debug::wait(name, c.hStream.opaque(), Some(function.opaque()))
}
