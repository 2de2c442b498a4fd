package jcuda.driver;

import jcuda.rs.internal.calls.Support;

/** The unique identifier of a device. */
public class CUuuid {
  public byte[] bytes = new byte[16];

  /** Starts with zeroes. */
  public CUuuid() {}

  @Override
  public String toString() {
    return "CUuuid[" + Support.hex(bytes) + "]";
  }
}
