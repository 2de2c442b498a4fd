package jcudars.bench;

/**
 * The C contender's own loops, run on this JVM's thread and context. Two processes differ by a few
 * per cent, which is all that a launch may add.
 */
final class PlainC {
  PlainC(String ptxFile, String backend) {
    System.load(System.getProperty("plain.library"));
    open(ptxFile, backend);
  }

  /** The line is a request with "plain" after its milliseconds. */
  double[] answer(String line) {
    return new double[] {time(line.replace(" plain ", " "))};
  }

  private static native void open(String ptxFile, String backend);

  private static native double time(String request);
}
