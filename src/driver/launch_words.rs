//! `jcuda.driver.Launches`: a launch that Java has read already, and passes as numbers.

use super::launch_attributes::{CUlaunchAttribute, CUlaunchConfig};
use super::prelude::*;
use jcuda_bind::cuda::Held;
use jcuda_bind::error::Failure;
use jcuda_bind::launch::with_words;
use jcuda_bind::memory::Plain;
use jcuda_bind::settings;

// The Java classes have the same figures.
const UNCOMMON: u64 = 0x8f3a_61c4_d95e_27b1;
const NOT_LAUNCHED: i32 = -1;

natives! {
    #![class(Launches)]
    launch(f: usize, gx: u32, gy: u32, gz: u32, bx: u32, by: u32, bz: u32, shared: u32,
        stream: usize, words: u32, w0: u64, w1: u64, w2: u64, w3: u64, w4: u64, w5: u64, w6: u64,
        w7: u64, w8: u64, w9: u64, w10: u64, w11: u64, w12: u64, w13: u64, w14: u64, w15: u64,
        attributes: i32, h0: u64, v0: u64, h1: u64, v1: u64, h2: u64, v2: u64)
        => instead(|_| {
            let all = [w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13, w14, w15];
            let pairs = [[h0, v0], [h1, v1], [h2, v2]];
            let attributes = usize::try_from(attributes).ok().map(|count| &pairs[..count]);
            let shape = [gx, gy, gz, bx, by, bz, shared];
            launch(CUfunction(f), shape, CUstream(stream), &all[..words as usize], attributes)
        });
}

functions! { DRIVER;
    fn cuLaunchKernel(f: CUfunction, gx: u32, gy: u32, gz: u32, bx: u32, by: u32, bz: u32,
        shared: u32, stream: CUstream, parameters: Held<Opaque>, extra: Opaque);
    fn cuLaunchKernelEx(config: &mut CUlaunchConfig, f: CUfunction, parameters: Held<Opaque>,
        extra: Opaque);
}

/// Without attributes it is `cuLaunchKernel`. Debug mode needs the sizes, which words have lost.
#[inline(always)]
pub fn launch(
    f: CUfunction,
    [gx, gy, gz, bx, by, bz, shared]: [u32; 7],
    stream: CUstream,
    words: &[u64],
    attributes: Option<&[[u64; 2]]>,
) -> Result {
    let pairs = attributes.unwrap_or_default();
    if settings::debug() || words.contains(&UNCOMMON) || pairs.as_flattened().contains(&UNCOMMON) {
        return Err(Failure::Status(NOT_LAUNCHED));
    }
    with_words(words, |parameters| {
        if attributes.is_none() {
            return cuLaunchKernel(
                f,
                gx,
                gy,
                gz,
                bx,
                by,
                bz,
                shared,
                stream,
                parameters,
                Opaque(0),
            );
        }
        let mut list = <[CUlaunchAttribute; 3]>::zeroed();
        for (attribute, &[head, value]) in list.iter_mut().zip(pairs) {
            attribute.id = head as i32;
            attribute.value.0.0[..2].copy_from_slice(&[value, head >> 32]);
        }
        let mut config = CUlaunchConfig {
            gridDimX: gx,
            gridDimY: gy,
            gridDimZ: gz,
            blockDimX: bx,
            blockDimY: by,
            blockDimZ: bz,
            sharedMemBytes: shared,
            hStream: stream,
            #[allow(unsafe_code)]
            // SAFETY: the list outlives the configuration, whose count is at most its length.
            attrs: unsafe { Items::borrowed(&mut list[..pairs.len()]) },
            numAttrs: pairs.len() as u32,
        };
        cuLaunchKernelEx(&mut config, f, parameters, Opaque(0))
    })
}
