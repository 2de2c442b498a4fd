package jcuda.rs;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jcuda.Pointer;
import jcuda.rs.internal.memory.Allocation;
import jcuda.rs.internal.work.Capture;
import jcuda.rs.internal.work.Mode;

/** Single elements of up to 8 bytes, as their bits. The host reaches pinned ones by itself. */
final class Elements {
  private Elements() {}

  static long get(Span one) {
    if (!one.isPinned()) {
      ByteBuffer bits = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      Transfers.download(null, one, Pointer.to(bits));
      return bits.getLong(0);
    }
    long[] bits = {0};
    reach(one, Mode.READ, () -> bits[0] = read(view(one), index(one), one.bytes));
    return bits[0];
  }

  static void set(Span one, long bits) {
    if (one.isPinned() && Capture.current() == null) {
      reach(one, Mode.WRITE, () -> write(view(one), index(one), one.bytes, bits));
    } else {
      Transfers.fill(null, one, bits);
    }
  }

  private static void reach(Span one, Mode mode, Runnable access) {
    one.hold();
    try {
      one.memory.context.requireUsable();
      if (Capture.current() == null && one.memory.isQuiet()) {
        access.run();
      } else {
        Transfers.step(null, one, mode).runOnHost(access);
      }
    } finally {
      one.memory.lifetime().drop();
    }
  }

  private static ByteBuffer view(Span one) {
    return ((Allocation) one.memory).viewOf(one.offset);
  }

  private static int index(Span one) {
    return Allocation.indexInView(one.offset);
  }

  private static long read(ByteBuffer from, int index, long bytes) {
    if (bytes <= 2) {
      return bytes == 1 ? from.get(index) : from.getShort(index);
    }
    return bytes == 4 ? from.getInt(index) : from.getLong(index);
  }

  private static void write(ByteBuffer to, int index, long bytes, long bits) {
    if (bytes == 1) {
      to.put(index, (byte) bits);
    } else if (bytes == 2) {
      to.putShort(index, (short) bits);
    } else if (bytes == 4) {
      to.putInt(index, (int) bits);
    } else {
      to.putLong(index, bits);
    }
  }
}
