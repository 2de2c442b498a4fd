package jcuda.rs;

import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static jcuda.driver.JCudaDriver.cuGraphInstantiate;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static jcuda.rs.Statuses.check;

import java.util.Set;
import jcuda.CudaException;
import jcuda.KernelWords;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUstream;

/**
 * Work that {@link GpuStream#capture} has recorded. Running it costs about as much as one launch.
 */
public final class Graph implements AutoCloseable {
  private final Context context;
  private final CUgraphExec handle;
  private final Set<Allocation> memory;
  private final Lifetime lifetime;

  private Graph(Context context, CUgraphExec handle, Capture capture) {
    this.context = context;
    this.handle = handle;
    this.memory = capture.memory;
    Runnable release =
        () -> {
          context.cleanUp(() -> cuGraphExecDestroy(handle));
          capture.held.forEach(Lifetime::drop);
        };
    lifetime = context.lifetime.child(this, () -> "A Graph", release);
  }

  /** Runs within the context, on a stream that is held. */
  static Graph capture(GpuStream stream, Runnable steps) {
    Context context = stream.queue.context;
    Capture outer = context.capture.get();
    Capture capture = new Capture();
    CUgraphExec executable = new CUgraphExec();
    capture.join(stream.queue, stream.lifetime);
    context.capture.set(capture);
    boolean isMade = false;
    try {
      instantiate(executable, stream.queue.handle, steps);
      isMade = true;
    } finally {
      context.capture.set(outer);
      capture.end();
      if (!isMade) {
        capture.held.forEach(Lifetime::drop);
      }
    }
    return new Graph(context, executable, capture);
  }

  /** The relaxed mode leaves other threads free to do anything meanwhile. */
  private static void instantiate(CUgraphExec executable, CUstream stream, Runnable steps) {
    CUgraph graph = new CUgraph();
    check(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    try {
      try {
        steps.run();
      } catch (RuntimeException | Error failure) {
        abandon(stream, graph, failure);
        throw failure;
      }
      check(cuStreamEndCapture(stream, graph));
      check(cuGraphInstantiate(executable, graph, 0));
    } finally {
      if (KernelWords.valueOf(graph) != 0) {
        check(cuGraphDestroy(graph));
      }
    }
  }

  private static void abandon(CUstream stream, CUgraph graph, Throwable cause) {
    try {
      check(cuStreamEndCapture(stream, graph));
    } catch (CudaException spoiled) {
      cause.addSuppressed(spoiled);
    }
  }

  /** Queues the recorded work, on the stream that it came from or on any other. */
  public void run(GpuStream stream) {
    context.requireOwn(stream.queue.context, "The stream");
    stream.queue.requireNoCapture("run a graph");
    lifetime.during(
        () ->
            stream.enqueue(
                () -> {
                  memory.forEach(each -> each.use(stream.queue));
                  check(cuGraphLaunch(handle, stream.queue.handle));
                  memory.forEach(Allocation::used);
                }));
  }

  /** Returns the graph for the driver API, which is valid until it is closed. */
  public CUgraphExec handle() {
    lifetime.requireOpen();
    return handle;
  }

  /** Ends the graph, and its hold on arrays and kernels. Runs that are queued go on. */
  @Override
  public void close() {
    lifetime.close();
  }
}
