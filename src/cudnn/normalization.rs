//! Local response, batch and general normalization.

use jcuda_bind::prelude::*;

use crate::arguments::Data;
use crate::handles::*;
use crate::scalars::{Factor, factor};

natives! {
    cudnnCreateLRNDescriptor(normDesc: Out<cudnnLRNDescriptor>);
    cudnnSetLRNDescriptor(normDesc: Lrn, lrnN: u32, lrnAlpha: f64, lrnBeta: f64, lrnK: f64);
    cudnnGetLRNDescriptor(normDesc: cudnnLRNDescriptor, lrnN: OptionalOut<i32>,
        lrnAlpha: OptionalOut<f64>, lrnBeta: OptionalOut<f64>, lrnK: OptionalOut<f64>);
    #[ends(lrnDesc)]
    cudnnDestroyLRNDescriptor(lrnDesc: Lrn);
    cudnnLRNCrossChannelForward(handle: Context, normDesc: Lrn, lrnMode: i32,
        alpha: Factor[factor(xDesc)], xDesc: Tensor, x: Data, beta: Factor[factor(xDesc)],
        yDesc: Tensor, y: Data);
    cudnnDivisiveNormalizationForward(handle: Context, normDesc: Lrn, mode: i32,
        alpha: Factor[factor(xDesc)], xDesc: Tensor, x: Data, means: Data, temp: Data, temp2: Data,
        beta: Factor[factor(xDesc)], yDesc: Tensor, y: Data);
    cudnnLRNCrossChannelBackward(handle: Context, normDesc: Lrn, lrnMode: i32,
        alpha: Factor[factor(yDesc)], yDesc: Tensor, y: Data, dyDesc: Tensor, dy: Data,
        xDesc: Tensor, x: Data, beta: Factor[factor(yDesc)], dxDesc: Tensor, dx: Data);
    cudnnDivisiveNormalizationBackward(handle: Context, normDesc: Lrn, mode: i32,
        alpha: Factor[factor(xDesc)], xDesc: Tensor, x: Data, means: Data, dy: Data, temp: Data,
        temp2: Data, beta: Factor[factor(xDesc)], dXdMeansDesc: Tensor, dx: Data, dMeans: Data);

    cudnnDeriveBNTensorDescriptor(derivedBnDesc: cudnnTensorDescriptor,
        xDesc: cudnnTensorDescriptor, mode: i32);
    cudnnBatchNormalizationForwardInference(handle: Context, mode: i32,
        alpha: Factor[factor(xDesc)], beta: Factor[factor(xDesc)], xDesc: Tensor, x: Data,
        yDesc: Tensor, y: Data, bnScaleBiasMeanVarDesc: Tensor, bnScale: Data, bnBias: Data,
        estimatedMean: Data, estimatedVariance: Data, epsilon: f64);
    cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(handle: Context, mode: i32, bnOps: i32,
        xDesc: Tensor, zDesc: Tensor, yDesc: Tensor, bnScaleBiasMeanVarDesc: Tensor,
        activationDesc: Activation, sizeInBytes: OptionalOut<usize>);
    cudnnGetBatchNormalizationBackwardExWorkspaceSize(handle: Context, mode: i32, bnOps: i32,
        xDesc: Tensor, yDesc: Tensor, dyDesc: Tensor, dzDesc: Tensor, dxDesc: Tensor,
        dBnScaleBiasDesc: Tensor, activationDesc: Activation, sizeInBytes: OptionalOut<usize>);
    cudnnGetBatchNormalizationTrainingExReserveSpaceSize(handle: Context, mode: i32, bnOps: i32,
        activationDesc: Activation, xDesc: Tensor, sizeInBytes: OptionalOut<usize>);
    cudnnBatchNormalizationForwardTraining(handle: Context, mode: i32, alpha: Factor[factor(xDesc)],
        beta: Factor[factor(xDesc)], xDesc: Tensor, x: Data, yDesc: Tensor, y: Data,
        bnScaleBiasMeanVarDesc: Tensor, bnScale: Data, bnBias: Data, exponentialAverageFactor: f64,
        resultRunningMean: Data, resultRunningVariance: Data, epsilon: f64, resultSaveMean: Data,
        resultSaveInvVariance: Data);
    cudnnBatchNormalizationForwardTrainingEx(handle: Context, mode: i32, bnOps: i32,
        alpha: Factor[factor(xDesc)], beta: Factor[factor(xDesc)], xDesc: Tensor, xData: Data,
        zDesc: Tensor, zData: Data, yDesc: Tensor, yData: Data, bnScaleBiasMeanVarDesc: Tensor,
        bnScale: Data, bnBias: Data, exponentialAverageFactor: f64, resultRunningMean: Data,
        resultRunningVariance: Data, epsilon: f64, resultSaveMean: Data,
        resultSaveInvVariance: Data, activationDesc: Activation, workspace: Data,
        workSpaceSizeInBytes: usize, reserveSpace: Data, reserveSpaceSizeInBytes: usize);
    cudnnBatchNormalizationBackward(handle: Context, mode: i32,
        alphaDataDiff: Factor[factor(xDesc)], betaDataDiff: Factor[factor(xDesc)],
        alphaParamDiff: Factor[factor(xDesc)], betaParamDiff: Factor[factor(xDesc)], xDesc: Tensor,
        x: Data, dyDesc: Tensor, dy: Data, dxDesc: Tensor, dx: Data, dBnScaleBiasDesc: Tensor,
        bnScale: Data, dBnScaleResult: Data, dBnBiasResult: Data, epsilon: f64, savedMean: Data,
        savedInvVariance: Data);
    cudnnBatchNormalizationBackwardEx(handle: Context, mode: i32, bnOps: i32,
        alphaDataDiff: Factor[factor(xDesc)], betaDataDiff: Factor[factor(xDesc)],
        alphaParamDiff: Factor[factor(xDesc)], betaParamDiff: Factor[factor(xDesc)], xDesc: Tensor,
        xData: Data, yDesc: Tensor, yData: Data, dyDesc: Tensor, dyData: Data, dzDesc: Tensor,
        dzData: Data, dxDesc: Tensor, dxData: Data, dBnScaleBiasDesc: Tensor, bnScaleData: Data,
        bnBiasData: Data, dBnScaleData: Data, dBnBiasData: Data, epsilon: f64, savedMean: Data,
        savedInvVariance: Data, activationDesc: Activation, workSpace: Data,
        workSpaceSizeInBytes: usize, reserveSpace: Data, reserveSpaceSizeInBytes: usize);

    cudnnDeriveNormTensorDescriptor(derivedNormScaleBiasDesc: Tensor,
        derivedNormMeanVarDesc: Tensor, xDesc: Tensor, mode: i32, groupCnt: i32);
    cudnnNormalizationForwardInference(handle: Context, mode: i32, normOps: i32, algo: i32,
        alpha: Factor[factor(xDesc)], beta: Factor[factor(xDesc)], xDesc: Tensor, x: Data,
        normScaleBiasDesc: Tensor, normScale: Data, normBias: Data, normMeanVarDesc: Tensor,
        estimatedMean: Data, estimatedVariance: Data, zDesc: Tensor, z: Data,
        activationDesc: Activation, yDesc: Tensor, y: Data, epsilon: f64, groupCnt: i32);
    cudnnGetNormalizationForwardTrainingWorkspaceSize(handle: Context, mode: i32, normOps: i32,
        algo: i32, xDesc: Tensor, zDesc: Tensor, yDesc: Tensor, normScaleBiasDesc: Tensor,
        activationDesc: Activation, normMeanVarDesc: Tensor, sizeInBytes: OptionalOut<usize>,
        groupCnt: i32);
    cudnnGetNormalizationBackwardWorkspaceSize(handle: Context, mode: i32, normOps: i32, algo: i32,
        xDesc: Tensor, yDesc: Tensor, dyDesc: Tensor, dzDesc: Tensor, dxDesc: Tensor,
        dNormScaleBiasDesc: Tensor, activationDesc: Activation, normMeanVarDesc: Tensor,
        sizeInBytes: OptionalOut<usize>, groupCnt: i32);
    cudnnGetNormalizationTrainingReserveSpaceSize(handle: Context, mode: i32, normOps: i32,
        algo: i32, activationDesc: Activation, xDesc: Tensor, sizeInBytes: OptionalOut<usize>,
        groupCnt: i32);
    cudnnNormalizationForwardTraining(handle: Context, mode: i32, normOps: i32, algo: i32,
        alpha: Factor[factor(xDesc)], beta: Factor[factor(xDesc)], xDesc: Tensor, xData: Data,
        normScaleBiasDesc: Tensor, normScale: Data, normBias: Data, exponentialAverageFactor: f64,
        normMeanVarDesc: Tensor, resultRunningMean: Data, resultRunningVariance: Data, epsilon: f64,
        resultSaveMean: Data, resultSaveInvVariance: Data, activationDesc: Activation,
        zDesc: Tensor, zData: Data, yDesc: Tensor, yData: Data, workspace: Data,
        workSpaceSizeInBytes: usize, reserveSpace: Data, reserveSpaceSizeInBytes: usize,
        groupCnt: i32);
    cudnnNormalizationBackward(handle: Context, mode: i32, normOps: i32, algo: i32,
        alphaDataDiff: Factor[factor(xDesc)], betaDataDiff: Factor[factor(xDesc)],
        alphaParamDiff: Factor[factor(xDesc)], betaParamDiff: Factor[factor(xDesc)], xDesc: Tensor,
        xData: Data, yDesc: Tensor, yData: Data, dyDesc: Tensor, dyData: Data, dzDesc: Tensor,
        dzData: Data, dxDesc: Tensor, dxData: Data, dNormScaleBiasDesc: Tensor, normScaleData: Data,
        normBiasData: Data, dNormScaleData: Data, dNormBiasData: Data, epsilon: f64,
        normMeanVarDesc: Tensor, savedMean: Data, savedInvVariance: Data,
        activationDesc: Activation, workSpace: Data, workSpaceSizeInBytes: usize,
        reserveSpace: Data, reserveSpaceSizeInBytes: usize, groupCnt: i32);
}
