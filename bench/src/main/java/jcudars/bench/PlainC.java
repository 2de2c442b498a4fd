package jcudars.bench;

import java.util.concurrent.Callable;

/**
 * The C contender's own loops, run on this JVM's thread and context. A core's speed drifts by more
 * than a launch may add within milliseconds, so C and Java take turns batch by batch.
 */
final class PlainC {
  PlainC(String ptxFile, String backend) {
    System.load(System.getProperty("plain.library"));
    open(ptxFile, backend);
  }

  /** Returns the figure of a Java case that samples once, and then that of C's request. */
  double[] beside(String request, Callable<double[]> javaCase) throws Exception {
    double[] figures = new double[2];
    Sampler.pace = turn -> figures[1] = time(request, turn);
    try {
      figures[0] = javaCase.call()[0];
    } finally {
      Sampler.pace = null;
    }
    return figures;
  }

  private static native void open(String ptxFile, String backend);

  private static native double time(String request, Runnable turn);
}
