package jcuda.rs;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A struct that a kernel takes by value. It never changes.
 *
 * <pre>{@code
 * // struct Image { float *pixels; int width, height; float gain[3]; };
 * Struct image = Struct.of(pixels, width, height, new float[] {1, 1, 2});
 * }</pre>
 */
public final class Struct {
  /** CUDA's limit for all of a kernel's parameters together. */
  private static final int LARGEST = 32_764;

  final byte[] bytes;

  /** Its numbers and addresses, those of nested structs and arrays included. */
  final List<Value> values;

  /** Saves checking it again at the next launch. */
  volatile StructLayout.Fit lastFit;

  private final int alignment;

  /** What {@link #ofBytes} was given counts as one. */
  static final class Value {
    final Object value;
    final int offset;

    Value(Object value, int offset) {
      this.value = value;
      this.offset = offset;
    }
  }

  private Struct(byte[] bytes, int alignment, List<Value> values) {
    this.bytes = Arrays.copyOf(bytes, roundUp(bytes.length, alignment));
    this.alignment = alignment;
    this.values = values;
  }

  /**
   * Lays the members out as C does. A member is a number, a boolean, a {@link GpuArray}, a Pointer,
   * null or a Struct, or a Java array of these for an array within the struct.
   *
   * <p>Each is checked against the kernel's own member. If there is one for each, they are put
   * where the compiler has them, whatever their alignment.
   */
  public static Struct of(Object... members) {
    ByteArrayOutputStream layout = new ByteArrayOutputStream();
    List<Value> values = new ArrayList<>();
    int alignment = 1;
    for (Object member : members) {
      Struct part = member(member);
      layout.write(
          new byte[part.alignment], 0, roundUp(layout.size(), part.alignment) - layout.size());
      part.values.forEach(each -> values.add(new Value(each.value, layout.size() + each.offset)));
      layout.write(part.bytes, 0, part.bytes.length);
      requireFits(layout.size());
      alignment = Math.max(alignment, part.alignment);
    }
    return new Struct(layout.toByteArray(), alignment, values);
  }

  /** Takes bytes that are laid out already. */
  public static Struct ofBytes(byte[] bytes) {
    requireFits(bytes.length);
    return new Struct(bytes, 1, Collections.singletonList(new Value(bytes, 0)));
  }

  /** Returns the same struct with {@code alignas}, as {@code float4} has with 16. */
  public Struct alignedTo(int bytes) {
    if (Integer.bitCount(bytes) != 1 || bytes < 0 || bytes > LARGEST) {
      throw new IllegalArgumentException("An alignment is a small power of two, not " + bytes);
    }
    return new Struct(this.bytes, Math.max(alignment, bytes), values);
  }

  /** Returns its {@code sizeof}. */
  public int size() {
    return bytes.length;
  }

  private static Struct member(Object member) {
    if (member instanceof Struct) {
      return (Struct) member;
    }
    if (member != null && member.getClass().isArray()) {
      requireFits(Array.getLength(member));
      return of(
          IntStream.range(0, Array.getLength(member))
              .mapToObj(i -> Array.get(member, i))
              .toArray());
    }
    int size = Values.sizeOf(member);
    if (size == 0) {
      throw new IllegalArgumentException("A Struct cannot have " + Values.describe(member));
    }
    List<Value> values = Collections.singletonList(new Value(member, 0));
    return new Struct(bytesOf(Values.bitsOf(member), size), size, values);
  }

  /** CUDA runs on little-endian machines alone. */
  static byte[] bytesOf(long word, int size) {
    return Arrays.copyOf(
        ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(word).array(), size);
  }

  private static void requireFits(int size) {
    if (size > LARGEST) {
      throw new IllegalArgumentException(
          "A Struct has at most " + LARGEST + " bytes; pass a GpuArray");
    }
  }

  private static int roundUp(int size, int alignment) {
    return (size + alignment - 1) & -alignment;
  }
}
