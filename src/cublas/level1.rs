//! Operations on vectors.

use jcuda_bind::jvm::{Array, Obj};
use jcuda_bind::prelude::*;

use crate::handle::cublasHandle;

/// A 64-bit index, which Java takes in a `long[]`. Its rule is the handle.
#[derive(Debug)]
pub struct WideIndex<'a>(Out<'a, i64>);

impl<'a> ObjectArg<'a> for WideIndex<'a> {
    type Class = Array<i64>;
    type Known = ();
    type Rule = cublasHandle;
    type C = *mut i64;

    fn take(at: Param<'a>, array: Obj<'a, Array<i64>>, handle: cublasHandle) -> Result<Self> {
        if cublasHandle::is_device_mode(handle.opaque()).unwrap_or(false) {
            return Err(at.refuse(
                "is a Java array, but the handle's pointer mode asks for device memory; use host \
                 mode for this call, or its 32-bit form",
            ));
        }
        Out::take(at, array, ()).map(Self)
    }
    fn to_c(&mut self) -> Result<*mut i64> {
        self.0.to_c()
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.0.write(done)
    }
}

/// cuBLAS copies a dot product from the GPU, but stores that of no elements with the processor.
pub fn dot_product(handle: cublasHandle, n: impl Into<i64>) -> Placement {
    Placement::from(handle).or_device_if(n.into() > 0)
}

families! {
    for (V, W, Int) in V2 {
        for (X, R) in [(S, f32), (D, f64), (Sc, f32), (Dz, f64)] {
            for Op in [nrm2, asum] {
                cublas{X}{Op}{V} = cublas{X}{Op}_v2{W}(handle: cublasHandle, n: Int,
                    x: Device, incx: Int, result: ScalarOut<R>[handle]);
            }
        }
        for (Dot, T) in [
            (Sdot, f32), (Ddot, f64), (Cdotu, cuComplex), (Cdotc, cuComplex),
            (Zdotu, cuDoubleComplex), (Zdotc, cuDoubleComplex),
        ] {
            cublas{Dot}{V} = cublas{Dot}_v2{W}(handle: cublasHandle, n: Int, x: Device, incx: Int,
                y: Device, incy: Int, result: ScalarOut<T>[dot_product(handle, n)]);
        }
        // Two letters stand for complex vectors with real factors.
        for (X, T, R) in ALL + [(Cs, f32, f32), (Zd, f64, f64)] {
            cublas{X}scal{V} = cublas{X}scal_v2{W}(handle: cublasHandle, n: Int,
                alpha: ScalarIn<T>[handle], x: Device, incx: Int);
            cublas{X}rot{V} = cublas{X}rot_v2{W}(handle: cublasHandle, n: Int, x: Device, incx: Int,
                y: Device, incy: Int, c: ScalarIn<R>[handle], s: ScalarIn<T>[handle]);
        }
        for (X, T, R) in ALL {
            cublas{X}axpy{V} = cublas{X}axpy_v2{W}(handle: cublasHandle, n: Int,
                alpha: ScalarIn<T>[handle], x: Device, incx: Int, y: Device, incy: Int);
            for Op in [copy, swap] {
                cublas{X}{Op}{V} = cublas{X}{Op}_v2{W}(handle: cublasHandle, n: Int,
                    x: Device, incx: Int, y: Device, incy: Int);
            }
        }
        for (X, T, R) in REAL {
            cublas{X}rotm{V} = cublas{X}rotm_v2{W}(handle: cublasHandle, n: Int,
                x: Device, incx: Int, y: Device, incy: Int, param: ScalarIn<[T; 5]>[handle]);
        }
    }

    for (V, W, Int, Index) in [("", "", i32, ScalarOut<i32>), (_v2_64, _64, i64, WideIndex)] {
        for X in [Is, Id, Ic, Iz] {
            for Op in [amax, amin] {
                cublas{X}{Op}{V} = cublas{X}{Op}_v2{W}(handle: cublasHandle, n: Int,
                    x: Device, incx: Int, result: Index[handle]);
            }
        }
    }

    for (X, T, R) in ALL {
        cublas{X}rotg = cublas{X}rotg_v2(handle: cublasHandle,
            a: ScalarOut<T>[handle], b: ScalarOut<T>[handle],
            c: ScalarOut<R>[handle], s: ScalarOut<T>[handle]);
    }
    for (X, T, R) in REAL {
        cublas{X}rotmg = cublas{X}rotmg_v2(handle: cublasHandle,
            d1: ScalarOut<T>[handle], d2: ScalarOut<T>[handle], x1: ScalarOut<T>[handle],
            y1: ScalarIn<T>[handle], param: ScalarOut<[T; 5]>[handle]);
    }
}
