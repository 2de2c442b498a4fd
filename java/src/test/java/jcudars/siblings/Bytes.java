package jcudars.siblings;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcudars.differential.Reflection;
import jcudars.siblings.Signature.Declaration;

/** Java's values as C would hold them, so that one comparison serves every type. */
final class Bytes {
  private Bytes() {}

  static String hex(byte[] bytes) {
    return HexFormat.of().formatHex(bytes);
  }

  static byte[] number(long value, int size) {
    return Arrays.copyOf(ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putLong(value).array(), size);
  }

  /** Those of a value in the recorder's log, which has numbers and runs of memory. */
  static byte[] logged(String text) {
    if (text.startsWith("@")) {
      return HexFormat.of().parseHex(text, text.indexOf(':') + 1, text.length());
    }
    return number(Long.parseUnsignedLong(text, 2, text.length(), 16), text.length() / 2 - 1);
  }

  /** A Pointer to Java memory stands for all of that memory, and any other for its address. */
  static byte[] of(Object value, Declaration declared) {
    if (value == null) {
      return new byte[0];
    }
    if (bufferOf(value) != null) {
      return contents(bufferOf(value));
    }
    if (value instanceof String text) {
      return (text + "\0").getBytes(UTF_8);
    }
    if (!value.getClass().isArray()) {
      return single(value, declared.pointsAtConst() ? 0 : declared.size(), declared);
    }
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (int i = 0; i < Array.getLength(value); i++) {
      all.writeBytes(single(Array.get(value, i), declared.targetSize(), declared));
    }
    return all.toByteArray();
  }

  /** The numbers in arrays of any depth, one after the other. */
  static byte[] flat(Object array) {
    if (array instanceof int[] ints) {
      return contents(IntBuffer.wrap(ints));
    }
    if (array instanceof long[] longs) {
      ByteBuffer bytes = ByteBuffer.allocate(longs.length * Long.BYTES).order(LITTLE_ENDIAN);
      bytes.asLongBuffer().put(longs);
      return bytes.array();
    }
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (Object part : array == null ? new Object[0] : (Object[]) array) {
      all.writeBytes(flat(part));
    }
    return all.toByteArray();
  }

  /** Null unless it is a Pointer to Java memory. */
  static Buffer bufferOf(Object value) {
    return value instanceof Pointer ? (Buffer) Reflection.get(Reflection.BUFFER, value) : null;
  }

  static long offsetOf(Object value) {
    return value instanceof Pointer ? (long) Reflection.get(Reflection.BYTE_OFFSET, value) : 0;
  }

  private static byte[] single(Object value, int size, Declaration declared) {
    if (value == null) {
      return new byte[size];
    } else if (value instanceof Float real) {
      return number(Float.floatToRawIntBits(real), Float.BYTES);
    } else if (value instanceof Double real) {
      return number(Double.doubleToRawLongBits(real), Double.BYTES);
    } else if (value instanceof Number whole) {
      return number(whole.longValue(), size);
    } else if (value instanceof Character letter) {
      return number(letter, size);
    } else if (value instanceof NativePointerObject) {
      long address = (long) Reflection.get(Reflection.NATIVE_POINTER, value);
      return number(address + offsetOf(value), Long.BYTES);
    }
    Map<String, Integer> members = declared.members();
    if (members.isEmpty()) {
      return number((int) Reflection.get(planOf(value.getClass()), value), Integer.BYTES);
    }
    ByteBuffer struct = ByteBuffer.allocate(size);
    members.forEach(
        (name, offset) -> {
          Field member = Reflection.field(value.getClass(), name);
          if (member.getType().isPrimitive()) {
            int width = member.getType() == long.class ? Long.BYTES : Integer.BYTES;
            struct.put(offset, single(Reflection.get(member, value), width, declared));
          }
        });
    return struct.array();
  }

  /** cuFFT's handle is the only one that is no address. */
  static Field planOf(Class<?> handle) {
    return Reflection.field(handle, "plan");
  }

  private static byte[] contents(Buffer buffer) {
    if (buffer instanceof FloatBuffer floats && floats.capacity() == 1) {
      return number(Float.floatToRawIntBits(floats.get(0)), Float.BYTES);
    }
    if (buffer instanceof DoubleBuffer doubles && doubles.capacity() == 1) {
      return number(Double.doubleToRawLongBits(doubles.get(0)), Double.BYTES);
    }
    if (buffer instanceof IntBuffer ints) {
      ByteBuffer bytes = ByteBuffer.allocate(ints.capacity() * Integer.BYTES).order(LITTLE_ENDIAN);
      bytes.asIntBuffer().put(ints.duplicate());
      return bytes.array();
    }
    byte[] bytes = new byte[buffer.capacity()];
    ((ByteBuffer) buffer).get(0, bytes);
    return bytes;
  }
}
