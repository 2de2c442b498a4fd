//! Copies of vectors and matrices between the host and the device.

use jcuda_bind::prelude::*;

use crate::transfer::{matrix, shape, vector};

natives! {
    cublasSetVector(n: i32, elemSize: i32, x: HostIn[vector(n, elemSize, incx)], incx: i32,
        y: Device, incy: i32)
        => copy(shape!(SetVector));
    cublasGetVector(n: i32, elemSize: i32, x: Device, incx: i32,
        y: HostOut[vector(n, elemSize, incy)], incy: i32)
        => copy(shape!(GetVector));
    cublasSetMatrix(rows: i32, cols: i32, elemSize: i32,
        A: HostIn[matrix(rows, cols, elemSize, lda)], lda: i32, B: Device, ldb: i32)
        => copy(shape!(SetMatrix));
    cublasGetMatrix(rows: i32, cols: i32, elemSize: i32, A: Device, lda: i32,
        B: HostOut[matrix(rows, cols, elemSize, ldb)], ldb: i32)
        => copy(shape!(GetMatrix));

    cublasSetVectorAsync(n: i32, elemSize: i32,
        x: HostIn[queued(vector(n, elemSize, incx), stream)], incx: i32, y: Device, incy: i32,
        stream: Queue<cudaStream_t>)
        => copy(shape!(SetVector));
    cublasGetVectorAsync(n: i32, elemSize: i32, x: Device, incx: i32,
        y: HostOut[queued(vector(n, elemSize, incy), stream)], incy: i32,
        stream: Queue<cudaStream_t>)
        => copy(shape!(GetVector));
    cublasSetMatrixAsync(rows: i32, cols: i32, elemSize: i32,
        A: HostIn[queued(matrix(rows, cols, elemSize, lda), stream)], lda: i32,
        B: Device, ldb: i32, stream: Queue<cudaStream_t>)
        => copy(shape!(SetMatrix));
    cublasGetMatrixAsync(rows: i32, cols: i32, elemSize: i32, A: Device, lda: i32,
        B: HostOut[queued(matrix(rows, cols, elemSize, ldb), stream)], ldb: i32,
        stream: Queue<cudaStream_t>)
        => copy(shape!(GetMatrix));
}
