//! Bare addresses among a launch's parameters. The driver reads each on the host, and would crash
//! on the device address or the handle that stands there when a `Pointer.to` is missing.

use crate::args::Param;
use crate::cuda::driver::PointerAttributes;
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

/// Checks an entry. A null one may end the list, unless the kernel is known to need it.
#[cold]
pub fn check_entry(address: usize, index: usize, is_needed: bool, at: Param) -> Result {
    if (is_needed || address != 0) && is_unreadable(address) {
        let found = if address == 0 { "a null pointer" } else { "device memory or a handle" };
        return Err(at.refuse(format_args!(
            "has {found} in entry {index}, where CUDA reads a value on the host; wrap it in \
             Pointer.to(...)"
        )));
    }
    Ok(())
}
