package jcuda;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What the natives of the driver and of the runtime both must know, since a program may begin
 * something through one API and end it through the other. They embed this class, and define it
 * beside JCuda's own if the jar lacks it.
 */
final class SharedState {
  private static final ByteBuffer UNLOADS = ByteBuffer.allocateDirect(Long.BYTES);

  /** For each kernel that belongs to no context, its library. */
  private static final Map<Long, Long> LIBRARIES = new ConcurrentHashMap<>();

  /** By the address at which each was registered. */
  private static final Map<Long, Buffer> REGISTERED = new ConcurrentHashMap<>();

  private SharedState() {}

  /**
   * The natives count in it how often code has gone, whose handles CUDA may then give out again.
   */
  static Buffer unloads() {
    return UNLOADS;
  }

  static void addKernel(long kernel, long library) {
    LIBRARIES.put(kernel, library);
  }

  static boolean isKernel(long handle) {
    return LIBRARIES.containsKey(handle);
  }

  static void removeKernelsOf(long library) {
    LIBRARIES.values().removeIf(each -> each == library);
  }

  /** Returns the buffer that was there before. A null buffer ends the entry. */
  static Buffer setRegistered(long address, Buffer buffer) {
    return buffer == null ? REGISTERED.remove(address) : REGISTERED.put(address, buffer);
  }

  static long[] registeredAddresses() {
    return REGISTERED.isEmpty() ? null : REGISTERED.keySet().stream().mapToLong(at -> at).toArray();
  }
}
