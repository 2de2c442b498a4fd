package jcuda.rs;

import static jcuda.driver.CUpointer_attribute.CU_POINTER_ATTRIBUTE_RANGE_SIZE;
import static jcuda.driver.CUpointer_attribute.CU_POINTER_ATTRIBUTE_RANGE_START_ADDR;
import static jcuda.rs.internal.calls.Driver.cuPointerGetAttributes;
import static jcuda.rs.internal.work.Statuses.check;

import java.util.function.Supplier;
import jcuda.Internals;
import jcuda.Pointer;
import jcuda.rs.internal.calls.Life;
import jcuda.rs.internal.memory.Allocation;
import jcuda.rs.internal.memory.SharedMemory;
import jcuda.rs.internal.work.Memory;
import jcuda.rs.internal.work.WorkQueue;

/** The ways in which an array gets its memory. */
final class Spans {
  private interface Origin {
    /** Returns null if the device has no room. */
    Memory make(long bytes, Object owner, Supplier<String> name);
  }

  private Spans() {}

  /** Takes the stream that is likely to use it first, or null for pinned memory. */
  static Span allocate(Gpu gpu, Type type, long length, WorkQueue queue) {
    return owning(
        gpu,
        type,
        length,
        (bytes, owner, name) -> {
          Memory memory = Allocation.make(gpu.pool, bytes, queue, gpu.lifetime, owner, name);
          if (memory == null && queue == null) {
            throw new OutOfGpuMemoryException(
                name.get() + " needs " + bytes + " bytes, which the host cannot pin");
          }
          return memory;
        });
  }

  static Span allocateShared(Gpu gpu, Type type, long length) {
    return owning(
        gpu,
        type,
        length,
        (bytes, owner, name) -> SharedMemory.make(gpu.pool, bytes, gpu.lifetime, owner, name));
  }

  static Span openShared(Gpu gpu, byte[] key, Type type, long length) {
    return owning(
        gpu,
        type,
        length,
        (bytes, owner, name) ->
            SharedMemory.open(gpu.context, key, bytes, type.bytes(), gpu.lifetime, owner, name));
  }

  private static Span owning(Gpu gpu, Type type, long length, Origin origin) {
    long bytes = type.bytesOf(length);
    Span.Whole whole = new Span.Whole();
    gpu.lifetime.hold(gpu);
    try {
      Memory memory = origin.make(bytes, whole, () -> type.describe(length));
      if (memory == null) {
        long[] sizes = gpu.pool.freeAndTotal();
        throw new OutOfGpuMemoryException(
            String.format(
                "%s needs %s bytes, but GPU %s has %s of %s free",
                type.describe(length), bytes, gpu.ordinal(), sizes[0], sizes[1]));
      }
      return new Span(gpu, memory, type, 0, bytes, Span.Role.OWNER, whole);
    } finally {
      gpu.lifetime.drop();
    }
  }

  static Span borrow(Gpu gpu, Type type, Pointer start, long length) {
    long address = Addresses.of(start);
    Life life = Internals.lifeOf(start);
    if (life != null && life.hasEnded()) {
      throw new IllegalStateException("Cannot borrow memory that is closed or freed");
    }
    long bytes = type.bytesOf(length);
    Memory ours = gpu.context.exposedAt(address);
    long has =
        gpu.make(
            () ->
                ours != null
                    ? ours.address + ours.bytes - address
                    : bytes == 0 ? 0 : bytesFrom(address));
    if (has < bytes || address % type.bytes() != 0) {
      throw new IllegalArgumentException(
          String.format(
              "Cannot borrow %s at %#x: it needs %s bytes of CUDA's at a multiple of %s, and there"
                  + " are %s",
              type.describe(length), address, bytes, type.bytes(), has));
    }
    Memory memory = ours != null ? ours : Memory.foreign(gpu.context, address, bytes, gpu.lifetime);
    memory.lifetime().requireOpen();
    long offset = address - memory.address;
    return new Span(gpu, memory, type, offset, bytes, Span.Role.BORROWER, new Span.Whole());
  }

  /** Returns an array over memory that has its values, and that closing the array leaves alone. */
  static GpuArray<?> over(Gpu gpu, Memory memory, Type type) {
    return GpuArray.of(
        new Span(gpu, memory, type, 0, memory.bytes, Span.Role.VIEW, new Span.Whole()));
  }

  /** To the end of the allocation or reservation, or 0 for an address that CUDA does not know. */
  private static long bytesFrom(long address) {
    long[] start = {0};
    long[] size = {0};
    int[] range = {CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    Pointer answers = Pointer.to(Pointer.to(start), Pointer.to(size));
    check(cuPointerGetAttributes(2, range, answers, Memory.at(address)));
    return Math.max(0, start[0] + size[0] - address);
  }
}
