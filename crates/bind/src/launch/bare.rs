//! Bare addresses among a launch's parameters. The driver reads each on the host, and would crash
//! on the device address or the handle that stands there when a `Pointer.to` is missing.

use crate::args::Param;
use crate::cuda::Opaque;
use crate::cuda::driver::{PointerAttributes, parameter_sizes};
use crate::error::Result;

/// No system maps memory below this. Textures and surfaces are numbered from 1.
const LOWEST_ADDRESS: usize = 1 << 16;

fn is_unreadable(address: usize) -> bool {
    address < LOWEST_ADDRESS
        || PointerAttributes::of(address).is_ok_and(|it| it.is_on_device_alone())
}

/// Checks a list that is itself a bare address. Null stands for no list.
pub fn check_list(address: usize, at: Param) -> Result {
    if address != 0 && is_unreadable(address) {
        return Err(at.refuse(
            "is device memory or a handle, where CUDA reads a list on the host; wrap it in \
             Pointer.to(Pointer.to(...))",
        ));
    }
    Ok(())
}

/// Checks an entry. Those beyond the kernel's last parameter are never read, and may be anything.
#[cold]
pub fn check_entry(address: usize, index: usize, kernel: Opaque, at: Param) -> Result {
    let is_read = || parameter_sizes(kernel).map_or(address != 0, |sizes| index < sizes.len());
    if is_unreadable(address) && is_read() {
        let found = if address == 0 { "a null pointer" } else { "device memory or a handle" };
        return Err(at.refuse(format_args!(
            "has {found} in entry {index}, where CUDA reads a value on the host; wrap it in \
             Pointer.to(...)"
        )));
    }
    Ok(())
}
