package jcuda.rs.internal.work;

/** How a step uses some bytes. */
public enum Mode {
  READ,
  WRITE,
  /** Sets them all and reads none, so new memory needs no zeroes first. */
  OVERWRITE,
  /** Reads or writes them beside other such steps, on purpose. */
  UNORDERED;

  boolean isExclusive() {
    return this == WRITE || this == OVERWRITE;
  }
}
