package jcuda.rs.spark;

import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import jcuda.rs.collective.Communicator;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;
import scala.runtime.AbstractFunction1;

/**
 * Tasks that run at the same time, each on a GPU of its own, and share a {@link Communicator}.
 *
 * <pre>{@code
 * List<Long> totals = Gang.ofAll().run(Batches.of(frame, "x"), (ranks, batches) -> {
 *   ...
 *   ranks.allReduce(total, Reduction.SUM);
 *   return total.get(0);
 * });
 * }</pre>
 *
 * <p>If one task fails or is killed, the others are aborted, and Spark runs them all again, up to
 * {@code spark.stage.maxConsecutiveAttempts} times. Only an attempt in which none failed gives
 * results. Starting takes a second or two, so loop within one run.
 *
 * <p>It never changes: each method returns a new one.
 */
public final class Gang {
  private static final int ALL = 0;

  private final int ranks;
  private final Duration timeout;

  /**
   * What each rank does. It runs in an executor, where {@link GpuTask#current} has its GPU.
   *
   * @param <T> what the ranks share out
   * @param <R> a rank's result, which must be serialisable
   */
  @FunctionalInterface
  public interface Work<T, R> extends Serializable {
    /** Takes the rank's communicator and its share of the data, which may be empty. */
    R call(Communicator ranks, Iterator<T> share) throws Exception;
  }

  private Gang(int ranks, Duration timeout) {
    this.ranks = ranks;
    this.timeout = timeout;
  }

  /** Returns one with a rank for each GPU of the application. */
  public static Gang ofAll() {
    return new Gang(ALL, Communicator.DEFAULT_TIMEOUT);
  }

  /** Returns one with this many ranks. A single rank needs no NCCL, and no setting. */
  public static Gang of(int ranks) {
    if (ranks < 1) {
      throw new IllegalArgumentException("A gang cannot have " + ranks + " ranks");
    }
    return new Gang(ranks, Communicator.DEFAULT_TIMEOUT);
  }

  /**
   * Sets how long a rank waits for the others, which is otherwise ten minutes. The gang waits as
   * long for executors that are starting, and at least half a minute.
   */
  public Gang timeout(Duration timeout) {
    if (timeout.isNegative() || timeout.isZero()) {
      throw new IllegalArgumentException("The timeout must be positive, not " + timeout);
    }
    return new Gang(ranks, timeout);
  }

  /**
   * Runs the work, and returns the ranks' results in their order. If there are as many partitions
   * as ranks, each rank has that of its number. Otherwise the items are shuffled.
   *
   * @throws IllegalArgumentException if the application can never have so many GPUs
   * @throws IllegalStateException if its settings allow no gang, or its executors do not come
   * @throws SparkException if every attempt has failed
   */
  public <T, R> List<R> run(JavaRDD<T> items, Work<T, R> work)
      throws SparkException, InterruptedException {
    int size = sizeIn(items.context());
    return start(items.getNumPartitions() == size ? items : items.repartition(size), work);
  }

  /**
   * Does the same for the batches of a DataFrame, which are dealt out to the ranks in no particular
   * order. A null in one of their columns fails the job.
   */
  public <R> List<R> run(Batches batches, Work<Batch, R> work)
      throws SparkException, InterruptedException {
    Objects.requireNonNull(work, "work");
    Work<PackedRows, R> unpacking = (ranks, share) -> work.call(ranks, new Uploads(share));
    return start(batches.dealtTo(sizeIn(batches.context())), unpacking);
  }

  private int sizeIn(SparkContext spark) throws InterruptedException {
    if (ranks == ALL) {
      return new Slots(spark).awaitAll(timeout);
    }
    if (ranks > 1) {
      new Slots(spark).await(ranks, timeout);
    }
    return ranks;
  }

  private <T, R> List<R> start(JavaRDD<T> shares, Work<T, R> work)
      throws SparkException, InterruptedException {
    int size = shares.getNumPartitions();
    JavaRDD<T> together =
        size == 1
            ? shares
            : shares
                .rdd()
                .barrier()
                .mapPartitions(new Same<>(), false, shares.classTag())
                .toJavaRDD();
    // Spark tries a barrier stage again only if a shuffle follows it.
    JavaFutureAction<List<Tuple2<Integer, R>>> job =
        together
            .mapPartitionsToPair(
                new GangMember<>(
                    shares.context().isLocal(), size, timeout, Objects.requireNonNull(work)))
            .partitionBy(new HashPartitioner(1))
            .collectAsync();
    List<R> results = new ArrayList<>(Collections.nCopies(size, null));
    try {
      await(job, size, new Slots(shares.context()))
          .forEach(each -> results.set(each._1(), each._2()));
    } finally {
      job.cancel(true);
    }
    return results;
  }

  /** Spark would wait for ever for an executor that is not replaced. */
  private <V> V await(JavaFutureAction<V> job, int size, Slots slots)
      throws SparkException, InterruptedException {
    for (long lastWhole = System.nanoTime(); ; ) {
      try {
        return job.get(1, TimeUnit.SECONDS);
      } catch (ExecutionException failed) {
        throw new SparkException("The gang has failed: " + failed.getCause(), failed.getCause());
      } catch (TimeoutException running) {
        if (size == 1 || slots.now() >= size) {
          lastWhole = System.nanoTime();
        } else {
          slots.requireInTime(size, lastWhole, timeout);
        }
      }
    }
  }

  private static final class Same<V> extends AbstractFunction1<V, V> implements Serializable {
    private static final long serialVersionUID = 1;

    @Override
    public V apply(V value) {
      return value;
    }
  }

  /** Puts one batch at a time on the GPU. */
  private static final class Uploads implements Iterator<Batch> {
    private final Iterator<PackedRows> packed;
    private final GpuTask task = GpuTask.current();
    private Batch last;

    Uploads(Iterator<PackedRows> packed) {
      this.packed = packed;
      task.closeWithTask((AutoCloseable) this::endLast);
    }

    @Override
    public boolean hasNext() {
      return packed.hasNext();
    }

    @Override
    public Batch next() {
      PackedRows rows = packed.next();
      endLast();
      last = new Batch(task, rows);
      return last;
    }

    private void endLast() {
      if (last != null) {
        last.end();
        last = null;
      }
    }
  }
}
