package jcuda.rs.internal.loader;

import jcuda.LibUtils;

/** Explains why the JVM or the system would not load a file, in the form "cause; fix". */
final class Refusal {
  private Refusal() {}

  static boolean isAbsence(UnsatisfiedLinkError error) {
    return String.valueOf(error.getMessage()).contains(" in java.library.path");
  }

  static boolean isOfAnotherLoader(UnsatisfiedLinkError error) {
    return String.valueOf(error.getMessage()).contains("another classloader");
  }

  /** Java 8 lacks this class. */
  static boolean isOfNativeAccess(RuntimeException error) {
    return error.getClass().getName().equals("java.lang.IllegalCallerException");
  }

  static String ofNativeAccess() {
    return "this JVM denies native access; start it with --enable-native-access=ALL-UNNAMED, or"
        + " with --enable-native-access=jcuda if the jar is on the module path";
  }

  static String explain(UnsatisfiedLinkError error) {
    String reason = String.valueOf(error.getMessage());
    return "the system refused it (" + reason + "); " + fixFor(reason);
  }

  private static String fixFor(String reason) {
    if (reason.contains("version `") || reason.contains("ld-linux")) {
      return "run it on a system with the version of glibc or libstdc++ that it asks for";
    }
    if (reason.contains("failed to map segment")) {
      return "keep it in a folder whose files may be executed, such as one named by"
          + " JCUDA_CACHE_DIR, and see that ulimit -v leaves room";
    }
    boolean windows = LibUtils.calculateOS() == LibUtils.OSType.WINDOWS;
    return "install what it depends on, and add that to " + (windows ? "PATH" : "LD_LIBRARY_PATH");
  }
}
