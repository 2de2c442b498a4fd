package jcudars.maths;

import static jcuda.jcudnn.JCudnn.cudnnActivationBackward;
import static jcuda.jcudnn.JCudnn.cudnnActivationForward;
import static jcuda.jcudnn.JCudnn.cudnnAddTensor;
import static jcuda.jcudnn.JCudnn.cudnnBackendCreateDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnBackendDestroyDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnBackendFinalize;
import static jcuda.jcudnn.JCudnn.cudnnBackendGetAttribute;
import static jcuda.jcudnn.JCudnn.cudnnBackendSetAttribute;
import static jcuda.jcudnn.JCudnn.cudnnBatchNormalizationBackward;
import static jcuda.jcudnn.JCudnn.cudnnBatchNormalizationForwardInference;
import static jcuda.jcudnn.JCudnn.cudnnBatchNormalizationForwardTraining;
import static jcuda.jcudnn.JCudnn.cudnnCreateDropoutDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateFusedOpsConstParamPack;
import static jcuda.jcudnn.JCudnn.cudnnCreateLRNDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateOpTensorDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreatePoolingDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateReduceTensorDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateSpatialTransformerDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDeriveBNTensorDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroyActivationDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroyDropoutDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroyFusedOpsConstParamPack;
import static jcuda.jcudnn.JCudnn.cudnnDestroyLRNDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroyOpTensorDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroyPoolingDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroyReduceTensorDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroySpatialTransformerDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDropoutBackward;
import static jcuda.jcudnn.JCudnn.cudnnDropoutForward;
import static jcuda.jcudnn.JCudnn.cudnnDropoutGetReserveSpaceSize;
import static jcuda.jcudnn.JCudnn.cudnnDropoutGetStatesSize;
import static jcuda.jcudnn.JCudnn.cudnnGetActivationDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnGetDropoutDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnGetErrorString;
import static jcuda.jcudnn.JCudnn.cudnnGetFusedOpsConstParamPackAttribute;
import static jcuda.jcudnn.JCudnn.cudnnGetPoolingNdForwardOutputDim;
import static jcuda.jcudnn.JCudnn.cudnnGetReductionIndicesSize;
import static jcuda.jcudnn.JCudnn.cudnnGetReductionWorkspaceSize;
import static jcuda.jcudnn.JCudnn.cudnnGetTensorNdDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnGetTensorSizeInBytes;
import static jcuda.jcudnn.JCudnn.cudnnGetVersion;
import static jcuda.jcudnn.JCudnn.cudnnLRNCrossChannelBackward;
import static jcuda.jcudnn.JCudnn.cudnnLRNCrossChannelForward;
import static jcuda.jcudnn.JCudnn.cudnnNormalizationForwardInference;
import static jcuda.jcudnn.JCudnn.cudnnOpTensor;
import static jcuda.jcudnn.JCudnn.cudnnPoolingBackward;
import static jcuda.jcudnn.JCudnn.cudnnPoolingForward;
import static jcuda.jcudnn.JCudnn.cudnnQueryRuntimeError;
import static jcuda.jcudnn.JCudnn.cudnnReduceTensor;
import static jcuda.jcudnn.JCudnn.cudnnScaleTensor;
import static jcuda.jcudnn.JCudnn.cudnnSetCallback;
import static jcuda.jcudnn.JCudnn.cudnnSetDropoutDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetFusedOpsConstParamPackAttribute;
import static jcuda.jcudnn.JCudnn.cudnnSetLRNDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetOpTensorDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetPooling2dDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetPoolingNdDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetReduceTensorDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetSpatialTransformerNdDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetStream;
import static jcuda.jcudnn.JCudnn.cudnnSetTensor;
import static jcuda.jcudnn.JCudnn.cudnnSetTensor4dDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetTensor4dDescriptorEx;
import static jcuda.jcudnn.JCudnn.cudnnSetTensorNdDescriptorEx;
import static jcuda.jcudnn.JCudnn.cudnnSoftmaxBackward;
import static jcuda.jcudnn.JCudnn.cudnnSoftmaxForward;
import static jcuda.jcudnn.JCudnn.cudnnSpatialTfGridGeneratorForward;
import static jcuda.jcudnn.JCudnn.cudnnSpatialTfSamplerForward;
import static jcuda.jcudnn.JCudnn.cudnnTransformTensor;
import static jcuda.jcudnn.cudnnActivationMode.CUDNN_ACTIVATION_TANH;
import static jcuda.jcudnn.cudnnBackendAttributeName.CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT;
import static jcuda.jcudnn.cudnnBackendAttributeName.CUDNN_ATTR_TENSOR_DATA_TYPE;
import static jcuda.jcudnn.cudnnBackendAttributeName.CUDNN_ATTR_TENSOR_DIMENSIONS;
import static jcuda.jcudnn.cudnnBackendAttributeName.CUDNN_ATTR_TENSOR_STRIDES;
import static jcuda.jcudnn.cudnnBackendAttributeName.CUDNN_ATTR_TENSOR_UNIQUE_ID;
import static jcuda.jcudnn.cudnnBackendAttributeType.CUDNN_TYPE_DATA_TYPE;
import static jcuda.jcudnn.cudnnBackendAttributeType.CUDNN_TYPE_INT64;
import static jcuda.jcudnn.cudnnBackendDescriptorType.CUDNN_BACKEND_TENSOR_DESCRIPTOR;
import static jcuda.jcudnn.cudnnBatchNormMode.CUDNN_BATCHNORM_SPATIAL;
import static jcuda.jcudnn.cudnnDataType.CUDNN_DATA_FLOAT;
import static jcuda.jcudnn.cudnnErrQueryMode.CUDNN_ERRQUERY_BLOCKING;
import static jcuda.jcudnn.cudnnFusedOps.CUDNN_FUSED_SCALE_BIAS_ACTIVATION_CONV_BNSTATS;
import static jcuda.jcudnn.cudnnFusedOpsConstParamLabel.CUDNN_PARAM_XDATA_PLACEHOLDER;
import static jcuda.jcudnn.cudnnFusedOpsPointerPlaceHolder.CUDNN_PTR_16B_ALIGNED;
import static jcuda.jcudnn.cudnnIndicesType.CUDNN_32BIT_INDICES;
import static jcuda.jcudnn.cudnnNanPropagation.CUDNN_PROPAGATE_NAN;
import static jcuda.jcudnn.cudnnNormMode.CUDNN_NORM_PER_CHANNEL;
import static jcuda.jcudnn.cudnnOpTensorOp.CUDNN_OP_TENSOR_MUL;
import static jcuda.jcudnn.cudnnPoolingMode.CUDNN_POOLING_MAX;
import static jcuda.jcudnn.cudnnReduceTensorIndices.CUDNN_REDUCE_TENSOR_FLATTENED_INDICES;
import static jcuda.jcudnn.cudnnReduceTensorOp.CUDNN_REDUCE_TENSOR_MAX;
import static jcuda.jcudnn.cudnnSoftmaxAlgorithm.CUDNN_SOFTMAX_ACCURATE;
import static jcuda.jcudnn.cudnnSoftmaxMode.CUDNN_SOFTMAX_MODE_CHANNEL;
import static jcuda.jcudnn.cudnnStatus.CUDNN_STATUS_BAD_PARAM;
import static jcuda.jcudnn.cudnnTensorFormat.CUDNN_TENSOR_NHWC;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.jcudnn.cudnnActivationDescriptor;
import jcuda.jcudnn.cudnnBackendDescriptor;
import jcuda.jcudnn.cudnnDropoutDescriptor;
import jcuda.jcudnn.cudnnFusedOpsConstParamPack;
import jcuda.jcudnn.cudnnLRNDescriptor;
import jcuda.jcudnn.cudnnOpTensorDescriptor;
import jcuda.jcudnn.cudnnPoolingDescriptor;
import jcuda.jcudnn.cudnnReduceTensorDescriptor;
import jcuda.jcudnn.cudnnSpatialTransformerDescriptor;
import jcuda.jcudnn.cudnnTensorDescriptor;

/** cuDNN's arithmetic on tensors and its layers without weights, against plain Java. */
@SuppressWarnings("deprecation") // cuDNN 9 deprecates most of what programs call.
class LayersTest extends Network {
  private static final double EPSILON = 1e-3;

  /** The index of an element's neighbour in another channel. */
  private static int inChannel(int index, int channel) {
    return index + (channel - index / AREA % CHANNELS) * AREA;
  }

  @OnGpu
  void tensorsAreSetScaledAddedTransformedAndReduced() {
    inBothPrecisions(
        () -> {
          Pointer three = p.onHost(Matrix.vector(3));
          Pointer out =
              assertFills(each(SIZE, i -> 3), y -> cudnnSetTensor(handle, image, y, three));
          ok(cudnnScaleTensor(handle, image, out, three));
          ok(cudnnAddTensor(handle, three, image, dx, one, image, out));
          assertNear(each(SIZE, i -> 9 + 3 * x.re[i]), out);
          Pointer wrongWidth =
              (p == Precision.S ? Precision.D : Precision.S).onHost(Matrix.vector(3));
          assertRefused(() -> cudnnScaleTensor(handle, image, out, wrongWidth), "alpha");

          cudnnTensorDescriptor last = tensor(1, 1, 1, 1);
          Matrix reordered =
              each(
                  SIZE,
                  i ->
                      x.re[
                          i / (SIZE / BATCH) * (SIZE / BATCH)
                              + i % CHANNELS * AREA
                              + i / CHANNELS % AREA]);
          for (IntSupplier describe :
              List.<IntSupplier>of(
                  () ->
                      cudnnSetTensor4dDescriptor(
                          last, CUDNN_TENSOR_NHWC, type, BATCH, CHANNELS, SIDE, SIDE),
                  () ->
                      cudnnSetTensorNdDescriptorEx(
                          last,
                          CUDNN_TENSOR_NHWC,
                          type,
                          4,
                          new int[] {BATCH, CHANNELS, SIDE, SIDE}),
                  () ->
                      cudnnSetTensor4dDescriptorEx(
                          last,
                          type,
                          BATCH,
                          CHANNELS,
                          SIDE,
                          SIDE,
                          SIZE / BATCH,
                          1,
                          SIDE * CHANNELS,
                          CHANNELS))) {
            ok(describe.getAsInt());
            assertFills(
                reordered, y -> cudnnTransformTensor(handle, one, image, dx, zero, last, y));
          }
          int[] strides = new int[4];
          ok(cudnnGetTensorNdDescriptor(last, 4, new int[1], new int[1], new int[4], strides));
          assertArrayEquals(new int[] {SIZE / BATCH, 1, SIDE * CHANNELS, CHANNELS}, strides);
          ok(cudnnGetTensorSizeInBytes(last, bytes));
          assertEquals(SIZE * p.bytes, bytes[0]);
        },
        () -> {
          cudnnOpTensorDescriptor product = new cudnnOpTensorDescriptor();
          ok(cudnnCreateOpTensorDescriptor(product));
          ok(cudnnSetOpTensorDescriptor(product, CUDNN_OP_TENSOR_MUL, type, CUDNN_PROPAGATE_NAN));
          assertFills(
              each(SIZE, i -> x.re[i] * x.re[i]),
              y -> cudnnOpTensor(handle, product, one, image, dx, one, image, dx, zero, image, y));
          ok(cudnnDestroyOpTensorDescriptor(product));

          cudnnReduceTensorDescriptor largest = new cudnnReduceTensorDescriptor();
          ok(cudnnCreateReduceTensorDescriptor(largest));
          ok(
              cudnnSetReduceTensorDescriptor(
                  largest,
                  CUDNN_REDUCE_TENSOR_MAX,
                  type,
                  CUDNN_PROPAGATE_NAN,
                  CUDNN_REDUCE_TENSOR_FLATTENED_INDICES,
                  CUDNN_32BIT_INDICES));
          cudnnTensorDescriptor single = tensor(1, 1, 1, 1);
          long[] indexBytes = {-1};
          ok(cudnnGetReductionIndicesSize(handle, largest, image, single, indexBytes));
          ok(cudnnGetReductionWorkspaceSize(handle, largest, image, single, bytes));
          Pointer index = OnDevice.allocate(indexBytes[0]);
          double peak = DoubleStream.of(x.re).max().orElseThrow();
          assertFills(
              Matrix.vector(peak),
              y ->
                  cudnnReduceTensor(
                      handle,
                      largest,
                      index,
                      indexBytes[0],
                      workspace,
                      bytes[0],
                      one,
                      image,
                      dx,
                      zero,
                      single,
                      y));
          assertEquals(peak, x.re[OnDevice.ints(index, 1)[0]]);
          ok(cudnnDestroyReduceTensorDescriptor(largest));
        });
  }

  private interface Backward {
    int run(Pointer y, Pointer above, Pointer out);
  }

  private void assertLayer(
      UnaryOperator<Matrix> layer, ToIntFunction<Pointer> forward, Backward backward) {
    Matrix expected = layer.apply(x);
    Pointer y = assertFills(expected, forward);
    Matrix above = p.random(expected.size(), 1);
    assertFills(gradient(layer, x, above), out -> backward.run(y, p.upload(above), out));
  }

  @OnGpu
  void layersRunForwardAndBackward() {
    inBothPrecisions(
        this::tanh,
        this::softmax,
        this::pooling,
        this::localResponse,
        this::dropout,
        this::spatialTransformer);
  }

  private void tanh() {
    cudnnActivationDescriptor tanh = activation(CUDNN_ACTIVATION_TANH);
    int[] mode = {-1};
    double[] coefficient = {-1};
    ok(cudnnGetActivationDescriptor(tanh, mode, null, coefficient));
    assertEquals(List.of(CUDNN_ACTIVATION_TANH, 0.25), List.of(mode[0], coefficient[0]));
    assertLayer(
        at -> each(SIZE, i -> Math.tanh(at.re[i])),
        y -> cudnnActivationForward(handle, tanh, one, image, dx, zero, image, y),
        (y, above, out) ->
            cudnnActivationBackward(
                handle, tanh, one, image, y, image, above, image, dx, zero, image, out));
    ok(cudnnDestroyActivationDescriptor(tanh));
  }

  private void softmax() {
    int how = CUDNN_SOFTMAX_ACCURATE;
    int over = CUDNN_SOFTMAX_MODE_CHANNEL;
    assertLayer(
        at ->
            each(
                SIZE,
                i -> Math.exp(at.re[i]) / sum(CHANNELS, c -> Math.exp(at.re[inChannel(i, c)]))),
        y -> cudnnSoftmaxForward(handle, how, over, one, image, dx, zero, image, y),
        (y, above, out) ->
            cudnnSoftmaxBackward(handle, how, over, one, image, y, image, above, zero, image, out));
  }

  private void pooling() {
    cudnnPoolingDescriptor pooling = new cudnnPoolingDescriptor();
    ok(cudnnCreatePoolingDescriptor(pooling));
    int[] twos = {2, 2};
    ok(
        p == Precision.S
            ? cudnnSetPooling2dDescriptor(pooling, CUDNN_POOLING_MAX, 0, 2, 2, 0, 0, 2, 2)
            : cudnnSetPoolingNdDescriptor(
                pooling, CUDNN_POOLING_MAX, 0, 2, twos, new int[2], twos));
    int[] sizes = new int[4];
    ok(cudnnGetPoolingNdForwardOutputDim(pooling, image, 4, sizes));
    cudnnTensorDescriptor small = tensor(sizes);
    assertLayer(
        at ->
            each(
                SIZE / 4,
                i ->
                    IntStream.of(0, 1, SIDE, SIDE + 1)
                        .mapToDouble(d -> at.re[i / 2 * 2 * SIDE + i % 2 * 2 + d])
                        .max()
                        .orElseThrow()),
        y -> cudnnPoolingForward(handle, pooling, one, image, dx, zero, small, y),
        (y, above, out) ->
            cudnnPoolingBackward(
                handle, pooling, one, small, y, small, above, image, dx, zero, image, out));
    ok(cudnnDestroyPoolingDescriptor(pooling));
  }

  /** The window of five holds all three channels. */
  private void localResponse() {
    cudnnLRNDescriptor norm = new cudnnLRNDescriptor();
    ok(cudnnCreateLRNDescriptor(norm));
    ok(cudnnSetLRNDescriptor(norm, 5, 0.5, 0.75, 2));
    assertLayer(
        at ->
            each(
                SIZE,
                i ->
                    at.re[i]
                        / Math.pow(
                            2 + 0.1 * sum(CHANNELS, c -> Math.pow(at.re[inChannel(i, c)], 2)),
                            0.75)),
        y -> cudnnLRNCrossChannelForward(handle, norm, 0, one, image, dx, zero, image, y),
        (y, above, out) ->
            cudnnLRNCrossChannelBackward(
                handle, norm, 0, one, image, y, image, above, image, dx, zero, image, out));
    ok(cudnnDestroyLRNDescriptor(norm));
  }

  private void dropout() {
    cudnnDropoutDescriptor dropout = new cudnnDropoutDescriptor();
    ok(cudnnCreateDropoutDescriptor(dropout));
    ok(cudnnDropoutGetStatesSize(handle, bytes));
    Pointer states = OnDevice.allocate(bytes[0]);
    ok(cudnnSetDropoutDescriptor(dropout, handle, 0.5f, states, bytes[0], 42));
    Pointer read = new Pointer();
    long[] seed = {0};
    ok(cudnnGetDropoutDescriptor(dropout, handle, new float[1], read, seed));
    assertEquals(List.of(states, 42L), List.of(read, seed[0]));
    ok(cudnnDropoutGetReserveSpaceSize(image, bytes));
    Pointer y = p.zeroes(SIZE);
    ok(cudnnDropoutForward(handle, dropout, image, dx, image, y, workspace, bytes[0]));
    Matrix kept = p.read(y, SIZE, 1);
    assertEquals(SIZE / 2, sum(SIZE, i -> kept.re[i] == 0 ? 1 : 0), SIZE / 4);
    assertFills(
        each(SIZE, i -> kept.re[i] == 0 ? 0 : 2 * x.re[i]),
        out -> cudnnDropoutBackward(handle, dropout, image, dx, image, out, workspace, bytes[0]));
    ok(cudnnDestroyDropoutDescriptor(dropout));
  }

  private void spatialTransformer() {
    cudnnSpatialTransformerDescriptor mirror = new cudnnSpatialTransformerDescriptor();
    ok(cudnnCreateSpatialTransformerDescriptor(mirror));
    ok(
        cudnnSetSpatialTransformerNdDescriptor(
            mirror, 0, type, 4, new int[] {BATCH, CHANNELS, SIDE, SIDE}));
    Pointer theta = p.upload(Matrix.vector(-1, 0, 0, 0, 1, 0, -1, 0, 0, 0, 1, 0));
    ok(cudnnSpatialTfGridGeneratorForward(handle, mirror, theta, workspace));
    assertFills(
        each(SIZE, i -> x.re[i + SIDE - 1 - 2 * (i % SIDE)]),
        y ->
            cudnnSpatialTfSamplerForward(
                handle, mirror, one, image, dx, workspace, zero, image, y));
    ok(cudnnDestroySpatialTransformerDescriptor(mirror));
  }

  private static Matrix means(IntToDoubleFunction element) {
    return each(
        CHANNELS,
        c ->
            sum(SIZE, i -> i / AREA % CHANNELS == c ? element.applyAsDouble(i) : 0)
                / (BATCH * AREA));
  }

  private static Matrix variances(Matrix at) {
    Matrix mean = means(i -> at.re[i]);
    return means(i -> Math.pow(at.re[i] - mean.re[i / AREA % CHANNELS], 2));
  }

  @OnGpu
  void batchNormalization() {
    inBothPrecisions(
        () -> {
          int mode = CUDNN_BATCHNORM_SPATIAL;
          cudnnTensorDescriptor each = tensor(1, 1, 1, 1);
          ok(cudnnDeriveBNTensorDescriptor(each, image, mode));
          Matrix scale = p.random(CHANNELS, 1);
          Matrix bias = p.random(CHANNELS, 1);
          UnaryOperator<Matrix> layer =
              at -> {
                Matrix mean = means(i -> at.re[i]);
                Matrix variance = variances(at);
                return each(
                    SIZE,
                    i -> {
                      int c = i / AREA % CHANNELS;
                      return scale.re[c]
                              * (at.re[i] - mean.re[c])
                              / Math.sqrt(variance.re[c] + EPSILON)
                          + bias.re[c];
                    });
              };
          Pointer scales = p.upload(scale);
          Pointer biases = p.upload(bias);
          Pointer mean = p.zeroes(CHANNELS);
          assertLayer(
              layer,
              y ->
                  cudnnBatchNormalizationForwardTraining(
                      handle,
                      mode,
                      one,
                      zero,
                      image,
                      dx,
                      image,
                      y,
                      each,
                      scales,
                      biases,
                      1,
                      mean,
                      p.zeroes(CHANNELS),
                      EPSILON,
                      null,
                      null),
              (y, above, out) ->
                  cudnnBatchNormalizationBackward(
                      handle,
                      mode,
                      one,
                      zero,
                      one,
                      zero,
                      image,
                      dx,
                      image,
                      above,
                      image,
                      out,
                      each,
                      scales,
                      p.zeroes(CHANNELS),
                      p.zeroes(CHANNELS),
                      EPSILON,
                      null,
                      null));
          Pointer variance = p.upload(variances(x));
          assertFills(
              layer.apply(x),
              y ->
                  cudnnBatchNormalizationForwardInference(
                      handle, mode, one, zero, image, dx, image, y, each, scales, biases, mean,
                      variance, EPSILON));
          assertFills(
              layer.apply(x),
              y ->
                  cudnnNormalizationForwardInference(
                      handle,
                      CUDNN_NORM_PER_CHANNEL,
                      0,
                      0,
                      one,
                      zero,
                      image,
                      dx,
                      each,
                      scales,
                      biases,
                      each,
                      mean,
                      variance,
                      null,
                      null,
                      null,
                      image,
                      y,
                      EPSILON,
                      1));
        });
  }

  @OnGpu
  void attributesOfTheGraphApiAndOfFusedOperationsAreReadBack() {
    cudnnBackendDescriptor tensor = new cudnnBackendDescriptor();
    ok(cudnnBackendCreateDescriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR, tensor));
    long[] sizes = {2, 3, 4, 5};
    Pointer floats = Pointer.to(new int[] {CUDNN_DATA_FLOAT});
    ok(
        cudnnBackendSetAttribute(
            tensor, CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, 1, floats));
    Map.of(
            CUDNN_ATTR_TENSOR_DIMENSIONS, sizes,
            CUDNN_ATTR_TENSOR_STRIDES, new long[] {60, 20, 5, 1},
            CUDNN_ATTR_TENSOR_UNIQUE_ID, new long[] {7},
            CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, new long[] {4})
        .forEach(
            (name, values) ->
                ok(
                    cudnnBackendSetAttribute(
                        tensor, name, CUDNN_TYPE_INT64, values.length, Pointer.to(values))));
    ok(cudnnBackendFinalize(tensor));
    long[] read = new long[4];
    ok(
        cudnnBackendGetAttribute(
            tensor, CUDNN_ATTR_TENSOR_DIMENSIONS, CUDNN_TYPE_INT64, 4, bytes, Pointer.to(read)));
    assertArrayEquals(sizes, read);
    ok(cudnnBackendDestroyDescriptor(tensor));

    cudnnFusedOpsConstParamPack pack = new cudnnFusedOpsConstParamPack();
    ok(cudnnCreateFusedOpsConstParamPack(pack, CUDNN_FUSED_SCALE_BIAS_ACTIVATION_CONV_BNSTATS));
    int label = CUDNN_PARAM_XDATA_PLACEHOLDER;
    int[] value = {-1};
    ok(
        cudnnSetFusedOpsConstParamPackAttribute(
            pack, label, Pointer.to(new int[] {CUDNN_PTR_16B_ALIGNED})));
    ok(cudnnGetFusedOpsConstParamPackAttribute(pack, label, Pointer.to(value), new int[1]));
    assertEquals(CUDNN_PTR_16B_ALIGNED, value[0]);
    ok(cudnnDestroyFusedOpsConstParamPack(pack));
  }

  @OnGpu
  void theLibraryDescribesItselfAndLogsToJava() {
    assertTrue(cudnnGetVersion() >= 90_000);
    assertEquals("CUDNN_STATUS_BAD_PARAM", cudnnGetErrorString(CUDNN_STATUS_BAD_PARAM));
    int[] status = {-1};
    ok(cudnnQueryRuntimeError(handle, status, CUDNN_ERRQUERY_BLOCKING, null));
    ok(status[0]);
    List<Object> heard = new ArrayList<>();
    ok(
        cudnnSetCallback(
            -1, "mine", (severity, data, debug, text) -> Collections.addAll(heard, data, text)));
    ok(cudnnSetStream(handle, null));
    ok(cudnnSetCallback(0, null, null));
    assertContains(heard.toString(), "mine", "cudnnSetStream");
  }
}
