package jcuda.rs;

import jcuda.driver.CUgraphExec;
import jcuda.rs.internal.work.Capture;
import jcuda.rs.internal.work.Lifetime;
import jcuda.rs.internal.work.Recording;
import jcuda.rs.internal.work.Step;

/**
 * Work that {@link GpuStream#capture} has recorded. Running it costs about as much as one launch.
 */
public final class Graph implements AutoCloseable {
  private final Gpu gpu;
  private final Recording recording;
  private final Lifetime lifetime;

  /** The caller holds something of the Gpu's. */
  Graph(Gpu gpu, Recording recording) {
    this.gpu = gpu;
    this.recording = recording;
    lifetime = gpu.lifetime.child(this, () -> "A Graph", recording::release);
  }

  /** Queues the recorded work, on the stream that it came from or on any other. */
  public void run(GpuStream stream) {
    gpu.context.requireOwn(stream.queue.context, "The stream");
    Capture.requireNone("run a graph");
    Step step = stream.step();
    try {
      step.holdCode(lifetime, this);
      recording.run(step);
    } finally {
      step.end();
    }
  }

  /**
   * Returns the graph for the driver API, which is valid until it is closed. That takes the {@link
   * GpuArray#pointer} of each of its arrays.
   */
  public CUgraphExec handle() {
    lifetime.during(this, recording::expose);
    lifetime.handOut();
    return recording.handle;
  }

  /** Ends the graph, and its hold on arrays and kernels. Runs that are queued go on. */
  @Override
  public void close() {
    lifetime.close();
  }
}
