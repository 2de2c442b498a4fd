package jcudars.harness;

import java.nio.file.Files;
import java.nio.file.Path;

/** What a child JVM finds in the place of NVIDIA's driver. */
public enum Backend {
  /** The test doubles of the driver and the runtime. */
  DOUBLE,
  /** The real driver and runtime. Skipped on a machine without a GPU. */
  GPU,
  /** No driver, even on a machine that has one. The runtime is the real one. */
  NONE;

  static final String PROPERTY = "jcuda.test.backend";

  /** The backend of this child JVM. */
  public static Backend current() {
    return valueOf(System.getProperty(PROPERTY));
  }

  /** Whether {@code -Djcuda.test.backends} is unset or names this backend. */
  public boolean isSelected() {
    return Testbed.setting("backends").map(names -> names.contains(name())).orElse(true);
  }

  /** Whether children can reach a real GPU. Asks the system, so that our bugs cause no skips. */
  public static boolean hasGpu() {
    if (Platform.isEmulated()) {
      return false;
    }
    return Platform.isWindows()
        ? Files.exists(Path.of(System.getenv("SystemRoot"), "System32", "nvcuda.dll"))
        : Files.exists(Path.of("/dev/nvidiactl")) || Files.exists(Path.of("/dev/dxg"));
  }
}
