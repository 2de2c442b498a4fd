package jcudars.maths;

import static jcuda.jcudnn.JCudnn.cudnnConvolutionBackwardBias;
import static jcuda.jcudnn.JCudnn.cudnnConvolutionBackwardData;
import static jcuda.jcudnn.JCudnn.cudnnConvolutionBackwardFilter;
import static jcuda.jcudnn.JCudnn.cudnnConvolutionBiasActivationForward;
import static jcuda.jcudnn.JCudnn.cudnnConvolutionForward;
import static jcuda.jcudnn.JCudnn.cudnnCreateConvolutionDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateFilterDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroyConvolutionDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroyFilterDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnFindConvolutionBackwardDataAlgorithm;
import static jcuda.jcudnn.JCudnn.cudnnFindConvolutionBackwardFilterAlgorithm;
import static jcuda.jcudnn.JCudnn.cudnnFindConvolutionForwardAlgorithm;
import static jcuda.jcudnn.JCudnn.cudnnFindConvolutionForwardAlgorithmEx;
import static jcuda.jcudnn.JCudnn.cudnnGetConvolutionBackwardDataAlgorithm_v7;
import static jcuda.jcudnn.JCudnn.cudnnGetConvolutionBackwardDataWorkspaceSize;
import static jcuda.jcudnn.JCudnn.cudnnGetConvolutionBackwardFilterAlgorithm_v7;
import static jcuda.jcudnn.JCudnn.cudnnGetConvolutionBackwardFilterWorkspaceSize;
import static jcuda.jcudnn.JCudnn.cudnnGetConvolutionForwardAlgorithm_v7;
import static jcuda.jcudnn.JCudnn.cudnnGetConvolutionForwardWorkspaceSize;
import static jcuda.jcudnn.JCudnn.cudnnGetConvolutionNdForwardOutputDim;
import static jcuda.jcudnn.JCudnn.cudnnGetFilterNdDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetConvolution2dDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetConvolutionGroupCount;
import static jcuda.jcudnn.JCudnn.cudnnSetConvolutionMathType;
import static jcuda.jcudnn.JCudnn.cudnnSetConvolutionNdDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetFilter4dDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetFilterNdDescriptor;
import static jcuda.jcudnn.cudnnActivationMode.CUDNN_ACTIVATION_RELU;
import static jcuda.jcudnn.cudnnConvolutionFwdAlgo.CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM;
import static jcuda.jcudnn.cudnnConvolutionMode.CUDNN_CROSS_CORRELATION;
import static jcuda.jcudnn.cudnnMathType.CUDNN_FMA_MATH;
import static jcuda.jcudnn.cudnnTensorFormat.CUDNN_TENSOR_NCHW;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.IntSupplier;
import jcuda.Pointer;
import jcuda.jcudnn.cudnnActivationDescriptor;
import jcuda.jcudnn.cudnnConvolutionBwdDataAlgoPerf;
import jcuda.jcudnn.cudnnConvolutionBwdFilterAlgoPerf;
import jcuda.jcudnn.cudnnConvolutionDescriptor;
import jcuda.jcudnn.cudnnConvolutionFwdAlgoPerf;
import jcuda.jcudnn.cudnnFilterDescriptor;
import jcuda.jcudnn.cudnnTensorDescriptor;

/** Two filters of 3 by 3 over padded images, forward and backward, with each algorithm search. */
@SuppressWarnings("deprecation") // cuDNN 9 deprecates most of what programs call.
class ConvolutionTest extends Network {
  private static final int FILTERS = 2;
  private static final int OUTPUTS = BATCH * FILTERS * AREA;
  private static final int ASKED = 4;

  private final int[] found = {-1};
  private cudnnFilterDescriptor filter;
  private cudnnConvolutionDescriptor convolution;
  private cudnnTensorDescriptor result;
  private Matrix w;
  private Matrix above;

  private static Matrix correlate(Matrix x, Matrix w) {
    return each(
        OUTPUTS,
        out ->
            sum(
                CHANNELS * 9,
                tap -> {
                  int row = out % AREA / SIDE + tap % 9 / 3 - 1;
                  int column = out % SIDE + tap % 3 - 1;
                  int plane = out / AREA / FILTERS * CHANNELS + tap / 9;
                  boolean inside = row >= 0 && row < SIDE && column >= 0 && column < SIDE;
                  double weight = w.re[out / AREA % FILTERS * CHANNELS * 9 + tap];
                  return inside ? weight * x.re[plane * AREA + row * SIDE + column] : 0;
                }));
  }

  private void describe() {
    filter = new cudnnFilterDescriptor();
    convolution = new cudnnConvolutionDescriptor();
    ok(cudnnCreateFilterDescriptor(filter));
    ok(cudnnCreateConvolutionDescriptor(convolution));
    int[] ones = {1, 1};
    int[] shape = {FILTERS, CHANNELS, 3, 3};
    if (p == Precision.S) {
      ok(cudnnSetFilter4dDescriptor(filter, type, CUDNN_TENSOR_NCHW, FILTERS, CHANNELS, 3, 3));
      ok(
          cudnnSetConvolution2dDescriptor(
              convolution, 1, 1, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION, type));
    } else {
      ok(cudnnSetFilterNdDescriptor(filter, type, CUDNN_TENSOR_NCHW, 4, shape));
      ok(
          cudnnSetConvolutionNdDescriptor(
              convolution, 2, ones, ones, ones, CUDNN_CROSS_CORRELATION, type));
    }
    ok(cudnnSetConvolutionGroupCount(convolution, 1));
    ok(cudnnSetConvolutionMathType(convolution, CUDNN_FMA_MATH));
    int[] sizes = new int[4];
    ok(cudnnGetFilterNdDescriptor(filter, 4, new int[1], new int[1], found, sizes));
    assertArrayEquals(shape, sizes);
    ok(cudnnGetConvolutionNdForwardOutputDim(convolution, image, filter, 4, sizes));
    assertArrayEquals(new int[] {BATCH, FILTERS, SIDE, SIDE}, sizes);
    result = tensor(sizes);
    w = p.random(FILTERS * CHANNELS * 9, 1);
    above = p.random(OUTPUTS, 1);
  }

  private void withDescriptors(Runnable test) {
    inBothPrecisions(
        () -> {
          describe();
          test.run();
          ok(cudnnDestroyConvolutionDescriptor(convolution));
          ok(cudnnDestroyFilterDescriptor(filter));
        });
  }

  @OnGpu
  void forward() {
    withDescriptors(
        () -> {
          Pointer weights = p.upload(w);
          Matrix expected = correlate(x, w);
          cudnnConvolutionFwdAlgoPerf[] ranks = new cudnnConvolutionFwdAlgoPerf[ASKED];
          for (IntSupplier search :
              List.<IntSupplier>of(
                  () ->
                      cudnnGetConvolutionForwardAlgorithm_v7(
                          handle, image, filter, convolution, result, ASKED, found, ranks),
                  () ->
                      cudnnFindConvolutionForwardAlgorithm(
                          handle, image, filter, convolution, result, ASKED, found, ranks),
                  () ->
                      cudnnFindConvolutionForwardAlgorithmEx(
                          handle,
                          image,
                          dx,
                          filter,
                          weights,
                          convolution,
                          result,
                          p.zeroes(OUTPUTS),
                          ASKED,
                          found,
                          ranks,
                          workspace,
                          ROOM))) {
            ok(search.getAsInt());
            assertRanked(ranks[0].status, ranks[0].mathType);
            int best = ranks[0].algo;
            ok(
                cudnnGetConvolutionForwardWorkspaceSize(
                    handle, image, filter, convolution, result, best, bytes));
            assertFills(
                expected,
                y ->
                    cudnnConvolutionForward(
                        handle,
                        one,
                        image,
                        dx,
                        filter,
                        weights,
                        convolution,
                        best,
                        workspace,
                        bytes[0],
                        zero,
                        result,
                        y));
          }
          Matrix bias = p.random(FILTERS, 1);
          Matrix rectified =
              each(OUTPUTS, i -> Math.max(0, expected.re[i] + bias.re[i / AREA % FILTERS]));
          int algorithm = CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM;
          cudnnActivationDescriptor relu = activation(CUDNN_ACTIVATION_RELU);
          assertFills(
              rectified,
              y ->
                  cudnnConvolutionBiasActivationForward(
                      handle,
                      one,
                      image,
                      dx,
                      filter,
                      weights,
                      convolution,
                      algorithm,
                      workspace,
                      ROOM,
                      zero,
                      result,
                      y,
                      tensor(1, FILTERS, 1, 1),
                      p.upload(bias),
                      relu,
                      result,
                      y));
        });
  }

  @OnGpu
  void backwardToTheData() {
    withDescriptors(
        () -> {
          Matrix expected = gradient(at -> correlate(at, w), x, above);
          cudnnConvolutionBwdDataAlgoPerf[] ranks = new cudnnConvolutionBwdDataAlgoPerf[ASKED];
          for (IntSupplier search :
              List.<IntSupplier>of(
                  () ->
                      cudnnGetConvolutionBackwardDataAlgorithm_v7(
                          handle, filter, result, convolution, image, ASKED, found, ranks),
                  () ->
                      cudnnFindConvolutionBackwardDataAlgorithm(
                          handle, filter, result, convolution, image, ASKED, found, ranks))) {
            ok(search.getAsInt());
            assertRanked(ranks[0].status, ranks[0].mathType);
            int best = ranks[0].algo;
            ok(
                cudnnGetConvolutionBackwardDataWorkspaceSize(
                    handle, filter, result, convolution, image, best, bytes));
            assertFills(
                expected,
                out ->
                    cudnnConvolutionBackwardData(
                        handle,
                        one,
                        filter,
                        p.upload(w),
                        result,
                        p.upload(above),
                        convolution,
                        best,
                        workspace,
                        bytes[0],
                        zero,
                        image,
                        out));
          }
        });
  }

  @OnGpu
  void backwardToTheFilterAndTheBias() {
    withDescriptors(
        () -> {
          Matrix expected = gradient(at -> correlate(x, at), w, above);
          cudnnConvolutionBwdFilterAlgoPerf[] ranks = new cudnnConvolutionBwdFilterAlgoPerf[ASKED];
          for (IntSupplier search :
              List.<IntSupplier>of(
                  () ->
                      cudnnGetConvolutionBackwardFilterAlgorithm_v7(
                          handle, image, result, convolution, filter, ASKED, found, ranks),
                  () ->
                      cudnnFindConvolutionBackwardFilterAlgorithm(
                          handle, image, result, convolution, filter, ASKED, found, ranks))) {
            ok(search.getAsInt());
            assertRanked(ranks[0].status, ranks[0].mathType);
            int best = ranks[0].algo;
            ok(
                cudnnGetConvolutionBackwardFilterWorkspaceSize(
                    handle, image, result, convolution, filter, best, bytes));
            assertFills(
                expected,
                out ->
                    cudnnConvolutionBackwardFilter(
                        handle,
                        one,
                        image,
                        dx,
                        result,
                        p.upload(above),
                        convolution,
                        best,
                        workspace,
                        bytes[0],
                        zero,
                        filter,
                        out));
          }
          Matrix sums =
              each(FILTERS, f -> sum(OUTPUTS, i -> i / AREA % FILTERS == f ? above.re[i] : 0));
          assertFills(
              sums,
              out ->
                  cudnnConvolutionBackwardBias(
                      handle, one, result, p.upload(above), zero, tensor(1, FILTERS, 1, 1), out));
        });
  }

  private void assertRanked(int status, int mathType) {
    assertTrue(found[0] > 0 && found[0] <= ASKED);
    ok(status);
    ok(cudnnSetConvolutionMathType(convolution, p == Precision.S ? CUDNN_FMA_MATH : mathType));
  }
}
