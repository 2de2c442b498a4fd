//! Softmax, pooling, activation, spatial transformers and dropout.

use jcuda_bind::prelude::*;

use crate::arguments::{Data, Ints, OutInts};
use crate::handles::*;
use crate::scalars::{Factor, factor};

natives! {
    cudnnSoftmaxForward(handle: Context, algo: i32, mode: i32, alpha: Factor[factor(xDesc)],
        xDesc: Tensor, x: Data, beta: Factor[factor(xDesc)], yDesc: Tensor, y: Data);
    cudnnSoftmaxBackward(handle: Context, algo: i32, mode: i32, alpha: Factor[factor(yDesc)],
        yDesc: Tensor, y: Data, dyDesc: Tensor, dy: Data, beta: Factor[factor(yDesc)],
        dxDesc: Tensor, dx: Data);

    cudnnCreatePoolingDescriptor(poolingDesc: Out<cudnnPoolingDescriptor>);
    cudnnSetPooling2dDescriptor(poolingDesc: Pooling, mode: i32, maxpoolingNanOpt: i32,
        windowHeight: i32, windowWidth: i32, verticalPadding: i32, horizontalPadding: i32,
        verticalStride: i32, horizontalStride: i32);
    cudnnGetPooling2dDescriptor(poolingDesc: Pooling, mode: OptionalOut<i32>,
        maxpoolingNanOpt: OptionalOut<i32>, windowHeight: OptionalOut<i32>,
        windowWidth: OptionalOut<i32>, verticalPadding: OptionalOut<i32>,
        horizontalPadding: OptionalOut<i32>, verticalStride: OptionalOut<i32>,
        horizontalStride: OptionalOut<i32>);
    cudnnSetPoolingNdDescriptor(poolingDesc: Pooling, mode: i32, maxpoolingNanOpt: i32, nbDims: i32,
        windowDimA: Ints[nbDims.max(0)], paddingA: Ints[nbDims.max(0)],
        strideA: Ints[nbDims.max(0)]);
    cudnnGetPoolingNdDescriptor(poolingDesc: Pooling, nbDimsRequested: i32, mode: OptionalOut<i32>,
        maxpoolingNanOpt: OptionalOut<i32>, nbDims: OptionalOut<i32>,
        windowDimA: OutInts[nbDimsRequested.max(0)], paddingA: OutInts[nbDimsRequested.max(0)],
        strideA: OutInts[nbDimsRequested.max(0)]);
    cudnnGetPoolingNdForwardOutputDim(poolingDesc: Pooling, inputTensorDesc: Tensor, nbDims: i32,
        outputTensorDimA: OutInts[nbDims.max(0)]);
    cudnnGetPooling2dForwardOutputDim(poolingDesc: Pooling, inputTensorDesc: Tensor,
        n: OptionalOut<i32>, c: OptionalOut<i32>, h: OptionalOut<i32>, w: OptionalOut<i32>);
    #[ends(poolingDesc)]
    cudnnDestroyPoolingDescriptor(poolingDesc: Pooling);
    cudnnPoolingForward(handle: Context, poolingDesc: Pooling, alpha: Factor[factor(xDesc)],
        xDesc: Tensor, x: Data, beta: Factor[factor(xDesc)], yDesc: Tensor, y: Data);
    cudnnPoolingBackward(handle: Context, poolingDesc: Pooling, alpha: Factor[factor(yDesc)],
        yDesc: Tensor, y: Data, dyDesc: Tensor, dy: Data, xDesc: Tensor, x: Data,
        beta: Factor[factor(yDesc)], dxDesc: Tensor, dx: Data);

    cudnnCreateActivationDescriptor(activationDesc: Out<cudnnActivationDescriptor>);
    cudnnSetActivationDescriptor(activationDesc: Activation, mode: i32, reluNanOpt: i32, coef: f64);
    cudnnGetActivationDescriptor(activationDesc: Activation, mode: OptionalOut<i32>,
        reluNanOpt: OptionalOut<i32>, coef: OptionalOut<f64>);
    cudnnSetActivationDescriptorSwishBeta(activationDesc: Activation, swish_beta: f64);
    cudnnGetActivationDescriptorSwishBeta(activationDesc: Activation, swish_beta: OptionalOut<f64>);
    #[ends(activationDesc)]
    cudnnDestroyActivationDescriptor(activationDesc: Activation);
    cudnnActivationForward(handle: Context, activationDesc: Activation,
        alpha: Factor[factor(xDesc)], xDesc: Tensor, x: Data, beta: Factor[factor(xDesc)],
        yDesc: Tensor, y: Data);
    cudnnActivationBackward(handle: Context, activationDesc: Activation,
        alpha: Factor[factor(yDesc)], yDesc: Tensor, y: Data, dyDesc: Tensor, dy: Data,
        xDesc: Tensor, x: Data, beta: Factor[factor(yDesc)], dxDesc: Tensor, dx: Data);

    cudnnCreateSpatialTransformerDescriptor(stDesc: Out<cudnnSpatialTransformerDescriptor>);
    cudnnSetSpatialTransformerNdDescriptor(stDesc: SpatialTransformer, samplerType: i32,
        dataType: i32, nbDims: i32, dimA: Ints[nbDims.max(0)]);
    #[ends(stDesc)]
    cudnnDestroySpatialTransformerDescriptor(stDesc: SpatialTransformer);
    cudnnSpatialTfGridGeneratorForward(handle: Context, stDesc: SpatialTransformer, theta: Data,
        grid: Data);
    cudnnSpatialTfSamplerForward(handle: Context, stDesc: SpatialTransformer,
        alpha: Factor[factor(xDesc)], xDesc: Tensor, x: Data, grid: Data,
        beta: Factor[factor(xDesc)], yDesc: Tensor, y: Data);
    cudnnSpatialTfGridGeneratorBackward(handle: Context, stDesc: SpatialTransformer, dgrid: Data,
        dtheta: Data);
    cudnnSpatialTfSamplerBackward(handle: Context, stDesc: SpatialTransformer,
        alpha: Factor[factor(xDesc)], xDesc: Tensor, x: Data, beta: Factor[factor(xDesc)],
        dxDesc: Tensor, dx: Data, alphaDgrid: Factor[factor(xDesc)], dyDesc: Tensor, dy: Data,
        grid: Data, betaDgrid: Factor[factor(xDesc)], dgrid: Data);

    cudnnCreateDropoutDescriptor(dropoutDesc: Out<cudnnDropoutDescriptor>);
    #[ends(dropoutDesc)]
    cudnnDestroyDropoutDescriptor(dropoutDesc: Dropout);
    cudnnDropoutGetStatesSize(handle: Context, sizeInBytes: OptionalOut<usize>);
    cudnnDropoutGetReserveSpaceSize(xdesc: Tensor, sizeInBytes: OptionalOut<usize>);
    cudnnSetDropoutDescriptor(dropoutDesc: Dropout, handle: Context, dropout: f32, states: Data,
        stateSizeInBytes: usize, seed: u64);
    cudnnRestoreDropoutDescriptor(dropoutDesc: Dropout, handle: Context, dropout: f32, states: Data,
        stateSizeInBytes: usize, seed: u64);
    cudnnGetDropoutDescriptor(dropoutDesc: Dropout, handle: Context, dropout: OptionalOut<f32>,
        states: OptionalOut<Pointer>, seed: OptionalOut<i64>);
    cudnnDropoutForward(handle: Context, dropoutDesc: Dropout, xdesc: Tensor, x: Data,
        ydesc: Tensor, y: Data, reserveSpace: Data, reserveSpaceSizeInBytes: usize);
    cudnnDropoutBackward(handle: Context, dropoutDesc: Dropout, dydesc: Tensor, dy: Data,
        dxdesc: Tensor, dx: Data, reserveSpace: Data, reserveSpaceSizeInBytes: usize);
}
