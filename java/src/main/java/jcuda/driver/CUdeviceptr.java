package jcuda.driver;

import jcuda.Pointer;

/** An address of device memory, as the driver API takes it. */
public class CUdeviceptr extends Pointer {
  /** A null pointer, for a call to fill. */
  public CUdeviceptr() {}

  /** Points where the other one does. */
  protected CUdeviceptr(CUdeviceptr other) {
    super(other);
  }

  /** Points this many bytes after the other one. */
  protected CUdeviceptr(CUdeviceptr other, long byteOffset) {
    super(other, byteOffset);
  }

  @Override
  public CUdeviceptr withByteOffset(long byteOffset) {
    return new CUdeviceptr(this, byteOffset);
  }

  /** Programs parse this form. */
  @Override
  public String toString() {
    String address = Long.toHexString(getNativePointer());
    return "CUdeviceptr[nativePointer=0x" + address + ",byteOffset=" + getByteOffset() + "]";
  }
}
