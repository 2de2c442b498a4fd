//! Tensors and filters, and arithmetic on them.

use jcuda_bind::prelude::*;

use crate::arguments::{Data, Ints, OutInts};
use crate::handles::*;
use crate::scalars::{Factor, factor};

natives! {
    cudnnCreateTensorDescriptor(tensorDesc: Out<cudnnTensorDescriptor>);
    cudnnSetTensor4dDescriptor(tensorDesc: Tensor, format: i32, dataType: i32, n: i32, c: i32,
        h: i32, w: i32);
    cudnnSetTensor4dDescriptorEx(tensorDesc: Tensor, dataType: i32, n: i32, c: i32, h: i32, w: i32,
        nStride: i32, cStride: i32, hStride: i32, wStride: i32);
    cudnnGetTensor4dDescriptor(tensorDesc: Tensor, dataType: OptionalOut<i32>, n: OptionalOut<i32>,
        c: OptionalOut<i32>, h: OptionalOut<i32>, w: OptionalOut<i32>, nStride: OptionalOut<i32>,
        cStride: OptionalOut<i32>, hStride: OptionalOut<i32>, wStride: OptionalOut<i32>);
    cudnnSetTensorNdDescriptor(tensorDesc: Tensor, dataType: i32, nbDims: i32,
        dimA: Ints[nbDims.max(0)], strideA: Ints[nbDims.max(0)]);
    cudnnSetTensorNdDescriptorEx(tensorDesc: Tensor, format: i32, dataType: i32, nbDims: i32,
        dimA: Ints[nbDims.max(0)]);
    cudnnGetTensorNdDescriptor(tensorDesc: Tensor, nbDimsRequested: i32, dataType: OptionalOut<i32>,
        nbDims: OptionalOut<i32>, dimA: OutInts[nbDimsRequested.max(0)],
        strideA: OutInts[nbDimsRequested.max(0)]);
    cudnnGetTensorSizeInBytes(tensorDesc: cudnnTensorDescriptor, size: Out<usize>);
    #[ends(tensorDesc)]
    cudnnDestroyTensorDescriptor(tensorDesc: Tensor);
    cudnnAddTensor(handle: Context, alpha: Factor[factor(cDesc)], aDesc: Tensor, A: Data,
        beta: Factor[factor(cDesc)], cDesc: Tensor, C: Data);
    /// cuDNN 9 reads a float, or a double for a tensor of doubles, whatever its manual says.
    cudnnSetTensor(handle: Context, yDesc: Tensor, y: Data, valuePtr: Factor[factor(yDesc)]);
    cudnnScaleTensor(handle: Context, yDesc: Tensor, y: Data, alpha: Factor[factor(yDesc)]);

    cudnnInitTransformDest(transformDesc: Transform, srcDesc: Tensor, destDesc: Tensor,
        destSizeInBytes: Out<usize>);
    cudnnCreateTensorTransformDescriptor(transformDesc: Out<cudnnTensorTransformDescriptor>);
    cudnnSetTensorTransformDescriptor(transformDesc: Transform, nbDims: i32, destFormat: i32,
        padBeforeA: Ints[nbDims.max(0)], padAfterA: Ints[nbDims.max(0)],
        foldA: Ints[nbDims.max(2) - 2], direction: i32);
    cudnnGetTensorTransformDescriptor(transformDesc: Transform, nbDimsRequested: i32,
        destFormat: OptionalOut<i32>, padBeforeA: OutInts[nbDimsRequested.max(0)],
        padAfterA: OutInts[nbDimsRequested.max(0)], foldA: OutInts[nbDimsRequested.max(2) - 2],
        direction: OptionalOut<i32>);
    #[ends(transformDesc)]
    cudnnDestroyTensorTransformDescriptor(transformDesc: Transform);

    cudnnCreateOpTensorDescriptor(opTensorDesc: Out<cudnnOpTensorDescriptor>);
    cudnnSetOpTensorDescriptor(opTensorDesc: TensorOp, opTensorOp: i32, opTensorCompType: i32,
        opTensorNanOpt: i32);
    cudnnGetOpTensorDescriptor(opTensorDesc: TensorOp, opTensorOp: OptionalOut<i32>,
        opTensorCompType: OptionalOut<i32>, opTensorNanOpt: OptionalOut<i32>);
    #[ends(opTensorDesc)]
    cudnnDestroyOpTensorDescriptor(opTensorDesc: TensorOp);
    cudnnOpTensor(handle: Context, opTensorDesc: TensorOp, alpha1: Factor[factor(cDesc)],
        aDesc: Tensor, A: Data, alpha2: Factor[factor(cDesc)], bDesc: Tensor, B: Data,
        beta: Factor[factor(cDesc)], cDesc: Tensor, C: Data);

    cudnnCreateReduceTensorDescriptor(reduceTensorDesc: Out<cudnnReduceTensorDescriptor>);
    cudnnSetReduceTensorDescriptor(reduceTensorDesc: Reduction, reduceTensorOp: i32,
        reduceTensorCompType: i32, reduceTensorNanOpt: i32, reduceTensorIndices: i32,
        reduceTensorIndicesType: i32);
    cudnnGetReduceTensorDescriptor(reduceTensorDesc: Reduction, reduceTensorOp: OptionalOut<i32>,
        reduceTensorCompType: OptionalOut<i32>, reduceTensorNanOpt: OptionalOut<i32>,
        reduceTensorIndices: OptionalOut<i32>, reduceTensorIndicesType: OptionalOut<i32>);
    #[ends(reduceTensorDesc)]
    cudnnDestroyReduceTensorDescriptor(reduceTensorDesc: Reduction);
    cudnnGetReductionIndicesSize(handle: cudnnHandle, reduceTensorDesc: cudnnReduceTensorDescriptor,
        aDesc: cudnnTensorDescriptor, cDesc: cudnnTensorDescriptor, sizeInBytes: Out<usize>);
    cudnnGetReductionWorkspaceSize(handle: cudnnHandle,
        reduceTensorDesc: cudnnReduceTensorDescriptor, aDesc: cudnnTensorDescriptor,
        cDesc: cudnnTensorDescriptor, sizeInBytes: Out<usize>);
    cudnnReduceTensor(handle: Context, reduceTensorDesc: Reduction, indices: Data,
        indicesSizeInBytes: usize, workspace: Data, workspaceSizeInBytes: usize,
        alpha: Factor[factor(cDesc)], aDesc: Tensor, A: Data, beta: Factor[factor(cDesc)],
        cDesc: Tensor, C: Data);

    cudnnCreateFilterDescriptor(filterDesc: Out<cudnnFilterDescriptor>);
    cudnnSetFilter4dDescriptor(filterDesc: Filter, dataType: i32, format: i32, k: i32, c: i32,
        h: i32, w: i32);
    cudnnGetFilter4dDescriptor(filterDesc: Filter, dataType: OptionalOut<i32>,
        format: OptionalOut<i32>, k: OptionalOut<i32>, c: OptionalOut<i32>, h: OptionalOut<i32>,
        w: OptionalOut<i32>);
    cudnnSetFilterNdDescriptor(filterDesc: Filter, dataType: i32, format: i32, nbDims: i32,
        filterDimA: Ints[nbDims.max(0)]);
    cudnnGetFilterNdDescriptor(filterDesc: Filter, nbDimsRequested: i32, dataType: OptionalOut<i32>,
        format: OptionalOut<i32>, nbDims: OptionalOut<i32>,
        filterDimA: OutInts[nbDimsRequested.max(0)]);
    cudnnGetFilterSizeInBytes(filterDesc: Filter, size: OptionalOut<usize>);
    #[ends(filterDesc)]
    cudnnDestroyFilterDescriptor(filterDesc: Filter);
}
