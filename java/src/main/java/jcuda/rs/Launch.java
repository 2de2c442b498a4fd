package jcuda.rs;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * How many threads run a kernel, and on which stream. It never changes: each method returns a new
 * one, so a Launch can be kept and shared.
 *
 * <pre>{@code
 * Launch.over(n).on(stream)
 * Launch.grid(8, 8).block(16, 16).sharedBytes(4096)
 * }</pre>
 */
public final class Launch {
  /** Small enough to spread a short launch over the GPU, and large enough to fill it. */
  private static final int USUAL_THREADS = 256;

  private static final int WARP = 32;
  private static final int MOST_BLOCKS_IN_Y_AND_Z = 65_535;

  private final long[] size;
  private final boolean countsThreads;

  /** Null if the kernel's limit decides. */
  private final int[] block;

  /** Zeroes for none. */
  final int[] cluster;

  final int sharedBytes;
  final boolean isCooperative;

  /** Null for the default one. */
  final GpuStream stream;

  /** The last answer of {@link #shapeFor}, which saves a launch its divisions. */
  private Shape lastShape;

  /** A grid and a block. Its fields are final, so any thread may read it. */
  static final class Shape {
    final int[] grid;
    final int[] block;
    final boolean isEmpty;
    private final int limit;
    private final int[] ownCluster;

    private Shape(int[] grid, int[] block, LoadedFunction kernel) {
      this.grid = grid;
      this.block = block;
      limit = kernel.mostThreads;
      ownCluster = kernel.cluster;
      isEmpty = grid[0] == 0 || grid[1] == 0 || grid[2] == 0;
    }
  }

  private Launch(
      long[] size,
      boolean countsThreads,
      int[] block,
      int[] cluster,
      int sharedBytes,
      boolean isCooperative,
      GpuStream stream) {
    this.size = size;
    this.countsThreads = countsThreads;
    this.block = block;
    this.cluster = cluster;
    this.sharedBytes = sharedBytes;
    this.isCooperative = isCooperative;
    this.stream = stream;
  }

  /**
   * Gives each element a thread, in one to three dimensions. The last blocks may have more, so the
   * kernel must test its index. With no elements nothing is launched.
   */
  public static Launch over(long... elements) {
    return new Launch(three("over", elements, 0), true, null, new int[3], 0, false, null);
  }

  /** Takes the number of blocks, in one to three dimensions. */
  public static Launch grid(long... blocks) {
    return new Launch(three("grid", blocks, 0), false, null, new int[3], 0, false, null);
  }

  /** Sets the threads of a block. Without this it has 256, or what the kernel allows. */
  public Launch block(int... threads) {
    return new Launch(
        size, countsThreads, three("block", threads), cluster, sharedBytes, isCooperative, stream);
  }

  /**
   * Sets the blocks of a cluster, which needs compute capability 9.0. A kernel with {@code
   * __cluster_dims__} has its own.
   */
  public Launch cluster(int... blocks) {
    return new Launch(
        size, countsThreads, block, three("cluster", blocks), sharedBytes, isCooperative, stream);
  }

  /** Sets the size of each block's {@code extern __shared__} array, up to what the GPU has. */
  public Launch sharedBytes(int bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("Launch.sharedBytes cannot be " + bytes);
    }
    return new Launch(size, countsThreads, block, cluster, bytes, isCooperative, stream);
  }

  /**
   * Has all blocks run at the same time, so that the kernel can call {@code this_grid().sync()}.
   * There can be at most {@link Kernel#residentBlocks} of them.
   */
  public Launch cooperative() {
    return new Launch(size, countsThreads, block, cluster, sharedBytes, true, stream);
  }

  /** Sets the stream. Without this it is the default one. */
  public Launch on(GpuStream stream) {
    return new Launch(
        size,
        countsThreads,
        block,
        cluster,
        sharedBytes,
        isCooperative,
        Objects.requireNonNull(stream, "stream"));
  }

  @Override
  public String toString() {
    return (countsThreads ? "Launch.over" : "Launch.grid")
        + listed(Arrays.toString(size))
        + (block == null ? "" : ".block" + listed(Arrays.toString(block)))
        + (cluster[0] == 0 ? "" : ".cluster" + listed(Arrays.toString(cluster)))
        + (sharedBytes == 0 ? "" : ".sharedBytes(" + sharedBytes + ")")
        + (isCooperative ? ".cooperative()" : "");
  }

  private static String listed(String array) {
    return "(" + array.substring(1).replaceFirst("(, 1)*]", ")");
  }

  Shape shapeFor(LoadedFunction kernel) {
    int limit = kernel.mostThreads;
    Shape last = lastShape;
    if (last != null && last.limit == limit && last.ownCluster == kernel.cluster) {
      return last;
    }
    int[] steps = kernel.cluster == null ? cluster : kernel.cluster;
    if (cluster[0] != 0 && !Arrays.equals(cluster, steps)) {
      throw refusal(kernel, "it has __cluster_dims__" + listed(Arrays.toString(steps)));
    }
    int[] threads = block == null ? usualBlock(Math.min(limit, USUAL_THREADS)) : block;
    if ((double) threads[0] * threads[1] * threads[2] > limit) {
      throw refusal(kernel, "a block of it has at most " + limit + " threads");
    }
    int[] grid = new int[3];
    for (int axis = 0; axis < 3; axis++) {
      long blocks = countsThreads ? divideUp(size[axis], threads[axis]) : size[axis];
      int step = Math.max(1, steps[axis]);
      if (!countsThreads && blocks % step != 0) {
        throw refusal(
            kernel,
            "the grid must be a multiple of the cluster"
                + listed(Arrays.toString(steps)).replace("(", " ("));
      }
      int most = axis == 0 ? Integer.MAX_VALUE : MOST_BLOCKS_IN_Y_AND_Z;
      if (divideUp(blocks, step) > most / step) {
        throw refusal(kernel, "a grid has at most " + most + " blocks in " + "xyz".charAt(axis));
      }
      grid[axis] = (int) divideUp(blocks, step) * step;
    }
    Shape shape = new Shape(grid, threads, kernel);
    lastShape = shape;
    return shape;
  }

  IllegalArgumentException refusal(LoadedFunction kernel, String reason) {
    return new IllegalArgumentException(kernel + " cannot take " + this + ": " + reason);
  }

  private int[] usualBlock(int threads) {
    int width = countsThreads && size[1] > 1 ? Math.min(WARP, threads) : threads;
    return new int[] {width, threads / width, 1};
  }

  private static long divideUp(long number, int step) {
    return number == 0 ? 0 : (number - 1) / step + 1;
  }

  private static int[] three(String method, int[] sizes) {
    long[] wide = three(method, IntStream.of(sizes).asLongStream().toArray(), 1);
    return new int[] {(int) wide[0], (int) wide[1], (int) wide[2]};
  }

  private static long[] three(String method, long[] sizes, int least) {
    long[] all = {1, 1, 1};
    System.arraycopy(sizes, 0, all, 0, Math.min(3, sizes.length));
    if (sizes.length == 0
        || sizes.length > 3
        || Math.min(all[0], Math.min(all[1], all[2])) < least) {
      throw new IllegalArgumentException(
          "Launch."
              + method
              + " takes one to three sizes from "
              + least
              + " on, not "
              + Arrays.toString(sizes));
    }
    return all;
  }
}
