//! Multi-head attention.

use jcuda_bind::prelude::*;

use crate::arguments::{Data, Ints, OutInts};
use crate::handles::*;
use crate::lengths::{time_steps, windows};
use crate::scalars::{Element, OutElement, element, element_of};

natives! {
    cudnnCreateSeqDataDescriptor(seqDataDesc: Out<cudnnSeqDataDescriptor>);
    #[ends(seqDataDesc)]
    cudnnDestroySeqDataDescriptor(seqDataDesc: SeqData);
    cudnnSetSeqDataDescriptor(seqDataDesc: SeqData, dataType: i32, nbDims: i32,
        dimA: Ints[nbDims.max(0)], axes: Ints[nbDims.max(0)], seqLengthArraySize: usize,
        seqLengthArray: Ints[seqLengthArraySize], paddingFill: Element[element(dataType)]);
    cudnnGetSeqDataDescriptor(seqDataDesc: SeqData, dataType: OptionalOut<i32>,
        nbDims: OptionalOut<i32>, nbDimsRequested: i32, dimA: OutInts[nbDimsRequested.max(0)],
        axes: OutInts[nbDimsRequested.max(0)], seqLengthArraySize: OptionalOut<usize>,
        seqLengthSizeRequested: usize, seqLengthArray: OutInts[seqLengthSizeRequested],
        paddingFill: OutElement[element_of(seqDataDesc)]);

    cudnnCreateAttnDescriptor(attnDesc: Out<cudnnAttnDescriptor>);
    #[ends(attnDesc)]
    cudnnDestroyAttnDescriptor(attnDesc: Attention);
    cudnnSetAttnDescriptor(attnDesc: Attention, attnMode: u32, nHeads: i32, smScaler: f64,
        dataType: i32, computePrec: i32, mathType: i32, attnDropoutDesc: Dropout,
        postDropoutDesc: Dropout, qSize: i32, kSize: i32, vSize: i32, qProjSize: i32,
        kProjSize: i32, vProjSize: i32, oProjSize: i32, qoMaxSeqLength: i32, kvMaxSeqLength: i32,
        maxBatchSize: i32, maxBeamSize: i32);
    cudnnGetAttnDescriptor(attnDesc: Attention, attnMode: OptionalOut<i32>,
        nHeads: OptionalOut<i32>, smScaler: OptionalOut<f64>, dataType: OptionalOut<i32>,
        computePrec: OptionalOut<i32>, mathType: OptionalOut<i32>,
        attnDropoutDesc: OptionalOut<cudnnDropoutDescriptor>,
        postDropoutDesc: OptionalOut<cudnnDropoutDescriptor>, qSize: OptionalOut<i32>,
        kSize: OptionalOut<i32>, vSize: OptionalOut<i32>, qProjSize: OptionalOut<i32>,
        kProjSize: OptionalOut<i32>, vProjSize: OptionalOut<i32>, oProjSize: OptionalOut<i32>,
        qoMaxSeqLength: OptionalOut<i32>, kvMaxSeqLength: OptionalOut<i32>,
        maxBatchSize: OptionalOut<i32>, maxBeamSize: OptionalOut<i32>);
    cudnnGetMultiHeadAttnBuffers(handle: Context, attnDesc: Attention,
        weightSizeInBytes: OptionalOut<usize>, workSpaceSizeInBytes: OptionalOut<usize>,
        reserveSpaceSizeInBytes: Option<Out<usize>>);
    cudnnGetMultiHeadAttnWeights(handle: Context, attnDesc: Attention, wKind: i32,
        weightSizeInBytes: usize, weights: Data, wDesc: Tensor, wAddr: OptionalOut<Pointer>);
    cudnnMultiHeadAttnForward(handle: Context, attnDesc: Attention, currIdx: i32,
        loWinIdx: Ints[loWinIdx.max(windows(qDesc, currIdx))],
        hiWinIdx: Ints[hiWinIdx.max(windows(qDesc, currIdx))], devSeqLengthsQO: Data,
        devSeqLengthsKV: Data, qDesc: SeqData, queries: Data, residuals: Data, kDesc: SeqData,
        keys: Data, vDesc: SeqData, values: Data, oDesc: SeqData, out: Data,
        weightSizeInBytes: usize, weights: Data, workSpaceSizeInBytes: usize, workSpace: Data,
        reserveSpaceSizeInBytes: usize, reserveSpace: Data);
    cudnnMultiHeadAttnBackwardData(handle: Context, attnDesc: Attention,
        loWinIdx: Ints[loWinIdx.max(time_steps(dqDesc))],
        hiWinIdx: Ints[hiWinIdx.max(time_steps(dqDesc))], devSeqLengthsDQDO: Data,
        devSeqLengthsDKDV: Data, doDesc: SeqData, dout: Data, dqDesc: SeqData, dqueries: Data,
        queries: Data, dkDesc: SeqData, dkeys: Data, keys: Data, dvDesc: SeqData, dvalues: Data,
        values: Data, weightSizeInBytes: usize, weights: Data, workSpaceSizeInBytes: usize,
        workSpace: Data, reserveSpaceSizeInBytes: usize, reserveSpace: Data);
    cudnnMultiHeadAttnBackwardWeights(handle: Context, attnDesc: Attention, addGrad: i32,
        qDesc: SeqData, queries: Data, kDesc: SeqData, keys: Data, vDesc: SeqData, values: Data,
        doDesc: SeqData, dout: Data, weightSizeInBytes: usize, weights: Data, dweights: Data,
        workSpaceSizeInBytes: usize, workSpace: Data, reserveSpaceSizeInBytes: usize,
        reserveSpace: Data);
}
