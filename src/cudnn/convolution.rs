//! Convolutions, and the search for their algorithms.

use jcuda_bind::prelude::*;

use crate::arguments::{Data, Ints, OutInts};
use crate::handles::*;
use crate::ranking::{
    Ranking, cudnnConvolutionBwdDataAlgoPerf, cudnnConvolutionBwdFilterAlgoPerf,
    cudnnConvolutionFwdAlgoPerf,
};
use crate::scalars::{Factor, factor};

natives! {
    cudnnCreateConvolutionDescriptor(convDesc: Out<cudnnConvolutionDescriptor>);
    #[ends(convDesc)]
    cudnnDestroyConvolutionDescriptor(convDesc: Convolution);
    cudnnSetConvolutionMathType(convDesc: Convolution, mathType: i32);
    cudnnGetConvolutionMathType(convDesc: Convolution, mathType: OptionalOut<i32>);
    cudnnSetConvolutionGroupCount(convDesc: Convolution, groupCount: i32);
    cudnnGetConvolutionGroupCount(convDesc: Convolution, groupCount: OptionalOut<i32>);
    cudnnSetConvolutionReorderType(convDesc: Convolution, reorderType: i32);
    cudnnGetConvolutionReorderType(convDesc: Convolution, reorderType: OptionalOut<i32>);
    cudnnSetConvolution2dDescriptor(convDesc: Convolution, pad_h: i32, pad_w: i32, u: i32, v: i32,
        dilation_h: i32, dilation_w: i32, mode: i32, computeType: i32);
    cudnnGetConvolution2dDescriptor(convDesc: Convolution, pad_h: OptionalOut<i32>,
        pad_w: OptionalOut<i32>, u: OptionalOut<i32>, v: OptionalOut<i32>,
        dilation_h: OptionalOut<i32>, dilation_w: OptionalOut<i32>, mode: OptionalOut<i32>,
        computeType: OptionalOut<i32>);
    cudnnSetConvolutionNdDescriptor(convDesc: Convolution, arrayLength: i32,
        padA: Ints[arrayLength.max(0)], filterStrideA: Ints[arrayLength.max(0)],
        dilationA: Ints[arrayLength.max(0)], mode: i32, computeType: i32);
    cudnnGetConvolutionNdDescriptor(convDesc: Convolution, arrayLengthRequested: i32,
        arrayLength: OptionalOut<i32>, padA: OutInts[arrayLengthRequested.max(0)],
        strideA: OutInts[arrayLengthRequested.max(0)],
        dilationA: OutInts[arrayLengthRequested.max(0)], mode: OptionalOut<i32>,
        computeType: OptionalOut<i32>);
    cudnnGetConvolution2dForwardOutputDim(convDesc: Convolution, inputTensorDesc: Tensor,
        filterDesc: Filter, n: OptionalOut<i32>, c: OptionalOut<i32>, h: OptionalOut<i32>,
        w: OptionalOut<i32>);
    cudnnGetConvolutionNdForwardOutputDim(convDesc: Convolution, inputTensorDesc: Tensor,
        filterDesc: Filter, nbDims: i32, tensorOuputDimA: OutInts[nbDims.max(0)]);

    cudnnGetConvolutionForwardAlgorithmMaxCount(handle: cudnnHandle, count: Out<i32>);
    cudnnGetConvolutionForwardAlgorithm_v7(handle: Context, srcDesc: Tensor, filterDesc: Filter,
        convDesc: Convolution, destDesc: Tensor, requestedAlgoCount: i32,
        returnedAlgoCount: OptionalOut<i32>,
        perfResults: Ranking<cudnnConvolutionFwdAlgoPerf>[requestedAlgoCount])
        => around(|args, call| call(args).map(|()| args.7.keep(&mut args.6)));
    cudnnFindConvolutionForwardAlgorithm(handle: Context, xDesc: Tensor, wDesc: Filter,
        convDesc: Convolution, yDesc: Tensor, requestedAlgoCount: i32,
        returnedAlgoCount: OptionalOut<i32>,
        perfResults: Ranking<cudnnConvolutionFwdAlgoPerf>[requestedAlgoCount])
        => around(|args, call| call(args).map(|()| args.7.keep(&mut args.6)));
    cudnnFindConvolutionForwardAlgorithmEx(handle: Context, xDesc: Tensor, x: Data, wDesc: Filter,
        w: Data, convDesc: Convolution, yDesc: Tensor, y: Data, requestedAlgoCount: i32,
        returnedAlgoCount: OptionalOut<i32>,
        perfResults: Ranking<cudnnConvolutionFwdAlgoPerf>[requestedAlgoCount], workSpace: Data,
        workSpaceSizeInBytes: usize)
        => around(|args, call| call(args).map(|()| args.10.keep(&mut args.9)));
    cudnnIm2Col(handle: Context, xDesc: Tensor, x: Data, wDesc: Filter, convDesc: Convolution,
        colBuffer: Data);
    cudnnReorderFilterAndBias(handle: cudnnHandle, filterDesc: cudnnFilterDescriptor,
        reorderType: i32, filterData: Device, reorderedFilterData: Device, reorderBias: i32,
        biasData: Data, reorderedBiasData: Data);
    cudnnGetConvolutionForwardWorkspaceSize(handle: Context, xDesc: Tensor, wDesc: Filter,
        convDesc: Convolution, yDesc: Tensor, algo: i32, sizeInBytes: OptionalOut<usize>);
    cudnnConvolutionForward(handle: Context, alpha: Factor[factor(xDesc)], xDesc: Tensor, x: Data,
        wDesc: Filter, w: Data, convDesc: Convolution, algo: i32, workSpace: Data,
        workSpaceSizeInBytes: usize, beta: Factor[factor(xDesc)], yDesc: Tensor, y: Data);
    cudnnConvolutionBiasActivationForward(handle: Context, alpha1: Factor[factor(xDesc)],
        xDesc: Tensor, x: Data, wDesc: Filter, w: Data, convDesc: Convolution, algo: i32,
        workSpace: Data, workSpaceSizeInBytes: usize, alpha2: Factor[factor(xDesc)], zDesc: Tensor,
        z: Data, biasDesc: Tensor, bias: Data, activationDesc: Activation, yDesc: Tensor, y: Data);
    cudnnConvolutionBackwardBias(handle: Context, alpha: Factor[factor(dyDesc)], dyDesc: Tensor,
        dy: Data, beta: Factor[factor(dyDesc)], dbDesc: Tensor, db: Data);

    cudnnGetConvolutionBackwardDataAlgorithmMaxCount(handle: cudnnHandle, count: Out<i32>);
    cudnnFindConvolutionBackwardDataAlgorithm(handle: Context, wDesc: Filter, dyDesc: Tensor,
        convDesc: Convolution, dxDesc: Tensor, requestedAlgoCount: i32,
        returnedAlgoCount: OptionalOut<i32>,
        perfResults: Ranking<cudnnConvolutionBwdDataAlgoPerf>[requestedAlgoCount])
        => around(|args, call| call(args).map(|()| args.7.keep(&mut args.6)));
    cudnnFindConvolutionBackwardDataAlgorithmEx(handle: Context, wDesc: Filter, w: Data,
        dyDesc: Tensor, dy: Data, convDesc: Convolution, dxDesc: Tensor, dx: Data,
        requestedAlgoCount: i32, returnedAlgoCount: OptionalOut<i32>,
        perfResults: Ranking<cudnnConvolutionBwdDataAlgoPerf>[requestedAlgoCount], workSpace: Data,
        workSpaceSizeInBytes: usize)
        => around(|args, call| call(args).map(|()| args.10.keep(&mut args.9)));
    cudnnGetConvolutionBackwardDataAlgorithm_v7(handle: Context, filterDesc: Filter,
        diffDesc: Tensor, convDesc: Convolution, gradDesc: Tensor, requestedAlgoCount: i32,
        returnedAlgoCount: OptionalOut<i32>,
        perfResults: Ranking<cudnnConvolutionBwdDataAlgoPerf>[requestedAlgoCount])
        => around(|args, call| call(args).map(|()| args.7.keep(&mut args.6)));
    cudnnGetConvolutionBackwardDataWorkspaceSize(handle: Context, wDesc: Filter, dyDesc: Tensor,
        convDesc: Convolution, dxDesc: Tensor, algo: i32, sizeInBytes: OptionalOut<usize>);
    cudnnConvolutionBackwardData(handle: Context, alpha: Factor[factor(dyDesc)], wDesc: Filter,
        w: Data, dyDesc: Tensor, dy: Data, convDesc: Convolution, algo: i32, workSpace: Data,
        workSpaceSizeInBytes: usize, beta: Factor[factor(dyDesc)], dxDesc: Tensor, dx: Data);
    cudnnGetFoldedConvBackwardDataDescriptors(handle: cudnnHandle,
        filterDesc: cudnnFilterDescriptor, diffDesc: cudnnTensorDescriptor,
        convDesc: cudnnConvolutionDescriptor, gradDesc: cudnnTensorDescriptor, transformFormat: i32,
        foldedFilterDesc: cudnnFilterDescriptor, paddedDiffDesc: cudnnTensorDescriptor,
        foldedConvDesc: cudnnConvolutionDescriptor, foldedGradDesc: cudnnTensorDescriptor,
        filterFoldTransDesc: cudnnTensorTransformDescriptor,
        diffPadTransDesc: cudnnTensorTransformDescriptor,
        gradFoldTransDesc: cudnnTensorTransformDescriptor,
        gradUnfoldTransDesc: cudnnTensorTransformDescriptor);

    cudnnGetConvolutionBackwardFilterAlgorithmMaxCount(handle: cudnnHandle, count: Out<i32>);
    cudnnFindConvolutionBackwardFilterAlgorithm(handle: Context, xDesc: Tensor, dyDesc: Tensor,
        convDesc: Convolution, dwDesc: Filter, requestedAlgoCount: i32,
        returnedAlgoCount: OptionalOut<i32>,
        perfResults: Ranking<cudnnConvolutionBwdFilterAlgoPerf>[requestedAlgoCount])
        => around(|args, call| call(args).map(|()| args.7.keep(&mut args.6)));
    cudnnFindConvolutionBackwardFilterAlgorithmEx(handle: Context, xDesc: Tensor, x: Data,
        dyDesc: Tensor, y: Data, convDesc: Convolution, dwDesc: Filter, dw: Data,
        requestedAlgoCount: i32, returnedAlgoCount: OptionalOut<i32>,
        perfResults: Ranking<cudnnConvolutionBwdFilterAlgoPerf>[requestedAlgoCount],
        workSpace: Data, workSpaceSizeInBytes: usize)
        => around(|args, call| call(args).map(|()| args.10.keep(&mut args.9)));
    cudnnGetConvolutionBackwardFilterAlgorithm_v7(handle: Context, srcDesc: Tensor,
        diffDesc: Tensor, convDesc: Convolution, gradDesc: Filter, requestedAlgoCount: i32,
        returnedAlgoCount: OptionalOut<i32>,
        perfResults: Ranking<cudnnConvolutionBwdFilterAlgoPerf>[requestedAlgoCount])
        => around(|args, call| call(args).map(|()| args.7.keep(&mut args.6)));
    cudnnGetConvolutionBackwardFilterWorkspaceSize(handle: Context, xDesc: Tensor, dyDesc: Tensor,
        convDesc: Convolution, gradDesc: Filter, algo: i32, sizeInBytes: OptionalOut<usize>);
    cudnnConvolutionBackwardFilter(handle: Context, alpha: Factor[factor(xDesc)], xDesc: Tensor,
        x: Data, dyDesc: Tensor, dy: Data, convDesc: Convolution, algo: i32, workSpace: Data,
        workSpaceSizeInBytes: usize, beta: Factor[factor(xDesc)], dwDesc: Filter, dw: Data);
}
