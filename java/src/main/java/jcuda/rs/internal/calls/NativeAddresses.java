package jcuda.rs.internal.calls;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jcuda.Pointer;

/** From a Pointer to its address, and from an address to a Pointer or a view. */
public final class NativeAddresses {
  static {
    Support.load("JCudaDriver");
  }

  private NativeAddresses() {}

  public static long of(Pointer pointer) {
    return addressOfNative(pointer);
  }

  public static <P extends Pointer> P pointing(P pointer, long address) {
    pointAtNative(pointer, address);
    return pointer;
  }

  public static long hostBytes(long address) {
    return hostBytesNative(address);
  }

  public static ByteBuffer view(long address, long size) {
    ByteBuffer view = size == 0 ? ByteBuffer.allocateDirect(0) : viewNative(address, size);
    return view.order(ByteOrder.nativeOrder());
  }

  private static native long addressOfNative(Pointer pointer);

  private static native int pointAtNative(Pointer pointer, long address);

  private static native long hostBytesNative(long address);

  private static native ByteBuffer viewNative(long address, long size);
}
