//! Recurrent networks, and the CTC loss.

use jcuda_bind::prelude::*;

use crate::arguments::{Data, Ints, OutInts};
use crate::handles::*;
use crate::lengths::{Labels, batch_size};
use crate::scalars::{Element, OutElement, element, element_of};

natives! {
    cudnnCreateRNNDescriptor(rnnDesc: Out<cudnnRNNDescriptor>);
    #[ends(rnnDesc)]
    cudnnDestroyRNNDescriptor(rnnDesc: Rnn);
    cudnnSetRNNDescriptor_v8(rnnDesc: Rnn, algo: i32, cellMode: i32, biasMode: i32, dirMode: i32,
        inputMode: i32, dataType: i32, mathPrec: i32, mathType: i32, inputSize: i32,
        hiddenSize: i32, projSize: i32, numLayers: i32, dropoutDesc: Dropout, auxFlags: u32);
    cudnnGetRNNDescriptor_v8(rnnDesc: Rnn, algo: OptionalOut<i32>, cellMode: OptionalOut<i32>,
        biasMode: OptionalOut<i32>, dirMode: OptionalOut<i32>, inputMode: OptionalOut<i32>,
        dataType: OptionalOut<i32>, mathPrec: OptionalOut<i32>, mathType: OptionalOut<i32>,
        inputSize: OptionalOut<i32>, hiddenSize: OptionalOut<i32>, projSize: OptionalOut<i32>,
        numLayers: OptionalOut<i32>, dropoutDesc: OptionalOut<cudnnDropoutDescriptor>,
        auxFlags: OptionalOut<i32>);
    cudnnRNNSetClip_v8(rnnDesc: Rnn, clipMode: i32, clipNanOpt: i32, lclip: f64, rclip: f64);
    cudnnRNNSetClip_v9(rnnDesc: Rnn, clipMode: i32, lclip: f64, rclip: f64);
    cudnnRNNGetClip_v8(rnnDesc: Rnn, clipMode: OptionalOut<i32>, clipNanOpt: OptionalOut<i32>,
        lclip: OptionalOut<f64>, rclip: OptionalOut<f64>);
    cudnnRNNGetClip_v9(rnnDesc: Rnn, clipMode: OptionalOut<i32>, lclip: OptionalOut<f64>,
        rclip: OptionalOut<f64>);
    cudnnBuildRNNDynamic(handle: Context, rnnDesc: Rnn, miniBatch: i32);
    cudnnGetRNNTempSpaceSizes(handle: Context, rnnDesc: Rnn, fwdMode: i32, xDesc: RnnData,
        workSpaceSize: OptionalOut<usize>, reserveSpaceSize: OptionalOut<usize>);
    cudnnGetRNNWeightSpaceSize(handle: Context, rnnDesc: Rnn, weightSpaceSize: OptionalOut<usize>);
    cudnnGetRNNWeightParams(handle: Context, rnnDesc: Rnn, pseudoLayer: i32, weightSpaceSize: usize,
        weightSpace: Data, linLayerID: i32, mDesc: Tensor, mAddr: OptionalOut<Pointer>,
        bDesc: Tensor, bAddr: OptionalOut<Pointer>);
    cudnnRNNForward(handle: Context, rnnDesc: Rnn, fwdMode: i32, devSeqLengths: Data,
        xDesc: RnnData, x: Data, yDesc: RnnData, y: Data, hDesc: Tensor, hx: Data, hy: Data,
        cDesc: Tensor, cx: Data, cy: Data, weightSpaceSize: usize, weightSpace: Data,
        workSpaceSize: usize, workSpace: Data, reserveSpaceSize: usize, reserveSpace: Data);
    cudnnRNNBackwardData_v8(handle: Context, rnnDesc: Rnn, devSeqLengths: Data, yDesc: RnnData,
        y: Data, dy: Data, xDesc: RnnData, dx: Data, hDesc: Tensor, hx: Data, dhy: Data, dhx: Data,
        cDesc: Tensor, cx: Data, dcy: Data, dcx: Data, weightSpaceSize: usize, weightSpace: Data,
        workSpaceSize: usize, workSpace: Data, reserveSpaceSize: usize, reserveSpace: Data);
    cudnnRNNBackwardWeights_v8(handle: Context, rnnDesc: Rnn, addGrad: i32, devSeqLengths: Data,
        xDesc: RnnData, x: Data, hDesc: Tensor, hx: Data, yDesc: RnnData, y: Data,
        weightSpaceSize: usize, dweightSpace: Data, workSpaceSize: usize, workSpace: Data,
        reserveSpaceSize: usize, reserveSpace: Data);

    cudnnCreateRNNDataDescriptor(rnnDataDesc: Out<cudnnRNNDataDescriptor>);
    #[ends(rnnDataDesc)]
    cudnnDestroyRNNDataDescriptor(rnnDataDesc: RnnData);
    cudnnSetRNNDataDescriptor(rnnDataDesc: RnnData, dataType: i32, layout: i32, maxSeqLength: i32,
        batchSize: i32, vectorSize: i32, seqLengthArray: Ints[batchSize.max(0)],
        paddingFill: Element[element(dataType)]);
    cudnnGetRNNDataDescriptor(rnnDataDesc: RnnData, dataType: OptionalOut<i32>,
        layout: OptionalOut<i32>, maxSeqLength: OptionalOut<i32>, batchSize: OptionalOut<i32>,
        vectorSize: OptionalOut<i32>, arrayLengthRequested: i32,
        seqLengthArray: OutInts[arrayLengthRequested.max(0)],
        paddingFill: OutElement[element_of(rnnDataDesc)]);

    cudnnCreateCTCLossDescriptor(ctcLossDesc: Out<cudnnCTCLossDescriptor>);
    cudnnSetCTCLossDescriptor(ctcLossDesc: CtcLoss, compType: i32);
    cudnnSetCTCLossDescriptorEx(ctcLossDesc: CtcLoss, compType: i32, normMode: i32, gradMode: i32);
    cudnnSetCTCLossDescriptor_v8(ctcLossDesc: CtcLoss, compType: i32, normMode: i32, gradMode: i32,
        maxLabelLength: i32);
    cudnnSetCTCLossDescriptor_v9(ctcLossDesc: CtcLoss, compType: i32, normMode: i32,
        ctcGradMode: i32, maxLabelLength: i32);
    cudnnGetCTCLossDescriptor(ctcLossDesc: CtcLoss, compType: OptionalOut<i32>);
    cudnnGetCTCLossDescriptorEx(ctcLossDesc: CtcLoss, compType: OptionalOut<i32>,
        normMode: OptionalOut<i32>, gradMode: OptionalOut<i32>);
    cudnnGetCTCLossDescriptor_v8(ctcLossDesc: CtcLoss, compType: OptionalOut<i32>,
        normMode: OptionalOut<i32>, gradMode: OptionalOut<i32>, maxLabelLength: OptionalOut<i32>);
    cudnnGetCTCLossDescriptor_v9(ctcLossDesc: CtcLoss, compType: OptionalOut<i32>,
        normMode: OptionalOut<i32>, ctcGradMode: OptionalOut<i32>,
        maxLabelLength: OptionalOut<i32>);
    #[ends(ctcLossDesc)]
    cudnnDestroyCTCLossDescriptor(ctcLossDesc: CtcLoss);
    cudnnCTCLoss(handle: Context, probsDesc: Tensor, probs: Data, hostLabels: Labels[hostLabels],
        hostLabelLengths: Numbers<i32>[batch_size(probsDesc)],
        hostInputLengths: Numbers<i32>[batch_size(probsDesc)], costs: Data, gradientsDesc: Tensor,
        gradients: Data, algo: i32, ctcLossDesc: CtcLoss, workspace: Data,
        workSpaceSizeInBytes: usize)
        => around(|args, call| args.3.require(&args.4).and_then(|()| call(args)));
    cudnnCTCLoss_v8(handle: Context, algo: i32, ctcLossDesc: CtcLoss, probsDesc: Tensor,
        probs: Data, labels: Data, labelLengths: Data, inputLengths: Data, costs: Data,
        gradientsDesc: Tensor, gradients: Data, workSpaceSizeInBytes: usize, workspace: Data);
    cudnnGetCTCLossWorkspaceSize(handle: cudnnHandle, probsDesc: cudnnTensorDescriptor,
        gradientsDesc: Tensor, labels: Labels[labels],
        labelLengths: Numbers<i32>[batch_size(probsDesc)],
        inputLengths: Numbers<i32>[batch_size(probsDesc)], algo: i32,
        ctcLossDesc: cudnnCTCLossDescriptor, sizeInBytes: Out<usize>)
        => around(|args, call| args.3.require(&args.4).and_then(|()| call(args)));
    cudnnGetCTCLossWorkspaceSize_v8(handle: cudnnHandle, algo: i32,
        ctcLossDesc: cudnnCTCLossDescriptor, probsDesc: cudnnTensorDescriptor,
        gradientsDesc: Tensor, sizeInBytes: Out<usize>);
}
