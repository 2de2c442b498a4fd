//! Copies of vectors and matrices between the host and the device.

use jcuda_bind::prelude::*;

use crate::transfer::{matrix, shape, vector};

families! {
    for (W, Int) in PLAIN {
        cublasSetVector{W}(n: Int, elemSize: Int, x: HostIn[vector(n, elemSize, incx)], incx: Int,
            y: Device, incy: Int)
            => copy(shape!(SetVector));
        cublasGetVector{W}(n: Int, elemSize: Int, x: Device, incx: Int,
            y: HostOut[vector(n, elemSize, incy)], incy: Int)
            => copy(shape!(GetVector));
        cublasSetMatrix{W}(rows: Int, cols: Int, elemSize: Int,
            A: HostIn[matrix(rows, cols, elemSize, lda)], lda: Int, B: Device, ldb: Int)
            => copy(shape!(SetMatrix));
        cublasGetMatrix{W}(rows: Int, cols: Int, elemSize: Int, A: Device, lda: Int,
            B: HostOut[matrix(rows, cols, elemSize, ldb)], ldb: Int)
            => copy(shape!(GetMatrix));

        cublasSetVectorAsync{W}(n: Int, elemSize: Int,
            x: HostIn[queued(vector(n, elemSize, incx), stream)], incx: Int, y: Device, incy: Int,
            stream: Queue<cudaStream_t>)
            => copy(shape!(SetVector));
        cublasGetVectorAsync{W}(n: Int, elemSize: Int, x: Device, incx: Int,
            y: HostOut[queued(vector(n, elemSize, incy), stream)], incy: Int,
            stream: Queue<cudaStream_t>)
            => copy(shape!(GetVector));
        cublasSetMatrixAsync{W}(rows: Int, cols: Int, elemSize: Int,
            A: HostIn[queued(matrix(rows, cols, elemSize, lda), stream)], lda: Int,
            B: Device, ldb: Int, stream: Queue<cudaStream_t>)
            => copy(shape!(SetMatrix));
        cublasGetMatrixAsync{W}(rows: Int, cols: Int, elemSize: Int, A: Device, lda: Int,
            B: HostOut[queued(matrix(rows, cols, elemSize, ldb), stream)], ldb: Int,
            stream: Queue<cudaStream_t>)
            => copy(shape!(GetMatrix));
    }
}
