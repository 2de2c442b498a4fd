//! `jcuda.rs.internal.calls.Ranges`. NVTX is a header, which loads a profiler if one asks for that.

use jcuda_bind::prelude::*;

#[allow(unsafe_code)]
// SAFETY: ranges.c defines them so. The end of a range that never started is ignored.
unsafe extern "C" {
    fn jcuda_start_range(name: *const u8) -> u64;
    safe fn jcuda_end_range(range: u64);
}

natives! {
    #![class(Ranges)]
    start(name: Text) -> u64 => instead(start);
    end(range: u64) => instead(|(range,)| {
        jcuda_end_range(*range);
        Ok(())
    });
}

#[allow(unsafe_code)]
fn start((name,): &mut (Text,)) -> Result<u64> {
    let text = name.to_c()?;
    // SAFETY: the text ends in a NUL, and NVTX copies it.
    Ok(unsafe { jcuda_start_range(text) })
}
