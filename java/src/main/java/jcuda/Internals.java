package jcuda;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import jcuda.rs.internal.calls.Life;

/**
 * Lets our own packages read what JCuda's classes keep to themselves. It is no part of the API.
 *
 * @hidden
 */
public final class Internals {
  /** False if a published jar's classes hide ours. Their fields are then out of reach. */
  public static final boolean HAS_OWN_CLASSES = hasLifeField();

  private Internals() {}

  private static boolean hasLifeField() {
    try {
      NativePointerObject.class.getDeclaredField("life");
      return true;
    } catch (NoSuchFieldException published) {
      return false;
    }
  }

  /** Returns the C value of a handle, as the natives read it whatever a subclass overrides. */
  public static long valueOf(NativePointerObject handle) {
    return HAS_OWN_CLASSES ? handle.nativePointer : handle.getNativePointer();
  }

  /** Returns whether a handle has been filled. */
  public static boolean isSet(NativePointerObject handle) {
    return handle != null && valueOf(handle) != 0;
  }

  /** Returns null if nothing is known of the object's life. */
  public static Life lifeOf(NativePointerObject object) {
    return HAS_OWN_CLASSES ? object.life : null;
  }

  public static void setLife(NativePointerObject object, Life life) {
    if (HAS_OWN_CLASSES) {
      object.life = life;
    }
  }

  /** A handle gets a life once that is shared or ended, but memory only from its allocation. */
  public static Life sharedLife(NativePointerObject object) {
    if (lifeOf(object) == null && !(object instanceof Pointer) && isSet(object)) {
      setLife(object, new Life(null));
    }
    return lifeOf(object);
  }

  /** Returns whether the Pointer is at the start of what it was made from. */
  public static boolean hasNoOffset(Pointer pointer) {
    return HAS_OWN_CLASSES && pointer.byteOffset == 0;
  }

  /** Returns whether the Pointer is just an address, and not 0. */
  public static boolean isAddress(Pointer pointer) {
    return HAS_OWN_CLASSES && isSet(pointer) && pointer.buffer == null && pointer.pointers == null;
  }

  public static long addressOf(Pointer pointer) {
    return pointer.nativePointer + pointer.byteOffset;
  }

  /** Returns whether the Pointer is at the first element of a Java array of floats. */
  public static boolean isFloat(Pointer pointer) {
    return startsAnArray(pointer) && pointer.buffer instanceof FloatBuffer;
  }

  public static float floatOf(Pointer pointer) {
    return ((FloatBuffer) pointer.buffer).array()[0];
  }

  /** Returns whether the Pointer is at the first element of a Java array of doubles. */
  public static boolean isDouble(Pointer pointer) {
    return startsAnArray(pointer) && pointer.buffer instanceof DoubleBuffer;
  }

  public static double doubleOf(Pointer pointer) {
    return ((DoubleBuffer) pointer.buffer).array()[0];
  }

  private static boolean startsAnArray(Pointer pointer) {
    return pointer != null
        && hasNoOffset(pointer)
        && pointer.buffer != null
        && pointer.buffer.hasArray()
        && pointer.buffer.capacity() > 0;
  }

  /**
   * Writes a record for each kernel parameter, and returns their number. Returns -1 unless each is
   * an array of one number, or a table of one handle or address.
   */
  public static int putParameters(Pointer list, int most, ByteBuffer block, int start) {
    NativePointerObject[] entries = list != null && hasNoOffset(list) ? list.pointers : null;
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
