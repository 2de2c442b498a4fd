package jcuda.rs.maths;

import java.util.Arrays;
import jcuda.rs.Type;

/** Prefix sums, and the filters that are built on them. */
final class Scans {
  /** How much of a row one warp takes. */
  static final int CHUNK = 2048;

  /** So many threads keep any GPU busy. */
  private static final int THREADS_WANTED = 1 << 18;

  private static final int SHORTEST_COLUMN_CHUNK = 32;

  private Scans() {}

  static Tensor prefixSum(Scope scope, TensorLike values, int axis, Type type) {
    int at = values.axis(axis);
    Tensor result = scope.allocate(type, values.shape);
    if (values.length > 0) {
      long outer = Shapes.product(values.shape, 0, at);
      long length = values.shape[at];
      long inner = values.length / outer / length;
      Tensor in = Maps.contiguous(scope, values);
      if (inner == 1 && length >= Call.LANES) {
        scanRows(scope, in, result, outer, length);
      } else {
        scanColumns(scope, in, result, outer, length, inner);
      }
    }
    return result;
  }

  private static void scanRows(Scope scope, Tensor in, Tensor out, long rows, long length) {
    Type working = Types.widened(out.type);
    long chunks = Shapes.divideUp(length, CHUNK);
    Tensor upTo = chunks == 1 ? null : sumsUpToChunks(scope, in, working, rows, length);
    int width = packWidth(in, out.type, rows, length);
    new Call(scope, "scan.cu", "scanRows", width, width > 2 ? 4 : 8)
        .sets(out)
        .reads(working, upTo)
        .reads(in)
        .integers(rows, length, CHUNK, chunks)
        .runWarps(rows * chunks);
  }

  /** Returns for each chunk of each row the sum of the row up to the chunk's end. */
  private static Tensor sumsUpToChunks(Scope scope, Tensor in, Type type, long rows, long length) {
    long chunks = Shapes.divideUp(length, CHUNK);
    Tensor sums = scope.allocate(type, rows, chunks);
    int width = packWidth(in, in.type, rows, length);
    new Call(scope, "scan.cu", "sumRowChunks", width, width > 2 ? 4 : 8)
        .sets(sums)
        .reads(in)
        .integers(rows, length, CHUNK, chunks)
        .runWarps(sums.length);
    return chunks == 1 ? sums : prefixSum(scope, sums, 1, type);
  }

  private static int packWidth(Tensor in, Type widest, long rows, long length) {
    long misfits = Walk.PACK_BYTES / widest.bytes() | in.alignment() / in.type.bytes();
    return (int) Long.lowestOneBit(rows == 1 ? misfits : misfits | length);
  }

  private static void scanColumns(
      Scope scope, Tensor in, Tensor out, long outer, long length, long inner) {
    Type working = Types.widened(out.type);
    // With nearly enough columns, a second pass costs more than the idle threads do.
    boolean hasEnough = outer * inner >= THREADS_WANTED / 4;
    long chunk =
        hasEnough
            ? length
            : Math.max(
                SHORTEST_COLUMN_CHUNK, Shapes.divideUp(length, THREADS_WANTED / (outer * inner)));
    long chunks = Shapes.divideUp(length, chunk);
    Tensor upTo = null;
    if (chunks > 1) {
      Tensor sums = scope.allocate(working, outer, chunks, inner);
      new Call(scope, "scan.cu", "scanColumns", false)
          .sets(sums)
          .reads(working, null)
          .reads(in)
          .integers(outer, length, inner, chunk, chunks)
          .runThreads(sums.length);
      upTo = prefixSum(scope, sums, 1, working);
    }
    new Call(scope, "scan.cu", "scanColumns", true)
        .sets(out)
        .reads(working, upTo)
        .reads(in)
        .integers(outer, length, inner, chunk, chunks)
        .runThreads(outer * chunks * inner);
  }

  static Tensor filter(Scope scope, Formula condition) {
    if (!condition.beginsWithTensor()) {
      throw new IllegalArgumentException(
          "filter keeps elements of its first operand, which must be a tensor");
    }
    Tensor values = condition.tensors[0];
    if (!Arrays.equals(values.shape, condition.shape)) {
      values = values.broadcastTo(condition.shape);
    }
    return compact(scope, "filter", condition, values);
  }

  /** Returns the values where the marks are true or, given null for those, the flat indexes. */
  static Tensor compact(Scope scope, String operation, TensorLike marks, Tensor values) {
    scope.requireRunning(operation);
    Type type = values == null ? Type.I64 : values.type;
    if (marks.length == 0) {
      return scope.allocate(type, 0);
    }
    Tensor flags = Maps.contiguous(scope, marks, Type.BOOL);
    Tensor upTo = sumsUpToChunks(scope, flags, Type.I64, 1, flags.length);
    Tensor in = values == null ? null : Maps.contiguous(scope, values);
    long count =
        scope.stream.download(upTo.region().asLongs().slice(upTo.length - 1, upTo.length))[0];
    Tensor result = scope.allocate(type, count);
    new Call(scope, "scan.cu", "compact", values == null)
        .sets(result)
        .reads(type, in)
        .reads(flags)
        .reads(upTo)
        .integers(flags.length, CHUNK, upTo.length)
        .runWarps(upTo.length);
    return result;
  }
}
