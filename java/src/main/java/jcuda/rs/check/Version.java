package jcuda.rs.check;

import jcuda.rs.Natives;

/** Puts versions into words. They are kept as CUDA gives them: 12060 is 12.6, and 0 is unknown. */
final class Version {
  static final int MAJOR = 1000;
  private static final int MINOR = 10;

  private Version() {}

  static int of(int major, int minor) {
    return major * MAJOR + minor * MINOR;
  }

  static String spell(int version) {
    return version / MAJOR + "." + version % MAJOR / MINOR;
  }

  static Finding found(Natives natives, int version) {
    return Finding.ok("CUDA " + spell(version) + " from " + natives.cudaLibrary().orElse("?"));
  }

  static Finding withFacts(Finding finding, Natives natives, int version) {
    return finding.with("version", spell(version)).with("path", natives.cudaLibrary().orElse(null));
  }

  static String newerThanDriver(Finding found, int driverVersion) {
    return found.detail + " is newer than the driver (CUDA " + spell(driverVersion) + ")";
  }
}
