package jcuda.rs;

import java.nio.ByteBuffer;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.rs.internal.calls.NativeAddresses;

/**
 * From a Pointer to its address and back, for a struct that holds one or for another library.
 *
 * <pre>{@code
 * ByteBuffer struct = ByteBuffer.allocate(16).order(ByteOrder.nativeOrder());
 * struct.putLong(Addresses.of(deviceData)).putInt(count);
 * Pointer parameters = Pointer.to(Pointer.to(struct));
 * }</pre>
 *
 * <p>An address keeps nothing alive: keep the allocation, or the direct buffer, while it is in use.
 */
public final class Addresses {
  private Addresses() {}

  /**
   * Returns the address of native memory or of a direct buffer, with the Pointer's byte offset.
   *
   * @throws IllegalArgumentException for an array or a table of Pointers, which has none
   */
  public static long of(Pointer pointer) {
    return NativeAddresses.of(pointer);
  }

  /** Returns a Pointer to the address, equal to the one that an allocation there would give. */
  public static Pointer pointer(long address) {
    return NativeAddresses.pointing(new Pointer(), address);
  }

  /** Does what {@link #pointer} does, for the driver API. */
  public static CUdeviceptr devicePointer(long address) {
    return NativeAddresses.pointing(new CUdeviceptr(), address);
  }

  /**
   * Returns how many bytes the host can address from here to the end of the allocation. That is 0
   * for device memory, and for memory that CUDA has neither allocated nor registered.
   */
  public static long hostBytes(long address) {
    return NativeAddresses.hostBytes(address);
  }

  /**
   * Returns a view of pinned, registered or managed memory, in the machine's byte order.
   *
   * @throws IllegalArgumentException if the size is above {@link #hostBytes}, or is 2 GiB or more
   */
  public static ByteBuffer view(long address, long size) {
    return NativeAddresses.view(address, size);
  }
}
