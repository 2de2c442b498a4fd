package jcuda;

import java.nio.ByteBuffer;

/** Lets our own packages read what JCuda's classes keep to themselves. It is no part of the API. */
public final class KernelWords {
  private KernelWords() {}

  /** A subclass can override the getter, but not what this constructor reads. */
  private static final class Copy extends NativePointerObject {
    Copy(NativePointerObject other) {
      super(other);
    }
  }

  /** Returns the C value of a handle. */
  public static long valueOf(NativePointerObject handle) {
    return new Copy(handle).getNativePointer();
  }

  /**
   * Writes a record for each kernel parameter, and returns their number. Returns -1 unless each is
   * an array of one number, or a table of one handle or address.
   */
  public static int putParameters(Pointer list, int most, ByteBuffer block, int start) {
    NativePointerObject[] entries = list == null || list.byteOffset != 0 ? null : list.pointers;
    if (entries == null || entries.length > most) {
      return -1;
    }
    for (int i = 0; i < entries.length; i++) {
      if (!put(entries[i], block, start + i * LaunchValues.RECORD_BYTES)) {
        return -1;
      }
    }
    return entries.length;
  }

  private static boolean put(NativePointerObject entry, ByteBuffer block, int at) {
    if (!(entry instanceof Pointer) || ((Pointer) entry).byteOffset != 0) {
      return false;
    }
    NativePointerObject[] table = ((Pointer) entry).pointers;
    if (table == null) {
      return LaunchValues.putNumber(((Pointer) entry).buffer, block, at);
    }
    NativePointerObject handle = table.length == 1 ? table[0] : null;
    if (handle instanceof Pointer) {
      Pointer address = (Pointer) handle;
      return address.buffer == null
          && address.pointers == null
          && LaunchValues.put(block, at, Long.BYTES, valueOf(address) + address.byteOffset);
    }
    return handle != null && LaunchValues.put(block, at, Long.BYTES, valueOf(handle));
  }
}
