package jcudars.bench;

import java.util.function.IntSupplier;

/**
 * One way of calling CUDA from Java, written as its users would write it.
 *
 * <p>A binding owns the primary context of device 0 and {@link #BUFFERS} device allocations. The
 * first has the capacity that the binding was opened with, and the others hold one float each.
 * Every failed call throws.
 */
public interface Binding {
  int BUFFERS = 6;

  /** Which of CUDA's two APIs makes a call. */
  enum Api {
    DRIVER,
    RUNTIME
  }

  /** A non-blocking stream. */
  interface Lane extends AutoCloseable {
    /** Launches the kernel with a parameter list that is built once. */
    Runnable prebuiltLaunch(Kernel kernel);

    /** Launches the kernel with a parameter list that is built for each launch. */
    Runnable freshLaunch(Kernel kernel);

    /** As {@link #prebuiltLaunch}, by {@code cuLaunchKernelEx}. Only JCuda is asked for it. */
    default Runnable extendedLaunch(Kernel kernel) {
      throw new UnsupportedOperationException();
    }

    /** Queues the action as a host function. */
    Runnable callback(Runnable action);

    void synchronize();

    @Override
    void close();
  }

  /** Makes the context current on this thread and creates a stream. */
  Lane openLane();

  /** Asks for the current device. */
  IntSupplier deviceQuery(Api api);

  /** Selects device 0 through the runtime. */
  void selectDevice();

  void upload(Api api, HostData data, int buffer);

  void download(Api api, HostData data, int buffer);

  /** Queues a kernel on the default stream that runs for so long. */
  void spin(long nanoseconds);

  /** Waits for all work in the context. */
  void synchronize();
}
