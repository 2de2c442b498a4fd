//! JCublas's two aids for debugging, which print floats from the device at every log level.

use std::io::Write;

use jcuda_bind::error::Failure;
use jcuda_bind::memory::Scratch;
use jcuda_bind::prelude::*;

use crate::status::keep;

functions! { crate::CUBLAS;
    unsafe fn cublasGetMatrix(
        rows: i32, cols: i32, size: i32, from: Opaque, lda: i32, to: *mut u8, ldb: i32);
}

/// Prints a packed matrix by rows. If it cannot be read, `cublasGetError` says why.
fn print(rows: i32, cols: i32, from: Device, ending: &str) -> Result<Void> {
    let [height, width] = [rows, cols].map(|count| count.max(0) as usize);
    let values = Scratch::<f32>::zeroed(height * width)?;
    if !values.is_empty() {
        let (size, to) = (size_of::<f32>() as i32, values.start().cast());
        #[allow(unsafe_code)]
        // SAFETY: `values` has room for that many floats, with no gaps.
        let copied = unsafe { cublasGetMatrix(rows, cols, size, from.0, rows, to, rows) };
        if let Err(Failure::Status(code)) = copied {
            return Err(keep(code));
        }
        copied?;
    }
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    let lines = (0..if values.is_empty() { 1 } else { height }).try_for_each(|row| {
        (0..width).try_for_each(|col| write!(out, "{:.1}  ", values[col * height + row]))?;
        writeln!(out)
    });
    // A closed standard output is no reason to fail the call.
    let _ = lines.and_then(|()| write!(out, "{ending}"));
    Ok(Void)
}

natives! {
    #[method(printVector)]
    printVector(n: i32, x: Device) -> Void => instead(|(n, x)| print(1, *n, *x, ""));
    #[method(printMatrix)]
    printMatrix(cols: i32, A: Device, lda: i32) -> Void
        => instead(|(cols, from, lda)| print(*lda, *cols, *from, "\n"));
}
