package jcuda.rs.collective;

import static jcuda.nccl.ncclDataType.ncclUint8;
import static jcuda.nccl.ncclResult.ncclSuccess;
import static jcuda.rs.internal.calls.Nccl.ncclAllGather;
import static jcuda.rs.internal.calls.Nccl.ncclAllReduce;
import static jcuda.rs.internal.calls.Nccl.ncclBroadcast;
import static jcuda.rs.internal.calls.Nccl.ncclGetUniqueId;
import static jcuda.rs.internal.calls.Nccl.ncclRecv;
import static jcuda.rs.internal.calls.Nccl.ncclReduce;
import static jcuda.rs.internal.calls.Nccl.ncclReduceScatter;
import static jcuda.rs.internal.calls.Nccl.ncclSend;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import jcuda.CudaException;
import jcuda.nccl.ncclUniqueId;
import jcuda.rs.GpuArray;
import jcuda.rs.GpuStream;
import jcuda.rs.IntArray;
import jcuda.rs.maths.Tensor;

/**
 * One GPU's place among several that exchange arrays, in one process or in many. Each of them is a
 * <em>rank</em>, with a number from 0.
 *
 * <pre>{@code
 * byte[] id = Communicator.newId();   // in one process, which hands it to the others
 * try (Communicator ranks = Communicator.join(stream, id, rank, size)) {
 *   ranks.allReduce(gradient, Reduction.SUM);
 *   float[] total = gradient.toArray();
 * }
 * }</pre>
 *
 * <p>Every rank must call the same collectives in the same order, with the same types and lengths.
 * Each is queued on the communicator's stream, and is ordered as a kernel is. A tensor must be
 * contiguous.
 *
 * <p>An operation is given up when NCCL reports a failure, when the stream has been at it for
 * longer than the timeout, or when another rank gives one up. From then on the communicator throws
 * a {@link CudaException}, and so does each use of an array that the operation wrote, or that was
 * computed from one. Other arrays stay usable, and a new communicator can take this one's place.
 */
public final class Communicator implements AutoCloseable {
  /** How long the ranks wait for each other, unless they are given another time. */
  public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(10);

  private static final Duration LONGEST_TIMEOUT = Duration.ofDays(365 * 100);
  private static final int ID_BYTES = 128;
  private static final AtomicLong SERIALS = new AtomicLong();

  final long serial = SERIALS.incrementAndGet();

  /** Null if it is alone. */
  final Link link;

  private final GpuStream stream;
  private final int rank;
  private final int size;
  private final Set<Communicator> open;

  Communicator(GpuStream stream, ncclUniqueId id, int rank, int size, long timeoutNanos) {
    this.stream = Objects.requireNonNull(stream, "stream");
    this.rank = rank;
    this.size = size;
    open = OpenCommunicators.of(stream.gpu()).all;
    try {
      link = id == null ? null : new Link(stream, id, rank, size, timeoutNanos);
    } catch (UnsatisfiedLinkError noNccl) {
      throw new CudaException(noNccl.getMessage(), noNccl);
    }
    open.add(this);
  }

  /**
   * Returns the id of a new communicator, as plain bytes for {@link #join}. It serves once, and
   * this process must live until all ranks have joined.
   *
   * @throws CudaException with the reason, if there is no NCCL
   */
  public static byte[] newId() {
    ncclUniqueId id = new ncclUniqueId();
    int status;
    try {
      status = ncclGetUniqueId(id);
    } catch (UnsatisfiedLinkError noNccl) {
      throw new CudaException(noNccl.getMessage(), noNccl);
    }
    if (status != ncclSuccess) {
      throw Link.refused("making an id", status);
    }
    return id.internal;
  }

  /** Does the same as the other form, with {@link #DEFAULT_TIMEOUT}. */
  public static Communicator join(GpuStream stream, byte[] id, int rank, int size) {
    return join(stream, id, rank, size, DEFAULT_TIMEOUT);
  }

  /**
   * Waits until all ranks have joined, each with a GPU of its own.
   *
   * @param timeout how long this call, and each operation afterwards, may wait for the others
   * @throws CudaException if a rank has not come in time, or the thread is interrupted
   */
  public static Communicator join(
      GpuStream stream, byte[] id, int rank, int size, Duration timeout) {
    if (rank < 0 || rank >= size) {
      throw new IllegalArgumentException("There is no rank " + rank + " among " + size);
    }
    return joinAll(Collections.singletonList(stream), id, rank, size, timeout).get(0);
  }

  /** Does the same as the other form, with {@link #DEFAULT_TIMEOUT}. */
  public static List<Communicator> among(List<GpuStream> streams) {
    return among(streams, DEFAULT_TIMEOUT);
  }

  /**
   * Returns the ranks for several GPUs of this process, in the order of their streams. One thread
   * that calls for more than one of them must do so within a {@link #group}.
   */
  public static List<Communicator> among(List<GpuStream> streams, Duration timeout) {
    long gpus = streams.stream().map(each -> each.gpu().ordinal()).distinct().count();
    if (gpus == 0 || gpus != streams.size()) {
      throw new IllegalArgumentException(
          "Each rank needs a GPU of its own, but " + streams.size() + " streams are on " + gpus);
    }
    return joinAll(streams, newId(), 0, streams.size(), timeout);
  }

  /** Returns the only rank, so that a program for many GPUs runs on one. It needs no NCCL. */
  public static Communicator alone(GpuStream stream) {
    return new Communicator(stream, null, 0, 1, 0);
  }

  private static List<Communicator> joinAll(
      List<GpuStream> streams, byte[] id, int first, int size, Duration timeout) {
    if (Objects.requireNonNull(id, "id").length != ID_BYTES) {
      throw new IllegalArgumentException(
          "An id from newId() has " + ID_BYTES + " bytes, not " + id.length);
    }
    long nanos = nanosOf(timeout);
    ncclUniqueId known = new ncclUniqueId();
    known.internal = id.clone();
    return Joining.join(streams, known, first, size, nanos);
  }

  private static long nanosOf(Duration timeout) {
    if (Objects.requireNonNull(timeout, "timeout").isNegative() || timeout.isZero()) {
      throw new IllegalArgumentException("The timeout must be positive, not " + timeout);
    }
    return (timeout.compareTo(LONGEST_TIMEOUT) < 0 ? timeout : LONGEST_TIMEOUT).toNanos();
  }

  /**
   * Queues all operations that the code asks for on this thread as one, once it has returned. They
   * then make progress together, as sends and receives between the same ranks must. If the code
   * throws, none is queued.
   */
  public static void group(Runnable operations) {
    Group.collect(Objects.requireNonNull(operations, "operations"));
  }

  /** Returns its own number, from 0. */
  public int rank() {
    return rank;
  }

  /** Returns the number of ranks. */
  public int size() {
    return size;
  }

  /** Returns the stream that its operations are queued on. */
  public GpuStream stream() {
    return stream;
  }

  /** Sets how long each operation may take from now on, its wait for the other ranks included. */
  public void setTimeout(Duration timeout) {
    long nanos = nanosOf(timeout);
    if (link != null) {
      link.timeoutNanos = nanos;
    }
  }

  /** Replaces the values with the reduction of all ranks' values. */
  public void allReduce(GpuArray<?> values, Reduction reduction) {
    allReduce(values, values, reduction);
  }

  /** Does the same for a tensor. */
  public void allReduce(Tensor values, Reduction reduction) {
    allReduce(arrayOf(values), reduction);
  }

  /** Gives every rank the reduction of all ranks' values. */
  public void allReduce(GpuArray<?> from, GpuArray<?> to, Reduction reduction) {
    requireFitting("allReduce", from, to, 1);
    Elements all = new Elements("allReduce", from, reduction);
    add(
        "allReduce",
        from,
        to,
        (in, out, comm, on) -> ncclAllReduce(in, out, all.count, all.type, all.operator, comm, on));
  }

  /** Does the same for tensors. */
  public void allReduce(Tensor from, Tensor to, Reduction reduction) {
    allReduce(arrayOf(from), arrayOf(to), reduction);
  }

  /** Replaces the values of one rank, the root, with the reduction of all ranks' values. */
  public void reduce(GpuArray<?> values, Reduction reduction, int root) {
    Elements all = new Elements("reduce", Objects.requireNonNull(values, "values"), reduction);
    add(
        "reduce",
        values,
        isOwn(root) ? values : null,
        (in, out, comm, on) ->
            ncclReduce(in, in, all.count, all.type, all.operator, root, comm, on));
  }

  /** Does the same for a tensor. */
  public void reduce(Tensor values, Reduction reduction, int root) {
    reduce(arrayOf(values), reduction, root);
  }

  /** Replaces every rank's values with those of one rank, the root. */
  public void broadcast(GpuArray<?> values, int root) {
    long bytes = Objects.requireNonNull(values, "values").byteSize();
    add(
        "broadcast",
        isOwn(root) ? values : null,
        values,
        (in, out, comm, on) -> ncclBroadcast(out, out, bytes, ncclUint8, root, comm, on));
  }

  /** Does the same for a tensor. */
  public void broadcast(Tensor values, int root) {
    broadcast(arrayOf(values), root);
  }

  /** Gives every rank the parts of all ranks, end to end. The part may be its own slice of that. */
  public void allGather(GpuArray<?> part, GpuArray<?> whole) {
    gather("allGather", part, whole);
  }

  void gather(String call, GpuArray<?> part, GpuArray<?> whole) {
    requireFitting(call, part, whole, size);
    add(
        call,
        part,
        whole,
        (in, out, comm, on) -> ncclAllGather(in, out, part.byteSize(), ncclUint8, comm, on));
  }

  /** Does the same for tensors. */
  public void allGather(Tensor part, Tensor whole) {
    allGather(arrayOf(part), arrayOf(whole));
  }

  /** Reduces all ranks' values, and gives each rank its part. That may be its own slice of them. */
  public void reduceScatter(GpuArray<?> whole, GpuArray<?> part, Reduction reduction) {
    requireFitting("reduceScatter", part, whole, size);
    Elements own = new Elements("reduceScatter", part, reduction);
    add(
        "reduceScatter",
        whole,
        part,
        (in, out, comm, on) ->
            ncclReduceScatter(in, out, own.count, own.type, own.operator, comm, on));
  }

  /** Does the same for tensors. */
  public void reduceScatter(Tensor whole, Tensor part, Reduction reduction) {
    reduceScatter(arrayOf(whole), arrayOf(part), reduction);
  }

  /** Sends to one rank, which must receive as many bytes. An exchange needs a {@link #group}. */
  public void send(GpuArray<?> values, int peer) {
    long bytes = Objects.requireNonNull(values, "values").byteSize();
    requireRank(peer);
    add(
        "send",
        values,
        null,
        (in, out, comm, on) -> ncclSend(in, bytes, ncclUint8, peer, comm, on));
  }

  /** Does the same for a tensor. */
  public void send(Tensor values, int peer) {
    send(arrayOf(values), peer);
  }

  /** Replaces the values with those that one rank sends. */
  public void receive(GpuArray<?> values, int peer) {
    long bytes = Objects.requireNonNull(values, "values").byteSize();
    requireRank(peer);
    add(
        "receive",
        null,
        values,
        (in, out, comm, on) -> ncclRecv(out, bytes, ncclUint8, peer, comm, on));
  }

  /** Does the same for a tensor. */
  public void receive(Tensor values, int peer) {
    receive(arrayOf(values), peer);
  }

  /** Waits for this rank's operations so far, and throws if one was given up. */
  public void synchronize() {
    Group.requireNone("synchronize");
    requireOpen();
    if (link != null) {
      link.synchronize();
    } else {
      stream.synchronize();
    }
  }

  /**
   * Waits until every rank has called it. If it returns, no rank has given up an earlier operation.
   */
  public void barrier() {
    Group.requireNone("barrier");
    try (IntArray nothing = stream.allocateInts(1)) {
      allReduce(nothing, Reduction.SUM);
      synchronize();
    }
  }

  /**
   * Gives up its operations at once, so that whoever waits for them gets an exception. Any thread
   * may call it. The communicator must still be closed.
   */
  public void abort() {
    if (link != null) {
      link.abort();
    }
  }

  /**
   * Waits for its operations, and ends it. Closing the Gpu does so too.
   *
   * @throws CudaException if an operation was given up, and no method of this class has said so
   */
  @Override
  public void close() {
    if (open.remove(this) && link != null) {
      link.close();
    }
  }

  @Override
  public String toString() {
    return "Rank " + rank + " of " + size;
  }

  private void add(String call, GpuArray<?> from, GpuArray<?> to, Operation.Call nccl) {
    requireOpen();
    if (link != null && stream.isCapturing()) {
      throw new IllegalStateException(
          "A graph cannot hold " + call + ", since its runs would have no deadline");
    }
    Group.add(new Operation(this, call, from, to, nccl));
  }

  private void requireOpen() {
    if (!open.contains(this)) {
      throw new IllegalStateException("The Communicator is closed");
    }
  }

  private void requireRank(int other) {
    if (other < 0 || other >= size) {
      throw new IllegalArgumentException("There is no rank " + other + " among " + size);
    }
  }

  private boolean isOwn(int root) {
    requireRank(root);
    return root == rank;
  }

  /** NCCL works in place only on a rank's own part of the whole. */
  private void requireFitting(String call, GpuArray<?> part, GpuArray<?> whole, int parts) {
    long length = Objects.requireNonNull(part, "array").length();
    if (Objects.requireNonNull(whole, "array").type() != part.type()
        || whole.length() != length * parts) {
      throw new IllegalArgumentException(
          String.format(
              "%s with %s needs %d values of the same type, not %s",
              call, part, length * parts, whole));
    }
    long start = parts == 1 ? 0 : rank * length;
    if (part != whole
        && part.overlaps(whole)
        && !(part.slice(0, 1).overlaps(whole.slice(start, start + 1)))) {
      throw new IllegalArgumentException(
          String.format(
              "%s takes arrays that lie apart, or %s at index %d of %s", call, part, start, whole));
    }
  }

  private static GpuArray<?> arrayOf(Tensor tensor) {
    return Objects.requireNonNull(tensor, "tensor").array();
  }
}
