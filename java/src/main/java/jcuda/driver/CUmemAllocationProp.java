package jcuda.driver;

import jcuda.Pointer;

/** CUDA's struct {@code CUmemAllocationProp}, with the constructors of JCuda 10 and 11. */
public class CUmemAllocationProp {
  public int type;
  public int requestedHandleTypes;
  public CUmemLocation location;
  public Pointer win32HandleMetaData;
  public final CUmemAllocationProp_allocFlags allocFlags;

  /** All zeroes. */
  public CUmemAllocationProp() {
    this(0, 0, null, null, null);
  }

  /** Null stands for no flags. */
  public CUmemAllocationProp(
      int type,
      int requestedHandleTypes,
      CUmemLocation location,
      Pointer win32HandleMetaData,
      CUmemAllocationProp_allocFlags allocFlags) {
    this.type = type;
    this.requestedHandleTypes = requestedHandleTypes;
    this.location = location;
    this.win32HandleMetaData = win32HandleMetaData;
    this.allocFlags = allocFlags == null ? new CUmemAllocationProp_allocFlags() : allocFlags;
  }

  /** The flags have taken the place of {@code reserved}, and get its low bytes as they do in C. */
  public CUmemAllocationProp(
      int type,
      int requestedHandleTypes,
      CUmemLocation location,
      Pointer win32HandleMetaData,
      long reserved) {
    this(type, requestedHandleTypes, location, win32HandleMetaData, null);
    allocFlags.compressionType = (byte) reserved;
    allocFlags.gpuDirectRDMACapable = (byte) (reserved >> 8);
    allocFlags.usage = (short) (reserved >> 16);
  }

  @Override
  public String toString() {
    return String.format(
        "CUmemAllocationProp[type=%s,requestedHandleTypes=%s,location=%s,win32HandleMetaData=%s,"
            + "allocFlags=%s]",
        type, requestedHandleTypes, location, win32HandleMetaData, allocFlags);
  }
}
