//! The three levels of BLAS, apart from rotations.

use jcuda_bind::prelude::*;

type Complex = Copied<cuComplex>;
type DoubleComplex = Copied<cuDoubleComplex>;

natives! {
    let ALL = [(S, f32), (D, f64), (C, Complex), (Z, DoubleComplex)];
    // Symmetric if real, and else Hermitian. `R` is a factor that must keep it so.
    let HERMITIAN = [
        (Ssy, f32, f32), (Dsy, f64, f64), (Che, Complex, f32), (Zhe, DoubleComplex, f64),
    ];

    for X in [Is, Id, Ic, Iz] {
        for Op in [amax, amin] {
            cublas{X}{Op}(n: i32, x: Device, incx: i32) -> i32;
        }
    }
    for (X, R) in [(S, f32), (D, f64), (Sc, f32), (Dz, f64)] {
        for Op in [nrm2, asum] {
            cublas{X}{Op}(n: i32, x: Device, incx: i32) -> R;
        }
    }
    for (X, Kind, T) in [
        (S, "", f32), (D, "", f64), (C, u, Complex), (C, c, Complex),
        (Z, u, DoubleComplex), (Z, c, DoubleComplex),
    ] {
        cublas{X}dot{Kind}(n: i32, x: Device, incx: i32, y: Device, incy: i32) -> T;
        cublas{X}ger{Kind}(m: i32, n: i32, alpha: T, x: Device, incx: i32, y: Device, incy: i32,
            A: Device, lda: i32) -> Void;
    }
    for (X, T) in ALL + [(Cs, f32), (Zd, f64)] {
        cublas{X}scal(n: i32, alpha: T, x: Device, incx: i32) -> Void;
    }

    for (X, T) in ALL {
        cublas{X}axpy(n: i32, alpha: T, x: Device, incx: i32, y: Device, incy: i32) -> Void;
        for Op in [copy, swap] {
            cublas{X}{Op}(n: i32, x: Device, incx: i32, y: Device, incy: i32) -> Void;
        }

        cublas{X}gemv(trans: char, m: i32, n: i32, alpha: T, A: Device, lda: i32,
            x: Device, incx: i32, beta: T, y: Device, incy: i32) -> Void;
        cublas{X}gbmv(trans: char, m: i32, n: i32, kl: i32, ku: i32, alpha: T, A: Device, lda: i32,
            x: Device, incx: i32, beta: T, y: Device, incy: i32) -> Void;
        for Op in [mv, sv] {
            cublas{X}tr{Op}(uplo: char, trans: char, diag: char, n: i32, A: Device, lda: i32,
                x: Device, incx: i32) -> Void;
            cublas{X}tb{Op}(uplo: char, trans: char, diag: char, n: i32, k: i32,
                A: Device, lda: i32, x: Device, incx: i32) -> Void;
            cublas{X}tp{Op}(uplo: char, trans: char, diag: char, n: i32, AP: Device,
                x: Device, incx: i32) -> Void;
        }

        cublas{X}gemm(transa: char, transb: char, m: i32, n: i32, k: i32, alpha: T,
            A: Device, lda: i32, B: Device, ldb: i32, beta: T, C: Device, ldc: i32) -> Void;
        for Op in [mm, sm] {
            cublas{X}tr{Op}(side: char, uplo: char, transa: char, diag: char, m: i32, n: i32,
                alpha: T, A: Device, lda: i32, B: Device, ldb: i32) -> Void;
        }
    }

    for (X, T, R) in HERMITIAN {
        cublas{X}mv(uplo: char, n: i32, alpha: T, A: Device, lda: i32, x: Device, incx: i32,
            beta: T, y: Device, incy: i32) -> Void;
        cublas{X}r(uplo: char, n: i32, alpha: R, x: Device, incx: i32, A: Device, lda: i32) -> Void;
        cublas{X}r2(uplo: char, n: i32, alpha: T, x: Device, incx: i32, y: Device, incy: i32,
            A: Device, lda: i32) -> Void;
    }
    for (X, T, R) in [(Ss, f32, f32), (Ds, f64, f64), (Ch, Complex, f32), (Zh, DoubleComplex, f64)] {
        cublas{X}bmv(uplo: char, n: i32, k: i32, alpha: T, A: Device, lda: i32,
            x: Device, incx: i32, beta: T, y: Device, incy: i32) -> Void;
        cublas{X}pr(uplo: char, n: i32, alpha: R, x: Device, incx: i32, AP: Device) -> Void;
        cublas{X}pr2(uplo: char, n: i32, alpha: T, x: Device, incx: i32, y: Device, incy: i32,
            AP: Device) -> Void;
    }
    // JCublas has no cublasChpmv.
    for (X, T) in [(Ss, f32), (Ds, f64), (Zh, DoubleComplex)] {
        cublas{X}pmv(uplo: char, n: i32, alpha: T, AP: Device, x: Device, incx: i32,
            beta: T, y: Device, incy: i32) -> Void;
    }
    for (X, T, R) in HERMITIAN + [(Csy, Complex, Complex), (Zsy, DoubleComplex, DoubleComplex)] {
        cublas{X}mm(side: char, uplo: char, m: i32, n: i32, alpha: T, A: Device, lda: i32,
            B: Device, ldb: i32, beta: T, C: Device, ldc: i32) -> Void;
        cublas{X}rk(uplo: char, trans: char, n: i32, k: i32, alpha: R, A: Device, lda: i32,
            beta: R, C: Device, ldc: i32) -> Void;
        cublas{X}r2k(uplo: char, trans: char, n: i32, k: i32, alpha: T, A: Device, lda: i32,
            B: Device, ldb: i32, beta: R, C: Device, ldc: i32) -> Void;
    }
}
