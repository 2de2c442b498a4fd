package jcuda.rs.internal.compile;

/** What code is compiled for. */
public final class Target {
  /** As in 90 for 9.0, and 13000 for 13.0. */
  final int capability;

  final int driverVersion;

  /** Whether the code gets line numbers, for compute-sanitizer and profilers. */
  final boolean wantsLines;

  public Target(int capability, int driverVersion, boolean wantsLines) {
    this.capability = capability;
    this.driverVersion = driverVersion;
    this.wantsLines = wantsLines;
  }
}
