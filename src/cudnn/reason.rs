//! Why a call failed. The status says only that some parameter was bad, or is not supported.

use jcuda_bind::functions;
use jcuda_bind::memory::until_nul;

functions! { crate::CUDNN;
    unsafe fn cudnnGetLastErrorString(message: *mut u8, max_size: usize) -> ();
}

#[allow(unsafe_code)]
pub fn of_last_failure() -> Option<String> {
    let mut message = [0; 4096];
    // SAFETY: the size is the array's.
    unsafe { cudnnGetLastErrorString(message.as_mut_ptr(), message.len()) }.ok()?;
    Some(until_nul(&message).into_owned()).filter(|text| !text.is_empty())
}
