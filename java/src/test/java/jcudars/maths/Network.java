package jcudars.maths;

import static jcuda.jcudnn.JCudnn.cudnnCreate;
import static jcuda.jcudnn.JCudnn.cudnnCreateActivationDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateTensorDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnDestroy;
import static jcuda.jcudnn.JCudnn.cudnnDestroyTensorDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnGetStream;
import static jcuda.jcudnn.JCudnn.cudnnSetActivationDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetStream;
import static jcuda.jcudnn.JCudnn.cudnnSetTensorNdDescriptor;
import static jcuda.jcudnn.cudnnDataType.CUDNN_DATA_DOUBLE;
import static jcuda.jcudnn.cudnnDataType.CUDNN_DATA_FLOAT;
import static jcuda.jcudnn.cudnnNanPropagation.CUDNN_PROPAGATE_NAN;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.jcudnn.cudnnActivationDescriptor;
import jcuda.jcudnn.cudnnHandle;
import jcuda.jcudnn.cudnnTensorDescriptor;
import jcuda.runtime.cudaStream_t;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * What the tests of cuDNN share. A layer is a function in plain Java, and its backward pass is held
 * against that function's numerical gradient.
 */
@SuppressWarnings("deprecation") // cuDNN 9 deprecates most of what programs call.
abstract class Network {
  static final int BATCH = 2;
  static final int CHANNELS = 3;
  static final int SIDE = 4;
  static final int AREA = SIDE * SIDE;
  static final int SIZE = BATCH * CHANNELS * AREA;
  static final int ROOM = 64 << 20;

  final long[] bytes = {-1};
  cudnnHandle handle;
  Pointer workspace;
  Precision p;
  int type;
  Pointer one;
  Pointer zero;
  cudnnTensorDescriptor image;

  /** No two of its values are equal, and none is near zero, so every layer has a gradient there. */
  Matrix x;

  Pointer dx;

  @BeforeEach
  void create() {
    handle = new cudnnHandle();
    ok(cudnnCreate(handle));
    cudaStream_t stream = OnDevice.newStream();
    cudaStream_t read = new cudaStream_t();
    ok(cudnnSetStream(handle, stream));
    ok(cudnnGetStream(handle, read));
    assertEquals(stream, read);
    workspace = OnDevice.allocate(ROOM);
  }

  @AfterEach
  void destroy() {
    ok(cudnnDestroy(handle));
  }

  /** The factors are floats for the one and doubles for the other. */
  void inBothPrecisions(Runnable... tests) {
    assertAll(
        Stream.of(tests)
            .flatMap(test -> Precision.REAL.stream().map(each -> () -> run(each, test))));
  }

  void run(Precision precision, Runnable test) {
    p = precision;
    type = p == Precision.S ? CUDNN_DATA_FLOAT : CUDNN_DATA_DOUBLE;
    one = p.onHost(Matrix.vector(1));
    zero = p.onHost(Matrix.vector(0));
    image = tensor(BATCH, CHANNELS, SIDE, SIDE);
    x = Matrix.real(SIZE, 1, i -> (i * 37 % SIZE - 47.5) / 32);
    dx = p.upload(x);
    test.run();
    ok(cudnnDestroyTensorDescriptor(image));
  }

  /** Tightly packed. */
  cudnnTensorDescriptor tensor(int... sizes) {
    cudnnTensorDescriptor tensor = new cudnnTensorDescriptor();
    ok(cudnnCreateTensorDescriptor(tensor));
    int[] strides = new int[sizes.length];
    Arrays.setAll(strides, i -> IntStream.of(sizes).skip(i + 1).reduce(1, (a, b) -> a * b));
    ok(cudnnSetTensorNdDescriptor(tensor, type, sizes.length, sizes, strides));
    return tensor;
  }

  cudnnActivationDescriptor activation(int mode) {
    cudnnActivationDescriptor activation = new cudnnActivationDescriptor();
    ok(cudnnCreateActivationDescriptor(activation));
    ok(cudnnSetActivationDescriptor(activation, mode, CUDNN_PROPAGATE_NAN, 0.25));
    return activation;
  }

  /** Runs a call that fills new memory, and returns that memory. */
  Pointer assertFills(Matrix expected, ToIntFunction<Pointer> call) {
    Pointer out = p.zeroes(expected.size());
    ok(call.applyAsInt(out));
    assertNear(expected, out);
    return out;
  }

  /** Numerical gradients have fewer digits than a double. */
  void assertNear(Matrix expected, Pointer actual) {
    Precision.S.assertClose(expected, p.read(actual, expected.size(), 1));
  }

  static Matrix each(int count, IntToDoubleFunction element) {
    return Matrix.real(count, 1, element);
  }

  static double sum(int count, IntToDoubleFunction term) {
    return IntStream.range(0, count).mapToDouble(term).sum();
  }

  static Matrix gradient(UnaryOperator<Matrix> layer, Matrix at, Matrix fromAbove) {
    double step = 1e-5;
    return each(
        at.size(),
        i -> {
          Matrix nudge = each(at.size(), j -> i == j ? step : 0);
          Matrix change =
              layer.apply(at.plus(nudge)).plus(layer.apply(at.plus(nudge.scaled(-1))).scaled(-1));
          return fromAbove.transposed().times(change).re[0] / (2 * step);
        });
  }
}
