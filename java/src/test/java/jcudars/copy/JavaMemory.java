package jcudars.copy;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import jcuda.Pointer;

/** An array or a buffer, with a way to see its bytes that does not involve the natives. */
record JavaMemory(Buffer buffer) {
  private static final Function<ByteBuffer, Buffer> DOUBLES =
      bytes -> DoubleBuffer.allocate(bytes.capacity() / 8).put(bytes.asDoubleBuffer());

  /** Its elements are the easiest to cut in two. */
  static final List<Function<ByteBuffer, Buffer>> WIDEST_ARRAY = List.of(DOUBLES);

  static final List<Function<ByteBuffer, Buffer>> EVERY_KIND =
      List.of(
          bytes -> ByteBuffer.wrap(bytes.array().clone()),
          bytes -> CharBuffer.allocate(bytes.capacity() / 2).put(bytes.asCharBuffer()),
          bytes -> ShortBuffer.allocate(bytes.capacity() / 2).put(bytes.asShortBuffer()),
          bytes -> IntBuffer.allocate(bytes.capacity() / 4).put(bytes.asIntBuffer()),
          bytes -> FloatBuffer.allocate(bytes.capacity() / 4).put(bytes.asFloatBuffer()),
          bytes -> LongBuffer.allocate(bytes.capacity() / 8).put(bytes.asLongBuffer()),
          DOUBLES,
          bytes -> direct(bytes.array()),
          bytes -> direct(bytes.array()).asFloatBuffer());

  /** Arrays of 1, 2, 4 and 8 bytes an element, and a direct buffer. */
  static final List<Function<ByteBuffer, Buffer>> ONE_OF_EACH_WIDTH =
      Stream.of(0, 1, 4, 6, 7).map(EVERY_KIND::get).toList();

  /** The same content in each kind of memory. Its length is a multiple of 8. */
  static Stream<JavaMemory> of(byte[] content, List<Function<ByteBuffer, Buffer>> kinds) {
    return kinds.stream().map(kind -> new JavaMemory(kind.apply(view(content)).rewind()));
  }

  static ByteBuffer direct(byte[] content) {
    return ByteBuffer.allocateDirect(content.length).order(ByteOrder.nativeOrder()).put(0, content);
  }

  /** A heap buffer is what the overloads for arrays make too. */
  Pointer at(long byteOffset) {
    return Pointer.to(buffer).withByteOffset(byteOffset);
  }

  byte[] bytes(int size) {
    ByteBuffer out = view(new byte[size]);
    Buffer all = buffer.duplicate();
    if (all instanceof ByteBuffer bytes) {
      out.put(bytes);
    } else if (all instanceof CharBuffer chars) {
      out.asCharBuffer().put(chars);
    } else if (all instanceof ShortBuffer shorts) {
      out.asShortBuffer().put(shorts);
    } else if (all instanceof IntBuffer ints) {
      out.asIntBuffer().put(ints);
    } else if (all instanceof FloatBuffer floats) {
      out.asFloatBuffer().put(floats);
    } else if (all instanceof LongBuffer longs) {
      out.asLongBuffer().put(longs);
    } else {
      out.asDoubleBuffer().put((DoubleBuffer) all);
    }
    return out.array();
  }

  @Override
  public String toString() {
    return buffer.getClass().getSimpleName();
  }

  private static ByteBuffer view(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }
}
