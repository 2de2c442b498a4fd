package jcuda.rs.internal.memory;

import static jcuda.driver.CUipcMem_flags.CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS;
import static jcuda.driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY;
import static jcuda.rs.internal.calls.Driver.cuIpcCloseMemHandle;
import static jcuda.rs.internal.calls.Driver.cuIpcGetMemHandle;
import static jcuda.rs.internal.calls.Driver.cuIpcOpenMemHandle;
import static jcuda.rs.internal.calls.Driver.cuMemAlloc;
import static jcuda.rs.internal.calls.Driver.cuMemFree;
import static jcuda.rs.internal.calls.Driver.cuMemGetAddressRange;
import static jcuda.rs.internal.calls.Driver.cuMemsetD8Async;
import static jcuda.rs.internal.work.Statuses.check;
import static jcuda.rs.internal.work.Statuses.succeedsUnless;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import jcuda.Internals;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUipcMemHandle;
import jcuda.rs.internal.work.Context;
import jcuda.rs.internal.work.Lifetime;
import jcuda.rs.internal.work.Memory;
import jcuda.rs.internal.work.Step;

/**
 * Device memory that two processes have. Its key is CUDA's handle of 64 bytes, and then an offset
 * into that allocation as a little-endian long.
 */
public final class SharedMemory extends Memory {
  private static final int HANDLE_BYTES = 64;
  private static final int KEY_BYTES = HANDLE_BYTES + Long.BYTES;

  /** The driver shares whole pages, so a smaller allocation would show its neighbours too. */
  private static final long PAGE = 2 << 20;

  private final CUdeviceptr start;
  private final byte[] handle;
  private final ToIntFunction<CUdeviceptr> free;

  private SharedMemory(
      Context context,
      CUdeviceptr start,
      long offset,
      long bytes,
      byte[] handle,
      ToIntFunction<CUdeviceptr> free) {
    super(context, Internals.valueOf(start) + offset, bytes, (Lifetime) null);
    this.start = start;
    this.handle = handle;
    this.free = free;
  }

  /** Returns new memory with zeroes, or null if there is no room. The caller holds the parent. */
  public static SharedMemory make(
      Pool pool, long bytes, Lifetime parent, Object owner, Supplier<String> name) {
    Context context = pool.context;
    long size = Math.max(bytes, (Math.max(bytes, 1) + PAGE - 1) & -PAGE);
    CUdeviceptr start = new CUdeviceptr();
    Supplier<Block> attempt =
        () ->
            succeedsUnless(CUDA_ERROR_OUT_OF_MEMORY, () -> cuMemAlloc(start, size))
                ? new Block(start, size)
                : null;
    if (pool.persistently(size, unused -> context.relaxed(attempt)) == null) {
      return null;
    }
    CUipcMemHandle handle = new CUipcMemHandle();
    try {
      Step.onIdleStream(context, stream -> check(cuMemsetD8Async(start, (byte) 0, size, stream)));
      context.call(() -> cuIpcGetMemHandle(handle, start));
    } catch (RuntimeException failure) {
      context.cleanUp(() -> cuMemFree(start));
      throw failure;
    }
    return new SharedMemory(context, start, 0, bytes, bytesOf(handle), each -> cuMemFree(each))
        .within(parent, owner, name);
  }

  /** Opens another process's memory. The caller holds the parent. */
  public static SharedMemory open(
      Context context,
      byte[] key,
      long bytes,
      int alignment,
      Lifetime parent,
      Object owner,
      Supplier<String> name) {
    if (key.length != KEY_BYTES) {
      throw new IllegalArgumentException(
          "The key of a shared array has " + KEY_BYTES + " bytes, not " + key.length);
    }
    long offset = ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN).getLong(HANDLE_BYTES);
    CUipcMemHandle handle = new CUipcMemHandle();
    System.arraycopy(key, 0, bytesOf(handle), 0, HANDLE_BYTES);
    CUdeviceptr start = new CUdeviceptr();
    context.callRelaxed(
        () -> cuIpcOpenMemHandle(start, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    try {
      long[] size = {0};
      context.call(() -> cuMemGetAddressRange(new CUdeviceptr(), size, start));
      if (offset < 0 || offset % alignment != 0 || bytes > size[0] - offset) {
        throw new IllegalArgumentException(
            String.format(
                "Cannot open %s at offset %d of a shared allocation of %d bytes",
                name.get(), offset, size[0]));
      }
    } catch (RuntimeException failure) {
      context.cleanUp(() -> cuIpcCloseMemHandle(start));
      throw failure;
    }
    return new SharedMemory(
            context, start, offset, bytes, bytesOf(handle), each -> cuIpcCloseMemHandle(each))
        .within(parent, owner, name);
  }

  private SharedMemory within(Lifetime parent, Object owner, Supplier<String> name) {
    lifetime = parent.child(owner, name, this::release);
    return this;
  }

  /** Returns the key with which another process opens it from this address on. */
  public byte[] keyOf(long at) {
    ByteBuffer key = ByteBuffer.allocate(KEY_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    return key.put(handle).putLong(at - Internals.valueOf(start)).array();
  }

  private void release() {
    retire();
    context.cleanUp(
        () -> {
          history.await();
          context.callRelaxed(() -> free.applyAsInt(start));
        });
  }

  /** JCuda's class has no accessor. */
  private static byte[] bytesOf(CUipcMemHandle handle) {
    try {
      Field bytes = CUipcMemHandle.class.getDeclaredField("reserved");
      bytes.setAccessible(true);
      return (byte[]) bytes.get(handle);
    } catch (ReflectiveOperationException impossible) {
      throw new AssertionError("The natives need that field too", impossible);
    }
  }
}
