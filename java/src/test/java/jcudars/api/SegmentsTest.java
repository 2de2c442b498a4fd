package jcudars.api;

import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.rs.ByteArray;
import jcuda.rs.GpuStream;
import jcuda.rs.IntArray;
import jcudars.callback.Waiting;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import org.junit.jupiter.api.BeforeEach;

/** By reflection, since the tests are compiled for Java 17. */
class SegmentsTest extends WithGpu {
  private static final String SEGMENT = "java.lang.foreign.MemorySegment";
  private static final String ARENA = "java.lang.foreign.Arena";
  private static final String SEGMENTS = "jcuda.rs.Segments";

  @BeforeEach
  void needsJava22() {
    assumeTrue(Runtime.version().feature() >= 22, "MemorySegment came with Java 22");
  }

  @ChildTest(classes = Classes.OWN)
  void aSegmentIsHostMemory() {
    int[] values = IntStream.range(0, (2 << 20) + 3).toArray();
    IntArray array = gpu.allocateInts(values.length - 1);
    GpuStream stream = gpu.newStream();
    for (String kind : List.of("ofConfined", "ofShared")) {
      int[] back = new int[values.length];
      Object arena = call(ARENA, kind, null);
      Object offHeap = call(ARENA, "allocate", arena, array.byteSize());
      call(SEGMENTS, "upload", null, stream, slice(values, 4, array.byteSize()), array);
      call(SEGMENTS, "download", null, stream, array, offHeap);
      array.fill(0);
      call(SEGMENTS, "upload", null, stream, offHeap, array);
      call(SEGMENTS, "download", null, stream, array, slice(back, 4, array.byteSize()));
      assertArrayEquals(values, back);
      call(ARENA, "close", arena);
      assertClosed(() -> call(SEGMENTS, "upload", null, stream, offHeap, array));
    }
    assertRefused(
        () -> call(SEGMENTS, "upload", null, stream, slice(values, 0, 12), array.slice(0, 2)),
        "12 bytes",
        "IntArray[2]");
  }

  @ChildTest(classes = Classes.OWN)
  void anArenaThatIsClosedDuringACopyIsAnException() {
    ByteArray array = gpu.allocateBytes(64 << 20);
    Object arena = call(ARENA, "ofShared", null);
    Object segment = call(ARENA, "allocate", arena, array.byteSize());
    CompletableFuture<Void> gate = block(gpu.newStream(), array);
    CompletableFuture<Void> copy =
        onAnotherThread(() -> call(SEGMENTS, "download", null, gpu.stream(), array, segment));
    Waiting.pause(100);
    call(ARENA, "close", arena);
    gate.complete(null);
    assertThrowsSaying(CompletionException.class, copy::join, "IllegalStateException", "closed");
  }

  @ChildTest(classes = Classes.OWN)
  void itsPointerEndsWhereAndWhenItDoes() {
    Pointer from = gpu.upload(new int[] {7, 7, 7, 7}).pointer();
    Consumer<Pointer> copy =
        to -> gpu.withContext(() -> ok(cuMemcpyDtoH(to, (CUdeviceptr) from, 8)));
    int[] values = new int[4];
    Pointer middle = (Pointer) call(SEGMENTS, "pointer", null, slice(values, 4, 8));
    copy.accept(middle);
    assertRefused(() -> copy.accept(middle.withByteOffset(4)));
    assertArrayEquals(new int[] {0, 7, 7, 0}, values);

    Object arena = call(ARENA, "ofConfined", null);
    Pointer offHeap =
        (Pointer) call(SEGMENTS, "pointer", null, call(ARENA, "allocate", arena, 16L));
    copy.accept(offHeap);
    call(ARENA, "close", arena);
    assertClosed(() -> copy.accept(offHeap.withByteOffset(8)));
  }

  private static Object slice(int[] values, long offset, long bytes) {
    return call(SEGMENT, "asSlice", call(SEGMENT, "ofArray", null, (Object) values), offset, bytes);
  }

  /** Calls the first method of that name that takes the arguments. */
  private static Object call(String type, String name, Object target, Object... arguments) {
    try {
      for (Method method : Class.forName(type).getMethods()) {
        try {
          if (method.getName().equals(name)) {
            return method.invoke(target, arguments);
          }
        } catch (IllegalArgumentException anotherOverload) {
          // The next may suit.
        }
      }
      throw new AssertionError("No such method: " + name);
    } catch (InvocationTargetException thrown) {
      throw (RuntimeException) thrown.getCause();
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }
}
