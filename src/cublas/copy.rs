//! Copies of vectors and matrices between the host and the device.

use jcuda_bind::prelude::*;

use crate::transfer::{matrix, vector};

families! {
    for (W, Int) in PLAIN {
        cublasSetVector{W}(n: Int, elemSize: Int, x: HostIn[vector(n, elemSize, incx)], incx: Int,
            y: Device, incy: Int);
        cublasGetVector{W}(n: Int, elemSize: Int, x: Device, incx: Int,
            y: HostOut[vector(n, elemSize, incy)], incy: Int);
        cublasSetMatrix{W}(rows: Int, cols: Int, elemSize: Int,
            A: HostIn[matrix(rows, cols, elemSize, lda)], lda: Int, B: Device, ldb: Int);
        cublasGetMatrix{W}(rows: Int, cols: Int, elemSize: Int, A: Device, lda: Int,
            B: HostOut[matrix(rows, cols, elemSize, ldb)], ldb: Int);

        cublasSetVectorAsync{W}(n: Int, elemSize: Int,
            x: HostIn[queued(vector(n, elemSize, incx), stream)], incx: Int, y: Device, incy: Int,
            stream: Queue<cudaStream_t>);
        cublasGetVectorAsync{W}(n: Int, elemSize: Int, x: Device, incx: Int,
            y: HostOut[queued(vector(n, elemSize, incy), stream)], incy: Int,
            stream: Queue<cudaStream_t>);
        cublasSetMatrixAsync{W}(rows: Int, cols: Int, elemSize: Int,
            A: HostIn[queued(matrix(rows, cols, elemSize, lda), stream)], lda: Int,
            B: Device, ldb: Int, stream: Queue<cudaStream_t>);
        cublasGetMatrixAsync{W}(rows: Int, cols: Int, elemSize: Int, A: Device, lda: Int,
            B: HostOut[queued(matrix(rows, cols, elemSize, ldb), stream)], ldb: Int,
            stream: Queue<cudaStream_t>);
    }
}
