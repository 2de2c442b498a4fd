package jcuda.rs.internal.memory;

import static jcuda.rs.internal.calls.Driver.cuMemcpyDtoHAsync;
import static jcuda.rs.internal.calls.Driver.cuMemsetD8Async;

import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.rs.internal.Settings;
import jcuda.rs.internal.work.Memory;
import jcuda.rs.internal.work.Statuses;
import jcuda.rs.internal.work.Step;

/** In debug mode: known bytes on both sides of an array, which show a write just outside it. */
final class Guards {
  static final int BYTES = Settings.DEBUG ? 4096 : 0;

  private static final byte PATTERN = (byte) 0xa5;

  private Guards() {}

  static void write(Memory memory) {
    Step.onIdleStream(
        memory.context,
        stream -> {
          for (long guard : new long[] {memory.address - BYTES, memory.address + memory.bytes}) {
            Statuses.check(cuMemsetD8Async(Memory.at(guard), PATTERN, BYTES, stream));
          }
        });
  }

  static void check(Memory memory, Object culprit) {
    byte[] before = read(memory, memory.address - BYTES);
    byte[] after = read(memory, memory.address + memory.bytes);
    for (int distance = 0; distance < BYTES; distance++) {
      boolean isPastEnd = after[distance] != PATTERN;
      if (isPastEnd || before[BYTES - 1 - distance] != PATTERN) {
        write(memory);
        throw new CudaException(
            String.format(
                "%s has written outside %s, at byte %d of its %d",
                culprit,
                memory,
                isPastEnd ? memory.bytes + distance : -1 - distance,
                memory.bytes));
      }
    }
  }

  private static byte[] read(Memory memory, long address) {
    byte[] guard = new byte[BYTES];
    Step.onIdleStream(
        memory.context,
        stream ->
            Statuses.check(
                cuMemcpyDtoHAsync(Pointer.to(guard), Memory.at(address), BYTES, stream)));
    return guard;
  }
}
