//! Java arrays in places where cuSOLVER wants device memory. They go through a copy on the device.

use std::fmt;

use jcuda_bind::cuda::transfers;
use jcuda_bind::cuda::{DRIVER, driver};
use jcuda_bind::error::Failure;
use jcuda_bind::jvm::{Array, Element, Obj};
use jcuda_bind::memory::Scratch;
use jcuda_bind::prelude::*;

functions! { DRIVER;
    fn cuDevicePrimaryCtxRetain(context: &mut Opaque, device: i32);
    fn cuDevicePrimaryCtxRelease = cuDevicePrimaryCtxRelease_v2(device: i32);
    fn cuCtxPushCurrent = cuCtxPushCurrent_v2(context: Opaque);
    fn cuCtxPopCurrent = cuCtxPopCurrent_v2(context: &mut Opaque);
    fn cuMemAllocAsync(address: &mut u64, size: usize, stream: Opaque);
    fn cuMemFreeAsync(address: u64, stream: Opaque);
}

constants! { i32: CUSOLVER_STATUS_ALLOC_FAILED = 2, CUSOLVER_STATUS_EXECUTION_FAILED = 6 }
constants! { i32: CUDA_ERROR_OUT_OF_MEMORY = 2 }

/// Java would name a status of the driver as one of cuSOLVER's, so it becomes the nearest of those.
pub fn with_own_status<T>(result: Result<T>) -> Result<T> {
    result.map_err(|failure| match failure {
        Failure::Status(CUDA_ERROR_OUT_OF_MEMORY) => Failure::Status(CUSOLVER_STATUS_ALLOC_FAILED),
        Failure::Status(_) => Failure::Status(CUSOLVER_STATUS_EXECUTION_FAILED),
        other => other,
    })
}

/// Where a call does its work.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// On a handle's stream, in this thread's context.
    Stream(Opaque),
    /// In the primary context of a device.
    Device(i32),
}

impl Place {
    fn enter<T>(self, work: impl FnOnce(Opaque) -> Result<T>) -> Result<T> {
        with_own_status(match self {
            Self::Device(device) => in_primary_context(device, || work(Opaque(0))),
            Self::Stream(stream) => match output(driver::cuCtxGetCurrent) {
                // The runtime inside cuSOLVER takes the first device for a thread that has none.
                Ok(Opaque(0)) => in_primary_context(0, || work(stream)),
                current => current.and_then(|_| work(stream)),
            },
        })
    }

    fn refuse_capture(self, at: Param) -> Result {
        if self.enter(driver::is_capturing)? {
            return Err(
                at.refuse("is Java memory, which a stream that is being captured cannot use")
            );
        }
        Ok(())
    }
}

fn in_primary_context<T>(device: i32, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let context = output(|context| cuDevicePrimaryCtxRetain(context, device))?;
    let result = cuCtxPushCurrent(context).and_then(|()| {
        let result = work();
        output(cuCtxPopCurrent).and(result)
    });
    cuDevicePrimaryCtxRelease(device).and(result)
}

/// Device memory for one call. It comes from the stream's pool, so nothing waits for the device.
#[derive(Debug)]
struct DeviceCopy {
    address: u64,
    place: Place,
}

#[allow(unsafe_code)]
impl DeviceCopy {
    /// # Safety
    /// `from` points at `bytes` bytes.
    unsafe fn of(from: *mut u8, bytes: usize, room: usize, place: Place) -> Result<Self> {
        let size = room.max(bytes);
        let address = place.enter(|stream| output(|it| cuMemAllocAsync(it, size, stream)))?;
        let copy = Self { address, place };
        place.enter(|stream| {
            // SAFETY: the caller's promise, which holds until the wait is over.
            unsafe { transfers::cuMemcpyHtoDAsync(address, from, bytes, stream) }?;
            driver::wait_for(stream)
        })?;
        Ok(copy)
    }

    /// # Safety
    /// `to` points at `bytes` writable bytes.
    unsafe fn download(&self, to: *mut u8, bytes: usize) -> Result {
        self.place.enter(|stream| {
            // SAFETY: the caller's promise, which holds until the wait is over.
            unsafe { transfers::cuMemcpyDtoHAsync(to, self.address, bytes, stream) }?;
            driver::wait_for(stream)
        })
    }
}

impl Drop for DeviceCopy {
    fn drop(&mut self) {
        // It fails only in a context that has been lost, along with its memory.
        let _ = self.place.enter(|stream| cuMemFreeAsync(self.address, stream));
    }
}

/// The rule of pivots.
pub struct Pivoting {
    pub place: Place,
    /// The entries in use. Without any, the call gets NULL.
    pub count: i64,
    /// The entries that the device's copy has room for, if that is more.
    pub room: i64,
}

/// Pivots, which the Java method takes as an array.
pub struct Pivots<'a, E: Element, const WRITTEN: bool> {
    items: Scratch<E>,
    rule: Pivoting,
    copy: Option<DeviceCopy>,
    array: Obj<'a, Array<E>>,
}

pub type PivotsIn<'a, E> = Pivots<'a, E, false>;
pub type PivotsOut<'a, E> = Pivots<'a, E, true>;

#[allow(unsafe_code)]
impl<'a, E: Element + Number, const WRITTEN: bool> ObjectArg<'a> for Pivots<'a, E, WRITTEN> {
    type Class = Array<E>;
    type Known = ();
    type Rule = Pivoting;
    type C = *mut E;

    fn take(at: Param<'a>, array: Obj<'a, Array<E>>, rule: Pivoting) -> Result<Self> {
        let items = array.prefix(Count::from(rule.count.max(0)).within(array.length(), at)?)?;
        if !items.is_empty() {
            rule.place.refuse_capture(at)?;
        }
        Ok(Self { items, rule, copy: None, array })
    }
    fn to_c(&mut self) -> Result<*mut E> {
        let Pivoting { place, count, room } = self.rule;
        if self.copy.is_none() && count.max(room) > 0 {
            let (from, bytes) = (self.items.start().cast(), size_of_val(&*self.items));
            // SAFETY: those are the items.
            self.copy = Some(unsafe { DeviceCopy::of(from, bytes, bytes_of::<E>(room), place) }?);
        }
        Ok(self.copy.as_ref().map_or(0, |copy| copy.address) as *mut E)
    }
    fn finish(&mut self) -> Result {
        let Some(copy) = self.copy.as_ref().filter(|_| WRITTEN) else { return Ok(()) };
        // SAFETY: those are the items, which nothing else borrows.
        unsafe { copy.download(self.items.start().cast(), size_of_val(&*self.items)) }
    }
    fn write(&mut self, _: &Succeeded) -> Result {
        if WRITTEN { self.array.write(0, &self.items) } else { Ok(()) }
    }
}

impl<E: Element, const WRITTEN: bool> fmt::Debug for Pivots<'_, E, WRITTEN> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.fmt(f)
    }
}

/// Device memory for which JCuda takes Java memory too. Its rule is the place and the size.
#[derive(Debug)]
pub struct DeviceOrJava<'a> {
    host: HostInOut<'a>,
    place: Place,
    bytes: usize,
    copy: Option<DeviceCopy>,
}

#[allow(unsafe_code)]
impl<'a> ObjectArg<'a> for DeviceOrJava<'a> {
    type Class = Pointer;
    type Known = ();
    type Rule = (Place, usize);
    type C = Opaque;
    const MEANING: Meaning =
        Meaning::of("In and out: device memory, or Java memory that is copied there and back.");

    fn take(at: Param<'a>, pointer: Obj<'a, Pointer>, (place, bytes): Self::Rule) -> Result<Self> {
        let target = match Target::of(&pointer, at, true)? {
            Target::Memory(memory) if memory.from_cuda => {
                Target::Address(memory.address().unwrap_or_default())
            }
            address @ Target::Address(_) => address,
            Target::Table(..) => {
                return Err(at.refuse("must point to values, not to other Pointers"));
            }
            java => place.refuse_capture(at).map(|()| java)?,
        };
        Ok(Self { host: HostInOut::new(target, bytes.into(), at)?, place, bytes, copy: None })
    }
    fn to_c(&mut self) -> Result<Opaque> {
        if self.copy.is_none() && self.host.bare_address().is_none() {
            let from = self.host.to_c()?.0 as *mut u8;
            // SAFETY: Java memory has been held against this size.
            self.copy = Some(unsafe { DeviceCopy::of(from, self.bytes, 1, self.place) }?);
        }
        self.copy
            .as_ref()
            .map_or_else(|| self.host.to_c(), |copy| Ok(Opaque(copy.address as usize)))
    }
    fn finish(&mut self) -> Result {
        let Some(copy) = &self.copy else { return Ok(()) };
        // SAFETY: Java memory has been held against this size, and is writable.
        unsafe { copy.download(self.host.to_c()?.0 as *mut u8, self.bytes) }?;
        self.host.finish()
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.host.write(done)
    }
}
