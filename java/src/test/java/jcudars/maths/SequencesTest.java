package jcudars.maths;

import static jcuda.jcudnn.JCudnn.cudnnBuildRNNDynamic;
import static jcuda.jcudnn.JCudnn.cudnnCTCLoss;
import static jcuda.jcudnn.JCudnn.cudnnCreateAttnDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateCTCLossDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateDropoutDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateRNNDataDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateRNNDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateSeqDataDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroyAttnDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroyCTCLossDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroyRNNDataDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroyRNNDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroySeqDataDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnGetCTCLossWorkspaceSize;
import static jcuda.jcudnn.JCudnn.cudnnGetMultiHeadAttnBuffers;
import static jcuda.jcudnn.JCudnn.cudnnGetRNNDataDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnGetRNNDescriptor_v8;
import static jcuda.jcudnn.JCudnn.cudnnGetRNNTempSpaceSizes;
import static jcuda.jcudnn.JCudnn.cudnnGetRNNWeightParams;
import static jcuda.jcudnn.JCudnn.cudnnGetRNNWeightSpaceSize;
import static jcuda.jcudnn.JCudnn.cudnnGetSeqDataDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnMultiHeadAttnForward;
import static jcuda.jcudnn.JCudnn.cudnnRNNBackwardData_v8;
import static jcuda.jcudnn.JCudnn.cudnnRNNBackwardWeights_v8;
import static jcuda.jcudnn.JCudnn.cudnnRNNForward;
import static jcuda.jcudnn.JCudnn.cudnnSetAttnDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetCTCLossDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetDropoutDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetRNNDataDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetRNNDescriptor_v8;
import static jcuda.jcudnn.JCudnn.cudnnSetSeqDataDescriptor;
import static jcuda.jcudnn.cudnnDirectionMode.CUDNN_UNIDIRECTIONAL;
import static jcuda.jcudnn.cudnnForwardMode.CUDNN_FWD_MODE_TRAINING;
import static jcuda.jcudnn.cudnnMathType.CUDNN_DEFAULT_MATH;
import static jcuda.jcudnn.cudnnMathType.CUDNN_FMA_MATH;
import static jcuda.jcudnn.cudnnRNNAlgo.CUDNN_RNN_ALGO_STANDARD;
import static jcuda.jcudnn.cudnnRNNBiasMode.CUDNN_RNN_NO_BIAS;
import static jcuda.jcudnn.cudnnRNNDataLayout.CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED;
import static jcuda.jcudnn.cudnnRNNInputMode.CUDNN_LINEAR_INPUT;
import static jcuda.jcudnn.cudnnRNNMode.CUDNN_RNN_TANH;
import static jcuda.jcudnn.cudnnStatus.CUDNN_STATUS_BAD_PARAM;
import static jcuda.jcudnn.cudnnStatus.CUDNN_STATUS_NOT_SUPPORTED;
import static jcuda.jcudnn.cudnnStatus.CUDNN_STATUS_SUCCESS;
import static jcuda.jcudnn.cudnnWgradMode.CUDNN_WGRAD_MODE_ADD;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import jcuda.Pointer;
import jcuda.jcudnn.cudnnAttnDescriptor;
import jcuda.jcudnn.cudnnCTCLossDescriptor;
import jcuda.jcudnn.cudnnDropoutDescriptor;
import jcuda.jcudnn.cudnnRNNDataDescriptor;
import jcuda.jcudnn.cudnnRNNDescriptor;
import jcuda.jcudnn.cudnnSeqDataDescriptor;
import jcuda.jcudnn.cudnnTensorDescriptor;

/** cuDNN on sequences: a recurrent network, attention and the CTC loss, against plain Java. */
@SuppressWarnings("deprecation") // cuDNN 9 deprecates most of what programs call.
class SequencesTest extends Network {
  private static final int STEPS = 3;
  private static final int WIDTH = 4;

  /** One layer of tanh cells without biases. The weights are for the input, and then the state. */
  private static Matrix recur(Matrix inputs, Matrix weights) {
    Matrix states = new Matrix(STEPS * WIDTH, 1);
    for (int i = 0; i < states.size(); i++) {
      int start = i / WIDTH * WIDTH;
      int row = i % WIDTH * WIDTH;
      double fromInput = sum(WIDTH, j -> weights.re[row + j] * inputs.re[start + j]);
      double fromState =
          start == 0
              ? 0
              : sum(WIDTH, j -> weights.re[WIDTH * WIDTH + row + j] * states.re[start - WIDTH + j]);
      states.re[i] = Math.tanh(fromInput + fromState);
    }
    return states;
  }

  @OnGpu
  void aRecurrentNetworkRunsForwardAndBackward() {
    inBothPrecisions(
        () -> {
          cudnnRNNDescriptor net = network(CUDNN_RNN_ALGO_STANDARD);
          cudnnRNNDataDescriptor data = sequence();
          ok(cudnnGetRNNWeightSpaceSize(handle, net, bytes));
          long size = bytes[0];
          Matrix weights = p.random(2 * WIDTH * WIDTH, 1);
          Pointer space = p.upload(weights);
          Pointer second = space.withByteOffset(1);
          ok(
              cudnnGetRNNWeightParams(
                  handle,
                  net,
                  0,
                  size,
                  space,
                  1,
                  tensor(1, 1, 1),
                  second,
                  tensor(1, 1, 1),
                  new Pointer()));
          assertNear(weights.block(WIDTH * WIDTH, 0, WIDTH * WIDTH, 1), second);

          long[] reserved = {-1};
          int mode = CUDNN_FWD_MODE_TRAINING;
          ok(cudnnGetRNNTempSpaceSizes(handle, net, mode, data, bytes, reserved));
          Pointer reserve = OnDevice.allocate(reserved[0]);
          Pointer lengths = OnDevice.upload(STEPS);
          cudnnTensorDescriptor state = tensor(1, 1, WIDTH);
          Matrix inputs = x.block(0, 0, STEPS * WIDTH, 1);
          Matrix above = p.random(STEPS * WIDTH, 1);
          Pointer y =
              assertFills(
                  recur(inputs, weights),
                  out ->
                      cudnnRNNForward(
                          handle,
                          net,
                          mode,
                          lengths,
                          data,
                          dx,
                          data,
                          out,
                          state,
                          null,
                          null,
                          state,
                          null,
                          null,
                          size,
                          space,
                          bytes[0],
                          workspace,
                          reserved[0],
                          reserve));
          assertFills(
              gradient(at -> recur(at, weights), inputs, above),
              out ->
                  cudnnRNNBackwardData_v8(
                      handle,
                      net,
                      lengths,
                      data,
                      y,
                      p.upload(above),
                      data,
                      out,
                      state,
                      null,
                      null,
                      null,
                      state,
                      null,
                      null,
                      null,
                      size,
                      space,
                      bytes[0],
                      workspace,
                      reserved[0],
                      reserve));
          assertFills(
              gradient(at -> recur(inputs, at), weights, above),
              out ->
                  cudnnRNNBackwardWeights_v8(
                      handle,
                      net,
                      CUDNN_WGRAD_MODE_ADD,
                      lengths,
                      data,
                      dx,
                      state,
                      null,
                      data,
                      y,
                      size,
                      out,
                      bytes[0],
                      workspace,
                      reserved[0],
                      reserve));
          ok(cudnnDestroyRNNDataDescriptor(data));
          ok(cudnnDestroyRNNDescriptor(net));
        });
  }

  /** Only some GPUs have a persistent kernel, so the network is a standard one. */
  @OnGpu
  void buildingANetworkSucceedsOrIsDeclined() {
    run(
        Precision.S,
        () -> {
          int status = cudnnBuildRNNDynamic(handle, network(CUDNN_RNN_ALGO_STANDARD), 1);
          assertTrue(status == CUDNN_STATUS_SUCCESS || status == CUDNN_STATUS_NOT_SUPPORTED);
          assertEquals(CUDNN_STATUS_BAD_PARAM / 1000, cudnnBuildRNNDynamic(handle, null, 1) / 1000);
        });
  }

  private cudnnRNNDescriptor network(int algorithm) {
    cudnnDropoutDescriptor dropout = new cudnnDropoutDescriptor();
    ok(cudnnCreateDropoutDescriptor(dropout));
    ok(cudnnSetDropoutDescriptor(dropout, handle, 0, null, 0, 0));
    cudnnRNNDescriptor net = new cudnnRNNDescriptor();
    ok(cudnnCreateRNNDescriptor(net));
    int math = p == Precision.S ? CUDNN_FMA_MATH : CUDNN_DEFAULT_MATH;
    ok(
        cudnnSetRNNDescriptor_v8(
            net,
            algorithm,
            CUDNN_RNN_TANH,
            CUDNN_RNN_NO_BIAS,
            CUDNN_UNIDIRECTIONAL,
            CUDNN_LINEAR_INPUT,
            type,
            type,
            math,
            WIDTH,
            WIDTH,
            WIDTH,
            1,
            dropout,
            0));
    cudnnDropoutDescriptor read = new cudnnDropoutDescriptor();
    int[] hidden = {-1};
    ok(
        cudnnGetRNNDescriptor_v8(
            net, null, null, null, null, null, null, null, null, null, hidden, null, null, read,
            null));
    assertEquals(List.of(WIDTH, dropout), List.of(hidden[0], read));
    return net;
  }

  private cudnnRNNDataDescriptor sequence() {
    cudnnRNNDataDescriptor data = new cudnnRNNDataDescriptor();
    ok(cudnnCreateRNNDataDescriptor(data));
    int layout = CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED;
    ok(cudnnSetRNNDataDescriptor(data, type, layout, STEPS, 1, WIDTH, new int[] {STEPS}, one));
    int[] lengths = {-1};
    Pointer padding = p.onHost(new Matrix(1, 1));
    ok(cudnnGetRNNDataDescriptor(data, null, null, null, null, null, 1, lengths, padding));
    assertEquals(STEPS, lengths[0]);
    assertNear(Matrix.vector(1), padding);
    return data;
  }

  /** One head, with no projections. */
  @OnGpu
  void attentionWeighsTheValues() {
    run(
        Precision.D,
        () -> {
          cudnnAttnDescriptor attention = new cudnnAttnDescriptor();
          ok(cudnnCreateAttnDescriptor(attention));
          ok(
              cudnnSetAttnDescriptor(
                  attention,
                  0,
                  1,
                  1,
                  type,
                  type,
                  CUDNN_DEFAULT_MATH,
                  null,
                  null,
                  WIDTH,
                  WIDTH,
                  WIDTH,
                  0,
                  0,
                  0,
                  0,
                  STEPS,
                  STEPS,
                  1,
                  1));
          cudnnSeqDataDescriptor data = new cudnnSeqDataDescriptor();
          ok(cudnnCreateSeqDataDescriptor(data));
          ok(
              cudnnSetSeqDataDescriptor(
                  data,
                  type,
                  4,
                  new int[] {STEPS, 1, 1, WIDTH},
                  new int[] {0, 1, 2, 3},
                  1,
                  new int[] {STEPS},
                  null));
          int[] sizes = new int[4];
          int[] axes = new int[4];
          int[] steps = {0};
          long[] count = {0};
          ok(
              cudnnGetSeqDataDescriptor(
                  data, null, new int[1], 4, sizes, axes, count, 1, steps, null));
          assertEquals(
              List.of(STEPS, WIDTH, 3, STEPS, 1),
              List.of(sizes[0], sizes[3], axes[3], steps[0], (int) count[0]));
          long[] weights = {-1};
          ok(cudnnGetMultiHeadAttnBuffers(handle, attention, weights, bytes, null));
          Matrix vectors = x.reshaped(WIDTH, STEPS);
          Matrix scores = vectors.transposed().times(vectors);
          Matrix shares =
              Matrix.real(
                  STEPS,
                  STEPS,
                  i ->
                      Math.exp(scores.re[i])
                          / sum(STEPS, j -> Math.exp(scores.re[i / STEPS * STEPS + j])));
          Pointer lengths = OnDevice.upload(STEPS);
          int[] ends = {STEPS, STEPS, STEPS};
          assertFills(
              vectors.times(shares),
              out ->
                  cudnnMultiHeadAttnForward(
                      handle,
                      attention,
                      -1,
                      new int[STEPS],
                      ends,
                      lengths,
                      lengths,
                      data,
                      dx,
                      null,
                      data,
                      dx,
                      data,
                      dx,
                      data,
                      out,
                      weights[0],
                      null,
                      bytes[0],
                      workspace,
                      0,
                      null));
          ok(cudnnDestroySeqDataDescriptor(data));
          ok(cudnnDestroyAttnDescriptor(attention));
        });
  }

  /** With two equally likely symbols in each of two steps, three of four paths spell the label. */
  @OnGpu
  void theCtcLossTakesItsLabelsFromJava() {
    run(
        Precision.S,
        () -> {
          cudnnCTCLossDescriptor loss = new cudnnCTCLossDescriptor();
          ok(cudnnCreateCTCLossDescriptor(loss));
          ok(cudnnSetCTCLossDescriptor(loss, type));
          cudnnTensorDescriptor steps = tensor(2, 1, 2);
          int[] label = {1};
          int[] length = {2};
          ok(
              cudnnGetCTCLossWorkspaceSize(
                  handle, steps, steps, label, label, length, 0, loss, bytes));
          Pointer halves = p.upload(each(4, i -> 0.5));
          assertFills(
              Matrix.vector(-Math.log(0.75)),
              cost ->
                  cudnnCTCLoss(
                      handle,
                      steps,
                      halves,
                      label,
                      label,
                      length,
                      cost,
                      steps,
                      p.zeroes(4),
                      0,
                      loss,
                      workspace,
                      bytes[0]));
          ok(cudnnDestroyCTCLossDescriptor(loss));
        });
  }
}
