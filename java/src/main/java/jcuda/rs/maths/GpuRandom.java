package jcuda.rs.maths;

import java.util.concurrent.atomic.AtomicLong;
import jcuda.rs.Type;

/**
 * Random tensors from a seed. The same seed and the same calls give the same numbers. In a graph,
 * each run gives new ones. The tensors belong to the {@link Ops} that made this.
 *
 * <p>The generator is Philox 4x32-10, which is not meant for secrets.
 */
public final class GpuRandom {
  /** How often a thread draws. */
  private static final int DRAWS = 4;

  private final Scope scope;
  private final long seed;
  private final AtomicLong calls;

  /** Counted up by each recorded call, on the GPU. */
  private final Tensor runs;

  GpuRandom(Scope scope, long seed) {
    this(scope, seed, new AtomicLong(), scope.allocate(Type.I64));
  }

  private GpuRandom(Scope scope, long seed, AtomicLong calls, Tensor runs) {
    this.scope = scope;
    this.seed = seed;
    this.calls = calls;
    this.runs = runs;
  }

  /** Returns this same generator for another Ops, such as a scope, which then owns the tensors. */
  public GpuRandom on(Ops ops) {
    return new GpuRandom(ops.scope, seed, calls, runs);
  }

  /** Returns real numbers from 0 up to, and without, 1. */
  public Tensor uniform(Type type, long... shape) {
    return real("uniform", "Uniform", type, shape);
  }

  /** Returns real numbers of the normal distribution, with mean 0 and variance 1. */
  public Tensor normal(Type type, long... shape) {
    return real("normal", "Normal", type, shape);
  }

  private Tensor real(String operation, String distribution, Type type, long[] shape) {
    if (type.kind() != Type.Kind.REAL) {
      throw new IllegalArgumentException(operation + " makes real numbers, not " + type);
    }
    return scope.result(
        own -> {
          Tensor result = own.allocate(type, shape.clone());
          run(begin(result).begin(distribution, type).end(), result, type == Type.F64 ? 2 : 4);
          return result;
        });
  }

  /** Returns whole numbers from {@code low} up to, and without, {@code high}. */
  public Tensor integers(Type type, long low, long high, long... shape) {
    if (!Types.isInteger(type)
        || low >= high
        || !Types.holds(type, low)
        || !Types.holds(type, high - 1)) {
      throw new IllegalArgumentException(
          "There are no " + type + " integers from " + low + " to below " + high);
    }
    return scope.result(own -> integers(own.allocate(type, shape.clone()), low, high - low));
  }

  private Tensor integers(Tensor out, long low, long range) {
    boolean isWide = range >>> 32 != 0;
    run(
        begin(out).begin("Integers", out.type, isWide).integers(low, range).end(),
        out,
        isWide ? 1 : 2);
    return out;
  }

  /** Returns the numbers from 0 up to, and without, {@code length} in random order, as I64. */
  public Tensor permutation(long length) {
    return scope.result(
        own ->
            Sorts.sort(
                own, "permutation", integers(own.allocate(Type.U64, length), 0, -1), 0, true));
  }

  private Call begin(Tensor out) {
    boolean isRecorded = scope.stream.isCapturing();
    if (isRecorded) {
      Maps.store(scope, Formula.of("a + 1", runs), runs);
    }
    return new Call(scope, "random.cu", "draw", DRAWS)
        .sets(out)
        .integers(out.length, seed, calls.getAndIncrement())
        .reads(Type.I64, isRecorded ? runs : null);
  }

  private static void run(Call call, Tensor out, int perDraw) {
    call.runThreads(Shapes.divideUp(out.length, DRAWS * perDraw));
  }
}
