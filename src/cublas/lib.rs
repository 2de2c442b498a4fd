//! `jcuda.jcublas.JCublas2`.

/// `natives!`, with the tables of cuBLAS's families.
///
/// A line of a type has its letter, the type, and the type of its real part. `V2` has the suffix
/// in Java, the one that follows `_v2` in C, and the type of a size. `PLAIN` is for the calls
/// whose symbol has no `_v2`.
macro_rules! families {
    ($($rows:tt)*) => {
        jcuda_bind::natives! {
            #![quick(cublasHandle)]
            let REAL = [(S, f32, f32), (D, f64, f64)];
            let COMPLEX = [(C, cuComplex, f32), (Z, cuDoubleComplex, f64)];
            let ALL = REAL + COMPLEX;
            let V2 = [("", "", i32), (_v2_64, _64, i64)];
            let PLAIN = [("", i32), (_64, i64)];
            $($rows)*
        }
    };
}

mod batched;
mod copy;
mod handle;
mod level1;
mod level2;
mod level3;
mod logger;
mod mixed;
mod transfer;

jcuda_bind::library!(jcuda_bind::string_for!("jcuda/jcublas/cublasStatus"));

static CUBLAS: jcuda_bind::cuda::Library = jcuda_bind::cuda::Library::new("cublas");
