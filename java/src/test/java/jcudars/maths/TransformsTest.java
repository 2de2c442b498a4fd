package jcudars.maths;

import static jcuda.jcudnn.JCudnn.cudnnCreate;
import static jcuda.jcudnn.JCudnn.cudnnCreateFilterDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateTensorDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnCreateTensorTransformDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnGetTensorNdDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnInitTransformDest;
import static jcuda.jcudnn.JCudnn.cudnnSetFilterNdDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetTensorNdDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetTensorTransformDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnTransformFilter;
import static jcuda.jcudnn.JCudnn.cudnnTransformTensor;
import static jcuda.jcudnn.JCudnn.cudnnTransformTensorEx;
import static jcuda.jcudnn.cudnnDataType.CUDNN_DATA_DOUBLE;
import static jcuda.jcudnn.cudnnDataType.CUDNN_DATA_FLOAT;
import static jcuda.jcudnn.cudnnTensorFormat.CUDNN_TENSOR_NCHW;
import static jcuda.jcudnn.cudnnTensorFormat.CUDNN_TENSOR_NHWC;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDefault;
import static jcudars.driver.Gpu.filled;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.jcudnn.cudnnFilterDescriptor;
import jcuda.jcudnn.cudnnHandle;
import jcuda.jcudnn.cudnnTensorDescriptor;
import jcuda.jcudnn.cudnnTensorTransformDescriptor;

/** Into doubles, the width in which cuDNN reads a factor depends on the layouts and on beta. */
@SuppressWarnings("deprecation")
class TransformsTest {
  private static final int MOST = 1 << 21;

  private final Random random = new Random(5);
  private final List<String> wrong = new ArrayList<>();

  // They are set anew each time, since what they held before matters to cuDNN.
  private final cudnnTensorDescriptor narrow = new cudnnTensorDescriptor();
  private final cudnnTensorDescriptor wide = new cudnnTensorDescriptor();
  private final cudnnFilterDescriptor narrowFilter = new cudnnFilterDescriptor();
  private final cudnnFilterDescriptor wideFilter = new cudnnFilterDescriptor();
  private final cudnnTensorTransformDescriptor how = new cudnnTensorTransformDescriptor();

  private cudnnHandle dnn;
  private Pointer x;
  private Pointer y;

  private void start() {
    dnn = filled(new cudnnHandle(), it -> ok(cudnnCreate(it)));
    ok(cudnnCreateTensorDescriptor(narrow));
    ok(cudnnCreateTensorDescriptor(wide));
    ok(cudnnCreateFilterDescriptor(narrowFilter));
    ok(cudnnCreateFilterDescriptor(wideFilter));
    ok(cudnnCreateTensorTransformDescriptor(how));
    float[] numbers = new float[MOST];
    IntStream.range(0, MOST).forEach(i -> numbers[i] = i + 1);
    x = OnDevice.upload(Pointer.to(numbers), 4L * MOST);
    y = OnDevice.allocate(8L * MOST);
  }

  @OnGpu
  void everyLayoutTakesFloatsAndDoubles() {
    start();
    for (int trial = 0; trial < 6000; trial++) {
      int[] sizes = sizes(trial % 100 == 0);
      int rank = sizes.length;
      int[] from = anyStrides(sizes);
      int[] to = random.nextBoolean() ? from : anyStrides(sizes);
      ok(cudnnSetTensorNdDescriptor(narrow, CUDNN_DATA_FLOAT, rank, sizes, from));
      ok(cudnnSetTensorNdDescriptor(wide, CUDNN_DATA_DOUBLE, rank, sizes, to));
      int format = random.nextInt(2);
      ok(cudnnSetTensorTransformDescriptor(how, rank, format, null, null, null, 0));
      assertWidens(
          "plain", sizes, from, to, (a, b) -> cudnnTransformTensor(dnn, a, narrow, x, b, wide, y));
      assertWidens(
          "Ex",
          sizes,
          from,
          to,
          (a, b) -> cudnnTransformTensorEx(dnn, how, a, narrow, x, b, wide, y));

      int sourceFormat = random.nextInt(2);
      ok(cudnnSetFilterNdDescriptor(narrowFilter, CUDNN_DATA_FLOAT, sourceFormat, rank, sizes));
      ok(cudnnSetFilterNdDescriptor(wideFilter, CUDNN_DATA_DOUBLE, format, rank, sizes));
      assertWidens(
          "filter",
          sizes,
          strides(sizes, order(rank, sourceFormat), -1),
          strides(sizes, order(rank, format), -1),
          (a, b) -> cudnnTransformFilter(dnn, how, a, narrowFilter, x, b, wideFilter, y));
    }
    assertEquals(List.of(), wrong.stream().limit(40).toList(), wrong.size() + " calls are wrong");
  }

  @OnGpu
  void paddingAndFoldingTakeBothToo() {
    start();
    int[] sizes = {2, 3, 4, 4};
    int[] none = new int[4];
    int[] one = {0, 0, 0, 1};
    int[][][] ways = {
      {one, none, {1, 1}}, {none, one, {1, 1}}, {none, none, {2, 2}}, {none, none, {1, 1}}
    };
    ok(cudnnSetTensorNdDescriptor(narrow, CUDNN_DATA_FLOAT, 4, sizes, new int[] {48, 16, 4, 1}));
    for (int[][] way : ways) {
      ok(cudnnSetTensorTransformDescriptor(how, 4, CUDNN_TENSOR_NCHW, way[0], way[1], way[2], 0));
      ok(cudnnInitTransformDest(how, narrow, wide, new long[1]));
      int[] made = new int[4];
      int[] strides = new int[4];
      ok(cudnnGetTensorNdDescriptor(wide, 4, new int[1], new int[1], made, strides));
      ok(cudnnSetTensorNdDescriptor(wide, CUDNN_DATA_DOUBLE, 4, made, strides));
      for (boolean asFloats : new boolean[] {true, false}) {
        ok(
            cudnnTransformTensorEx(
                dnn, how, factor(2, asFloats), narrow, x, factor(0, true), wide, y));
        assertEquals(96 * 97, Arrays.stream(doubles(made[0] * strides[0])).sum());
      }
    }
  }

  @OnGpu
  void aFactorIsNeverRounded() {
    start();
    int[] sizes = {1, 2, 2, 2};
    int[] plain = {8, 4, 2, 1};
    Pointer tenth = factor(0.1, false);
    Pointer zero = factor(0, false);
    ok(cudnnSetTensorNdDescriptor(narrow, CUDNN_DATA_FLOAT, 4, sizes, plain));
    ok(cudnnSetTensorNdDescriptor(wide, CUDNN_DATA_DOUBLE, 4, sizes, plain));
    assertRefused(
        () -> cudnnTransformTensor(dnn, tenth, narrow, x, zero, wide, y),
        "alpha",
        "no float is 0.1");
    ok(cudnnSetTensorNdDescriptor(wide, CUDNN_DATA_DOUBLE, 4, sizes, new int[] {8, 1, 4, 2}));
    ok(cudnnTransformTensor(dnn, tenth, narrow, x, zero, wide, y));
    assertEquals(0.1, doubles(1)[0]);

    ok(cudnnTransformTensor(dnn, factor(20, false), wide, y, zero, narrow, x));
    float[] back = {0};
    ok(cudaMemcpy(Pointer.to(back), x, 4, cudaMemcpyDefault));
    assertEquals(2, back[0]);
    assertRefused(
        () -> cudnnTransformTensor(dnn, factor(20, true), wide, y, zero, narrow, x), "alpha");
  }

  /**
   * The call must leave a multiple of the source plus a share of what was there, and nothing in the
   * gaps.
   */
  private void assertWidens(
      String call, int[] sizes, int[] from, int[] to, ToIntBiFunction<Pointer, Pointer> transform) {
    int count = Arrays.stream(sizes).reduce(1, Math::multiplyExact);
    double[] expected = new double[offset(count - 1, sizes, to) + 1];
    Arrays.fill(expected, 6);
    ok(cudaMemcpy(y, Pointer.to(expected), 8L * expected.length, cudaMemcpyDefault));
    double alpha = new double[] {1, 1, 2, -0.25, 0}[random.nextInt(5)];
    double beta = new double[] {0, -0.0, 0.5, 1}[random.nextInt(4)];
    for (int i = 0; i < count; i++) {
      expected[offset(i, sizes, to)] = alpha * (offset(i, sizes, from) + 1) + 6 * beta;
    }
    String name = call + Arrays.deepToString(new int[][] {sizes, from, to}) + alpha + " " + beta;
    assertEquals(
        0,
        transform.applyAsInt(
            factor(alpha, random.nextBoolean()), factor(beta, random.nextBoolean())),
        name);
    double[] actual = doubles(expected.length);
    if (IntStream.range(0, expected.length).anyMatch(i -> expected[i] != actual[i])) {
      wrong.add(name);
    }
  }

  private static int offset(int index, int[] sizes, int[] strides) {
    int offset = 0;
    for (int axis = 0, rest = index; axis < sizes.length; rest /= sizes[axis++]) {
      offset += rest % sizes[axis] * strides[axis];
    }
    return offset;
  }

  private double[] doubles(int count) {
    double[] values = new double[count];
    ok(cudaMemcpy(Pointer.to(values), y, 8L * count, cudaMemcpyDefault));
    return values;
  }

  private static Pointer factor(double value, boolean asFloat) {
    return asFloat ? Pointer.to(new float[] {(float) value}) : Pointer.to(new double[] {value});
  }

  private int[] sizes(boolean isLarge) {
    int rank = new int[] {3, 4, 4, 4, 5, 6, 7}[random.nextInt(7)];
    int[] sizes = random.ints(rank, 0, 5).map(size -> Math.max(size, 1)).toArray();
    sizes[random.nextInt(rank)] *= isLarge ? 16 : 1;
    sizes[random.nextInt(rank)] *= isLarge ? 4 : 1;
    return sizes;
  }

  private int[] anyStrides(int[] sizes) {
    List<Integer> order = order(sizes.length, random.nextInt(2));
    if (random.nextInt(6) == 0) {
      Collections.shuffle(order, random);
    }
    int[] strides = strides(sizes, order, random.nextInt(4 * sizes.length));
    for (int axis = 0; axis < sizes.length; axis++) {
      if (sizes[axis] == 1 && random.nextInt(6) == 0) {
        strides[axis] = new int[] {1, 7, 1000}[random.nextInt(3)];
      }
    }
    return strides;
  }

  /** Returns the dimensions, the innermost first. */
  private static List<Integer> order(int rank, int format) {
    List<Integer> order = new ArrayList<>();
    IntStream.range(0, rank).forEach(axis -> order.add(0, axis));
    if (format == CUDNN_TENSOR_NHWC) {
      order.add(0, order.remove(rank - 2));
    }
    return order;
  }

  private static int[] strides(int[] sizes, List<Integer> order, int axisWithGaps) {
    int[] strides = new int[sizes.length];
    int next = 1;
    for (int axis : order) {
      strides[axis] = axis == axisWithGaps ? 2 * next : next;
      next = strides[axis] * sizes[axis];
    }
    return strides;
  }
}
