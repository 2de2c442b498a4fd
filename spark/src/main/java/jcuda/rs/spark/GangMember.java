package jcuda.rs.spark;

import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jcuda.rs.GpuStream;
import jcuda.rs.collective.Communicator;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.PairFlatMapFunction;
import scala.Tuple2;

/** One task of a gang: it joins the others, does the work, and gives its rank with the result. */
final class GangMember<T, R> implements PairFlatMapFunction<Iterator<T>, Integer, R> {
  private static final long serialVersionUID = 1;
  private static final long TICK_MILLIS = 50;

  /** In local mode, the id of each attempt of a stage while its ranks are joining. */
  private static final Map<String, byte[]> LOCAL_IDS = new ConcurrentHashMap<>();

  private final boolean isLocal;
  private final int size;
  private final Duration timeout;
  private final Gang.Work<T, R> work;

  GangMember(boolean isLocal, int size, Duration timeout, Gang.Work<T, R> work) {
    this.isLocal = isLocal;
    this.size = size;
    this.timeout = timeout;
    this.work = work;
  }

  @Override
  public Iterator<Tuple2<Integer, R>> call(Iterator<T> share) throws Exception {
    TaskContext context = TaskContext.get();
    GpuStream stream = GpuTask.current().stream();
    KillWatch watch = new KillWatch(context);
    watch.start();
    try (Communicator ranks = size == 1 ? Communicator.alone(stream) : join(stream)) {
      watch.ranks = ranks;
      try {
        R result = work.call(ranks, share);
        ranks.synchronize();
        return Collections.singleton(new Tuple2<>(ranks.rank(), result)).iterator();
      } catch (Exception | Error failure) {
        ranks.abort();
        throw failure;
      }
    } finally {
      watch.end();
    }
  }

  private Communicator join(GpuStream stream) {
    return isLocal ? joinLocally(stream) : joinThroughDriver(stream);
  }

  /** Spark's own exchange would start a thread that keeps the program from ending. */
  private Communicator joinLocally(GpuStream stream) {
    TaskContext context = TaskContext.get();
    String attempt = context.stageId() + "." + context.stageAttemptNumber();
    try {
      byte[] id = LOCAL_IDS.computeIfAbsent(attempt, first -> Communicator.newId());
      return Communicator.join(stream, id, context.partitionId(), size, timeout);
    } finally {
      LOCAL_IDS.remove(attempt);
    }
  }

  private Communicator joinThroughDriver(GpuStream stream) {
    BarrierTaskContext context = BarrierTaskContext.get();
    int rank = context.partitionId();
    String own = rank == 0 ? Base64.getEncoder().encodeToString(Communicator.newId()) : "";
    byte[] id = Base64.getDecoder().decode(context.allGather(own)[0]);
    return Communicator.join(stream, id, rank, size, timeout);
  }

  /**
   * Spark kills the other tasks when one fails, but only by a flag, which a thread that waits for
   * the GPU would not see before its deadline.
   */
  private static final class KillWatch extends Thread {
    private final TaskContext context;
    private final Thread task = Thread.currentThread();
    private volatile Communicator ranks;
    private boolean isOver;

    KillWatch(TaskContext context) {
      super("jcuda-rs gang, task " + context.taskAttemptId());
      this.context = context;
      setDaemon(true);
    }

    @Override
    public synchronized void run() {
      try {
        while (!isOver) {
          if (context.isInterrupted() && ranks != null) {
            ranks.abort();
          } else if (context.isInterrupted()) {
            task.interrupt();
          }
          wait(TICK_MILLIS);
        }
      } catch (InterruptedException atExit) {
        interrupt();
      }
    }

    synchronized void end() {
      isOver = true;
      notifyAll();
    }
  }
}
