package jcuda.runtime;

import jcuda.rs.internal.calls.Support;

/** The unique identifier of a device. */
public class cudaUUID {
  public byte[] bytes = new byte[16];

  /** Starts with zeroes. */
  public cudaUUID() {}

  @Override
  public String toString() {
    return "cudaUUID[" + Support.hex(bytes) + "]";
  }
}
