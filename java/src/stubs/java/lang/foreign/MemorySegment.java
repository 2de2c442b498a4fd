package java.lang.foreign;

import java.nio.ByteBuffer;
import java.util.Optional;

/** What {@code Segments} uses of Java 22's interface, for the compiler alone. It is never built. */
public interface MemorySegment {
  long address();

  long byteSize();

  boolean isNative();

  boolean isReadOnly();

  boolean isAccessibleBy(Thread thread);

  Optional<Object> heapBase();

  MemorySegment asSlice(long offset, long size);

  ByteBuffer asByteBuffer();

  Scope scope();

  /** The time for which a segment can be used. */
  interface Scope {
    boolean isAlive();
  }
}
