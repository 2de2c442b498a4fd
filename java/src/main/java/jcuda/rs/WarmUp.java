package jcuda.rs;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReferenceArray;
import jcuda.rs.internal.calls.Parameters;
import jcuda.rs.internal.compile.Linker;
import jcuda.rs.internal.compile.Request;
import jcuda.runtime.cudaKernel_t;

/** Loads the classes that a first kernel needs, while the driver takes its time to start. */
final class WarmUp extends Thread {
  private static final AtomicBoolean HAS_BEGUN = new AtomicBoolean();

  private WarmUp() {
    super("jcuda-warm-up");
    setDaemon(true);
  }

  static void begin() {
    if (!HAS_BEGUN.getAndSet(true)) {
      new WarmUp().start();
    }
  }

  @Override
  public void run() {
    try {
      Request.rehearse();
      // Naming a class loads it.
      Objects.hash(
          Source.class,
          Kernel.class,
          Kernel.End.class,
          Kernels.Loading.class,
          LoadedCode.class,
          LoadedFunction.class,
          Variables.class,
          Span.Whole.class,
          Launch.class,
          Values.class,
          Linker.class,
          Parameters.class,
          cudaKernel_t.class,
          AtomicReferenceArray.class,
          Parameter.UNKNOWN);
    } catch (RuntimeException | LinkageError failure) {
      // The thread that needs what has failed reports it.
    }
  }
}
