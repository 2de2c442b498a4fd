package jcuda.rs.maths;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.Graph;
import jcuda.rs.Type;

/**
 * Array operations on a stream, with NumPy's results.
 *
 * <pre>{@code
 * try (Gpu gpu = Gpu.open(); Ops o = Ops.on(gpu)) {
 *   Tensor x = o.random(1).normal(Type.F32, 1000, 128);
 *   float[] lengths = o.map("sqrt(a)", o.sum(Formula.of("a * a", x), 1)).toFloats();
 * }
 * }</pre>
 *
 * <p>An operation is queued, and returns a new contiguous tensor, which this owns until it is
 * closed. Those that must see a result before they return say that they wait. Any thread may use
 * it.
 *
 * <p>A wrong shape, axis or type is an {@link IllegalArgumentException}, a wrong index or key an
 * {@link IndexOutOfBoundsException}, and a matrix that cannot be factorised an {@link
 * ArithmeticException}.
 */
public final class Ops implements AutoCloseable {
  final Scope scope;

  /** Null for the outermost. */
  private final Ops outer;

  private final Set<Ops> inner = ConcurrentHashMap.newKeySet();

  private Ops(Scope scope, Ops outer) {
    this.scope = scope;
    this.outer = outer;
  }

  /** Returns operations on a stream, which stays its owner's. */
  public static Ops on(GpuStream stream) {
    return new Ops(new Scope(Objects.requireNonNull(stream, "stream")), null);
  }

  /** Returns operations on the GPU's default stream, which cannot be captured. */
  public static Ops on(Gpu gpu) {
    return on(gpu.stream());
  }

  /** Returns its stream. */
  public GpuStream stream() {
    return scope.stream;
  }

  /**
   * Returns an Ops on the same stream for a part of the work. Closing it frees that part's tensors.
   */
  public Ops scope() {
    Ops part = new Ops(scope.inner(), this);
    inner.add(part);
    return part;
  }

  /** Hands a tensor of this scope to the Ops that made the scope, and returns it. */
  public Tensor keep(Tensor tensor) {
    if (outer == null) {
      throw new IllegalStateException("Only an Ops from scope() or capture() can keep a tensor");
    }
    scope.requireOpen();
    return tensor.storage.owner == scope ? scope.keep(tensor) : tensor;
  }

  /**
   * Records operations as a graph, which keeps the tensors that they make and use. They get a scope
   * of their own. An operation that would wait to check its indices or keys does not. If a run
   * fails that check, {@link #synchronize}, {@link #close} or the reading of a result throws.
   */
  public Graph capture(Consumer<Ops> steps) {
    Objects.requireNonNull(steps, "steps");
    try (Ops part = scope()) {
      scope.faults.prepareForGraphs();
      return scope.stream.capture(() -> steps.accept(part));
    }
  }

  /** Waits for the stream's work, and throws if a graph has met a bad index or key. */
  public void synchronize() {
    scope.requireOpen();
    scope.stream.synchronize();
    scope.faults.throwThoseOfGraphs();
  }

  /** Frees its tensors, and closes its scopes. Work that is queued goes on. */
  @Override
  public void close() {
    new ArrayList<>(inner).forEach(Ops::close);
    scope.close();
    if (outer == null) {
      scope.faults.close();
    } else {
      outer.inner.remove(this);
    }
  }

  // Making tensors

  /** Copies a Java array to the GPU. Without a shape, the tensor has one axis. */
  public Tensor upload(float[] values, long... shape) {
    return scope.result(own -> Creation.upload(own, Type.F32, values, values.length, shape));
  }

  /** Does what {@link #upload(float[], long...)} does. */
  public Tensor upload(double[] values, long... shape) {
    return scope.result(own -> Creation.upload(own, Type.F64, values, values.length, shape));
  }

  /** Does what {@link #upload(float[], long...)} does. */
  public Tensor upload(long[] values, long... shape) {
    return scope.result(own -> Creation.upload(own, Type.I64, values, values.length, shape));
  }

  /** Does what {@link #upload(float[], long...)} does. */
  public Tensor upload(int[] values, long... shape) {
    return scope.result(own -> Creation.upload(own, Type.I32, values, values.length, shape));
  }

  /** Does what {@link #upload(float[], long...)} does. */
  public Tensor upload(short[] values, long... shape) {
    return scope.result(own -> Creation.upload(own, Type.I16, values, values.length, shape));
  }

  /** Does what {@link #upload(float[], long...)} does. */
  public Tensor upload(byte[] values, long... shape) {
    return scope.result(own -> Creation.upload(own, Type.I8, values, values.length, shape));
  }

  /** Does what {@link #upload(float[], long...)} does. */
  public Tensor upload(boolean[] values, long... shape) {
    byte[] bytes = new byte[values.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (values[i] ? 1 : 0);
    }
    return scope.result(own -> Creation.upload(own, Type.BOOL, bytes, bytes.length, shape));
  }

  /** Returns zeroes. */
  public Tensor zeros(Type type, long... shape) {
    return scope.allocate(type, shape.clone());
  }

  /** Returns ones. */
  public Tensor ones(Type type, long... shape) {
    return full(type, 1, shape);
  }

  /** Returns one number, repeated. */
  public Tensor full(Type type, Number value, long... shape) {
    return scope.result(own -> Creation.full(own, type, value, shape.clone()));
  }

  /** Returns a square matrix with ones on its diagonal. */
  public Tensor identity(Type type, long size) {
    return scope.result(own -> Creation.identity(own, type, size));
  }

  /** Returns the numbers from 0 up to, and without, {@code length}. */
  public Tensor range(Type type, long length) {
    return range(type, 0, length, 1);
  }

  /** Returns every {@code step}-th number from one up to, and without, another. */
  public Tensor range(Type type, long from, long to, long step) {
    return scope.result(own -> Creation.range(own, type, from, to, step));
  }

  /** Returns evenly spaced numbers, of which the first and the last are given. */
  public Tensor linspace(Type type, double first, double last, long count) {
    return scope.result(own -> Creation.linspace(own, type, first, last, count));
  }

  /** Returns a generator of random tensors. */
  public GpuRandom random(long seed) {
    return new GpuRandom(scope, seed);
  }

  // Element by element

  /** Computes an expression for each element, in one kernel. See {@link Formula#of}. */
  public Tensor map(String expression, Object... operands) {
    return copyOf(Formula.of(expression, operands));
  }

  /** Returns a contiguous copy. */
  public Tensor copyOf(TensorLike values) {
    return cast(values, values.type);
  }

  /**
   * Returns a copy in another type. A real number loses its fraction in an integer type, an integer
   * wraps around, and a complex number loses its imaginary part.
   */
  public Tensor cast(TensorLike values, Type type) {
    return scope.result(own -> Maps.copyOf(own, values, type));
  }

  /** Writes values to a tensor. They are broadcast and cast to it, and may overlap it. */
  public void copy(TensorLike from, Tensor to) {
    try (Scope own = scope.inner()) {
      Maps.copy(own, "copy", from.asFormula(), to);
    }
  }

  /** Sets every element of a tensor. */
  public void fill(Tensor tensor, Number value) {
    scope.requireOpen();
    Maps.copy(scope, "fill", Creation.number("fill", value, tensor.type), tensor);
  }

  /** Does what {@link Tensor#reshape} does, and copies the tensor where there is no such view. */
  public Tensor reshape(Tensor tensor, long... shape) {
    Tensor view = tensor.reshapedOrNull(shape);
    return view != null ? view : scope.result(own -> Maps.contiguous(own, tensor).reshape(shape));
  }

  /** Joins tensors along one of their axes. */
  public Tensor concatenate(int axis, Tensor... parts) {
    return scope.result(own -> Creation.concatenate(own, "concatenate", axis, parts));
  }

  /** Joins tensors of one shape along a new axis. */
  public Tensor stack(int axis, Tensor... parts) {
    return scope.result(own -> Creation.stack(own, axis, parts));
  }

  /** Returns matrices with zeroes above their diagonal. */
  public Tensor lowerTriangle(Tensor matrices) {
    return scope.result(own -> Creation.triangle(own, matrices, true));
  }

  /** Returns matrices with zeroes below their diagonal. */
  public Tensor upperTriangle(Tensor matrices) {
    return scope.result(own -> Creation.triangle(own, matrices, false));
  }

  // Gathers and scatters

  /**
   * Returns the slices that the indices name along an axis, whose place their axes take. A negative
   * index counts from the end. It waits, to check them.
   */
  public Tensor take(Tensor values, Tensor indices, int axis) {
    return scope.result(own -> new Indexing(own, "take", values, indices, axis, false).take());
  }

  /** Does the same with an index for each element, as {@link #argsort} gives them. */
  public Tensor takeAlong(Tensor values, Tensor indices, int axis) {
    return scope.result(own -> new Indexing(own, "takeAlong", values, indices, axis, true).take());
  }

  /**
   * Writes values to the slices that {@link #take} would read. Of repeated indices the last wins.
   * It waits, and writes nothing if an index is out of range.
   */
  public void put(Tensor target, Tensor indices, Tensor values, int axis) {
    try (Scope own = scope.inner()) {
      new Indexing(own, "put", target, indices, axis, false).put(values);
    }
  }

  /** Does the same for the elements that {@link #takeAlong} would read. */
  public void putAlong(Tensor target, Tensor indices, Tensor values, int axis) {
    try (Scope own = scope.inner()) {
      new Indexing(own, "putAlong", target, indices, axis, true).put(values);
    }
  }

  // Reductions

  /**
   * Returns the sums along these axes, or with none given the sum of all. So do the other
   * reductions. Integers are added in 64 bits, and halves as floats.
   */
  public Tensor sum(TensorLike values, int... axes) {
    return scope.result(own -> Reduction.SUM.of(own, values, axes));
  }

  /** Returns the products. */
  public Tensor product(TensorLike values, int... axes) {
    return scope.result(own -> Reduction.PRODUCT.of(own, values, axes));
  }

  /** Returns the means. */
  public Tensor mean(TensorLike values, int... axes) {
    return scope.result(own -> Reduction.MEAN.of(own, values, axes));
  }

  /** Returns the means of the squared distances from the mean. */
  public Tensor variance(TensorLike values, int... axes) {
    return scope.result(own -> Reduction.VARIANCE.of(own, values, axes));
  }

  /** Returns the variances of a sample, whose divisor is one less than the count. */
  public Tensor sampleVariance(TensorLike values, int... axes) {
    return scope.result(own -> Reduction.SAMPLE_VARIANCE.of(own, values, axes));
  }

  /** Returns the standard deviations, which are the roots of {@link #variance}. */
  public Tensor std(TensorLike values, int... axes) {
    return scope.result(own -> Reduction.DEVIATION.of(own, values, axes));
  }

  /** Returns the minima. A NaN wins. */
  public Tensor min(TensorLike values, int... axes) {
    return scope.result(own -> Reduction.MIN.of(own, values, axes));
  }

  /** Returns the maxima. A NaN wins. */
  public Tensor max(TensorLike values, int... axes) {
    return scope.result(own -> Reduction.MAX.of(own, values, axes));
  }

  /** Returns where the minimum first is. Along several axes, the last counts fastest. */
  public Tensor argmin(TensorLike values, int... axes) {
    return scope.result(own -> Reduction.ARGMIN.of(own, values, axes));
  }

  /** Returns where the maximum first is. */
  public Tensor argmax(TensorLike values, int... axes) {
    return scope.result(own -> Reduction.ARGMAX.of(own, values, axes));
  }

  /** Returns whether any element is not zero. */
  public Tensor any(TensorLike values, int... axes) {
    return scope.result(own -> Reduction.ANY.of(own, values, axes));
  }

  /** Returns whether no element is zero. */
  public Tensor all(TensorLike values, int... axes) {
    return scope.result(own -> Reduction.ALL.of(own, values, axes));
  }

  // Order, and groups

  /** Sorts along the last axis. Equal elements keep their order, and NaNs come last. */
  public Tensor sort(Tensor values) {
    return sort(values, -1);
  }

  /** Does the same along any axis. */
  public Tensor sort(Tensor values, int axis) {
    return scope.result(own -> Sorts.sort(own, "sort", values, axis, false));
  }

  /** Returns the positions from which {@link #sort} would take its elements. */
  public Tensor argsort(Tensor values) {
    return argsort(values, -1);
  }

  /** Does the same along any axis. */
  public Tensor argsort(Tensor values, int axis) {
    return scope.result(own -> Sorts.sort(own, "argsort", values, axis, true));
  }

  /** Returns the k smallest along the last axis. Of equal elements the earlier comes first. */
  public Selection smallest(TensorLike values, long k) {
    return best(values, k, false);
  }

  /** Does the same for the largest. A NaN counts as larger than any number. */
  public Selection largest(TensorLike values, long k) {
    return best(values, k, true);
  }

  private Selection best(TensorLike values, long k, boolean isLargest) {
    try (Scope own = scope.inner()) {
      Selection best = Selections.best(own, values, k, isLargest);
      return new Selection(own.keep(best.values()), own.keep(best.indices()));
    }
  }

  /** Returns for each element the sum of it and of those before it along an axis. */
  public Tensor prefixSum(TensorLike values, int axis) {
    return scope.result(own -> Scans.prefixSum(own, values, axis, Types.ofSum(values.type)));
  }

  /**
   * Returns those elements of the first operand for which an expression is true, along one axis. It
   * waits, to learn their number.
   */
  public Tensor filter(String condition, Object... operands) {
    return scope.result(own -> Scans.filter(own, Formula.of(condition, operands)));
  }

  /** Returns the flat positions of the elements that are not zero. It waits. */
  public Tensor nonzero(TensorLike values) {
    return scope.result(own -> Scans.compact(own, "nonzero", values, null));
  }

  /** Returns each value once, in ascending order. It waits. */
  public Tensor unique(Tensor values) {
    return scope.result(own -> Sorts.unique(own, values, false).values());
  }

  /** Does the same, and counts them. */
  public Counts uniqueCounts(Tensor values) {
    try (Scope own = scope.inner()) {
      Counts found = Sorts.unique(own, values, true);
      return new Counts(own.keep(found.values()), own.keep(found.counts()));
    }
  }

  /**
   * Adds up the values, or the rows, that have the same key. The keys are from 0 to below {@code
   * count}, which is the size of the result's first axis. It waits, to check them. The last bits of
   * real sums can differ from run to run.
   */
  public Tensor sumBy(Tensor keys, Tensor values, long count) {
    return scope.result(own -> Bins.sumBy(own, keys, values, count));
  }

  /** Counts how often each key from 0 to below {@code count} occurs. It waits, to check them. */
  public Tensor countBy(Tensor keys, long count) {
    return scope.result(own -> Bins.countBy(own, keys, count));
  }

  /**
   * Counts the values in each of some bins of equal width. A bin has its lower edge, and the last
   * also its upper one. Other values are left out.
   */
  public Tensor histogram(Tensor values, long bins, double low, double high) {
    return scope.result(own -> Bins.histogram(own, values, bins, low, high));
  }

  // Linear algebra

  /**
   * Multiplies matrices, which are the last two axes. Earlier axes are a batch, and are broadcast.
   * A tensor of one axis is a row on the left, and a column on the right.
   */
  public Tensor matmul(Tensor a, Tensor b) {
    return scope.result(own -> Products.matmul(own, a, b));
  }

  /**
   * Does the same, and lets the GPU round floats to TF32, which keeps 10 bits of their fraction.
   */
  public Tensor matmulTf32(Tensor a, Tensor b) {
    return scope.result(own -> Products.matmul(own, a, b, true));
  }

  /**
   * Returns {@code activation(input @ weights.t() + bias)}, where it can in one kernel. The weights
   * have a row for each output. The bias may be null.
   */
  public Tensor linear(Tensor input, Tensor weights, Tensor bias, Activation activation) {
    return scope.result(
        own ->
            Products.linear(
                own, input, weights, bias, Objects.requireNonNull(activation, "activation")));
  }

  /**
   * Returns the x for which {@code matmul(a, x)} is b. Like the factorisations, it takes a batch
   * too, and waits.
   */
  public Tensor solve(Tensor a, Tensor b) {
    return scope.result(own -> new Algebra(own, "solve", a).solve(b));
  }

  /** Returns the inverse of a square matrix. */
  public Tensor inverse(Tensor a) {
    return scope.result(own -> new Algebra(own, "inverse", a).inverse());
  }

  /** Returns the x that brings {@code matmul(a, x)} nearest to b, and of several the shortest. */
  public Tensor leastSquares(Tensor a, Tensor b) {
    return scope.result(own -> new Algebra(own, "leastSquares", a).leastSquares(b));
  }

  /** Returns the lower Cholesky factor of a positive definite matrix, from its lower triangle. */
  public Tensor cholesky(Tensor a) {
    return scope.result(own -> new Algebra(own, "cholesky", a).cholesky());
  }

  /** Returns the reduced QR factors. */
  public Qr qr(Tensor a) {
    try (Scope own = scope.inner()) {
      Qr found = new Algebra(own, "qr", a).qr();
      return new Qr(own.keep(found.q()), own.keep(found.r()));
    }
  }

  /** Returns the reduced singular value decomposition. */
  public Svd svd(Tensor a) {
    try (Scope own = scope.inner()) {
      Svd found = new Algebra(own, "svd", a).svd(true);
      return new Svd(own.keep(found.u()), own.keep(found.s()), own.keep(found.vt()));
    }
  }

  /** Returns the singular values alone, the largest first. */
  public Tensor singularValues(Tensor a) {
    return scope.result(own -> new Algebra(own, "singularValues", a).svd(false).s());
  }

  /** Decomposes a symmetric or Hermitian matrix, from its lower triangle. */
  public Eigen symmetricEigen(Tensor a) {
    try (Scope own = scope.inner()) {
      Eigen found = new Algebra(own, "symmetricEigen", a).eigen(true);
      return new Eigen(own.keep(found.values()), own.keep(found.vectors()));
    }
  }

  /** Returns its eigenvalues alone, the smallest first. */
  public Tensor symmetricEigenvalues(Tensor a) {
    return scope.result(own -> new Algebra(own, "symmetricEigenvalues", a).eigen(false).values());
  }

  // Fourier transforms

  /** Returns the discrete Fourier transform along the last axis. */
  public Tensor fft(Tensor values) {
    return scope.result(own -> new Fourier(own, values, 1).complex(false));
  }

  /** Returns the inverse of {@link #fft}. */
  public Tensor ifft(Tensor spectrum) {
    return scope.result(own -> new Fourier(own, spectrum, 1).complex(true));
  }

  /** Transforms n real numbers to the first n / 2 + 1 frequencies, which the others mirror. */
  public Tensor rfft(Tensor values) {
    return scope.result(own -> new Fourier(own, values, 1).fromReal());
  }

  /** Returns the inverse of {@link #rfft}, for an even n. */
  public Tensor irfft(Tensor spectrum) {
    return scope.result(own -> new Fourier(own, spectrum, 1).toReal());
  }

  /** Does the same for a given length of the last axis. */
  public Tensor irfft(Tensor spectrum, long length) {
    return scope.result(own -> new Fourier(own, spectrum, 1).toReal(length));
  }

  /** Does what {@link #fft(Tensor)} does, along the last two axes. */
  public Tensor fft2(Tensor values) {
    return scope.result(own -> new Fourier(own, values, 2).complex(false));
  }

  /** Does what {@link #ifft(Tensor)} does, along the last two axes. */
  public Tensor ifft2(Tensor spectrum) {
    return scope.result(own -> new Fourier(own, spectrum, 2).complex(true));
  }

  /** Does what {@link #rfft(Tensor)} does, along the last two axes. */
  public Tensor rfft2(Tensor values) {
    return scope.result(own -> new Fourier(own, values, 2).fromReal());
  }

  /** Does what {@link #irfft(Tensor)} does, along the last two axes. */
  public Tensor irfft2(Tensor spectrum) {
    return scope.result(own -> new Fourier(own, spectrum, 2).toReal());
  }

  /** Does the same for a given length of the last axis. */
  public Tensor irfft2(Tensor spectrum, long length) {
    return scope.result(own -> new Fourier(own, spectrum, 2).toReal(length));
  }

  /** Does what {@link #fft(Tensor)} does, along the last three axes. */
  public Tensor fft3(Tensor values) {
    return scope.result(own -> new Fourier(own, values, 3).complex(false));
  }

  /** Does what {@link #ifft(Tensor)} does, along the last three axes. */
  public Tensor ifft3(Tensor spectrum) {
    return scope.result(own -> new Fourier(own, spectrum, 3).complex(true));
  }

  /** Does what {@link #rfft(Tensor)} does, along the last three axes. */
  public Tensor rfft3(Tensor values) {
    return scope.result(own -> new Fourier(own, values, 3).fromReal());
  }

  /** Does what {@link #irfft(Tensor)} does, along the last three axes. */
  public Tensor irfft3(Tensor spectrum) {
    return scope.result(own -> new Fourier(own, spectrum, 3).toReal());
  }

  /** Does the same for a given length of the last axis. */
  public Tensor irfft3(Tensor spectrum, long length) {
    return scope.result(own -> new Fourier(own, spectrum, 3).toReal(length));
  }

  // Files

  /** Reads a file of NumPy's. One that is cut short or malformed is an IOException. */
  public Tensor readNpy(Path file) throws IOException {
    return TensorFiles.readNpy(scope, file);
  }

  /** Reads all tensors of a safetensors file, by their names. */
  public Map<String, Tensor> readSafetensors(Path file) throws IOException {
    return TensorFiles.readSafetensors(scope, file);
  }

  /** Writes a file for NumPy. If that fails, an old file of the name stays as it was. */
  public void writeNpy(Path file, Tensor tensor) throws IOException {
    TensorFiles.writeNpy(scope, file, tensor);
  }

  /** Does the same for a safetensors file. */
  public void writeSafetensors(Path file, Map<String, Tensor> tensors) throws IOException {
    TensorFiles.writeSafetensors(scope, file, tensors);
  }
}
