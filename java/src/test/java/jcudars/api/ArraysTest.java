package jcudars.api;

import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoD;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import jcuda.CudaException;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import jcuda.rs.ByteArray;
import jcuda.rs.DoubleArray;
import jcuda.rs.FloatArray;
import jcuda.rs.Gpu;
import jcuda.rs.GpuArray;
import jcuda.rs.GpuEvent;
import jcuda.rs.GpuStream;
import jcuda.rs.IntArray;
import jcuda.rs.LongArray;
import jcuda.rs.OutOfGpuMemoryException;
import jcuda.rs.ShortArray;
import jcuda.rs.Type;
import jcudars.copy.Bytes;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Classes;
import jcudars.harness.Platform;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.function.Executable;

class ArraysTest extends WithGpu {
  @ApiTest
  void everyTypeIsCopiedFilledAndSliced() {
    for (boolean pinned : new boolean[] {false, true}) {
      ByteArray bytes = pinned ? gpu.pinnedBytes(5) : gpu.allocateBytes(5);
      bytes.fill((byte) -7);
      bytes.set(4, (byte) 1);
      gpu.stream().fill(bytes.slice(1, 3), (byte) 2);
      assertArrayEquals(new byte[] {-7, 2, 2, -7, 1}, bytes.toArray());
      assertEquals(-7, bytes.get(3));
      ShortArray shorts = pinned ? gpu.pinnedShorts(3) : gpu.allocateShorts(3);
      shorts.fill((short) -300);
      shorts.slice(1, 3).set(1, (short) 5);
      assertArrayEquals(new short[] {-300, -300, 5}, shorts.toArray());
      IntArray ints = pinned ? gpu.pinnedInts(3) : gpu.allocateInts(3);
      ints.copyFrom(new int[] {9, 1, 2, 3}, 1);
      assertEquals(3, ints.slice(1, 3).slice(1, 2).get(0));
      LongArray longs = pinned ? gpu.pinnedLongs(1001) : gpu.allocateLongs(1001);
      longs.fill(-1);
      longs.slice(1, 1000).fill(1L << 40 | 3);
      assertArrayEquals(
          LongStream.range(0, 1001).map(i -> i % 1000 == 0 ? -1 : 1L << 40 | 3).toArray(),
          longs.toArray());
      FloatArray floats = pinned ? gpu.pinnedFloats(2) : gpu.allocateFloats(2);
      gpu.stream().copy(gpu.upload(new float[] {1.5f, Float.NaN}), floats);
      assertEquals(List.of(1.5f, Float.NaN), List.of(floats.get(0), floats.get(1)));
      DoubleArray doubles = pinned ? gpu.pinnedDoubles(3) : gpu.allocateDoubles(3);
      gpu.stream().fill(doubles, Math.PI);
      double[] out = new double[4];
      gpu.stream().download(doubles, out, 1);
      assertArrayEquals(new double[] {0, Math.PI, Math.PI, Math.PI}, out);
      assertEquals(pinned, doubles.isPinned());
    }
    assertArrayEquals(new int[0], gpu.upload(new int[0]).toArray());
    byte[] many = Bytes.fresh(Bytes.HUGE);
    Bytes.assertSameBytes(many, gpu.upload(many).toArray(), "a long array");
  }

  @ApiTest
  void lengthsAreLong() {
    assumeFalse(Platform.isWindows(), "Windows commits all of the test driver's memory at once");
    long length = 5L << 30;
    try (ByteArray huge = gpu.allocateBytes(length)) {
      huge.set(7, (byte) 1);
      huge.set((1L << 32) + 7, (byte) 2);
      huge.slice(length - 2, length).fill((byte) 3);
      assertArrayEquals(
          new byte[] {1, 2, 3},
          new byte[] {huge.get(7), huge.get((1L << 32) + 7), huge.get(length - 1)});
      assertRefused(huge::toArray, "ByteArray[5368709120]", "slices");
    }
  }

  @ApiTest
  void misuseIsAnException() {
    GpuStream stream = gpu.newStream();
    IntArray three = stream.upload(new int[3]);
    assertRefused(() -> gpu.allocateInts(-1), "IntArray[-1]");
    assertRefused(() -> gpu.allocateLongs(Long.MAX_VALUE), "LongArray");
    assertRefused(() -> stream.upload(new int[4], three), "4 elements", "IntArray[3]");
    assertRefused(() -> stream.copy(three, three.slice(0, 2)), "IntArray[3]", "IntArray[2]");
    assertRefused(() -> stream.copy(three.slice(1, 3), three.slice(0, 2)), "overlaps");
    for (Executable outside :
        List.<Executable>of(
            () -> three.get(3),
            () -> three.set(-1, 0),
            () -> three.slice(2, 4),
            () -> three.slice(2, 1),
            () -> three.copyTo(new int[3], 1),
            () -> gpu.pinnedInts(1).get(1))) {
      assertThrows(IndexOutOfBoundsException.class, outside);
    }
    assertThrowsSaying(
        OutOfGpuMemoryException.class,
        () -> gpu.allocateFloats(1L << 40),
        "FloatArray[1099511627776] needs 4398046511104 bytes",
        "GPU 0 has",
        " free");
    assertThrowsSaying(CudaException.class, () -> Gpu.open(99), "no GPU 99");

    IntArray slice = three.slice(0, 1);
    three.slice(0, 1).close();
    assertEquals(0, slice.get(0));
    three.close();
    three.close();
    for (Executable use :
        List.<Executable>of(
            three::toArray, slice::pointer, () -> three.slice(0, 1), () -> stream.fill(slice, 1))) {
      assertClosed(use);
    }
    IntArray pinned = gpu.pinnedInts(1);
    GpuEvent event = stream.record();
    gpu.close();
    for (Executable use :
        List.<Executable>of(
            () -> pinned.get(0),
            event::synchronize,
            stream::synchronize,
            stream::handle,
            gpu::newStream,
            gpu::name,
            () -> gpu.upload(new int[1]))) {
      assertClosed(use);
    }
  }

  @ApiTest
  void aClosedArrayIsFreedOnlyAfterEveryStreamThatUsedIt() {
    GpuStream first = gpu.newStream();
    GpuStream second = gpu.newStream();
    IntArray source = first.upload(new int[] {1, 2, 3});
    IntArray target = second.allocateInts(3);
    CompletableFuture<Void> gate = block(second);
    second.copy(source, target);
    source.close();
    second.close();
    for (int i = 0; i < 10; i++) {
      first.upload(new int[] {7, 7, 7});
    }
    first.synchronize();
    gate.complete(null);
    assertArrayEquals(new int[] {1, 2, 3}, target.toArray());
  }

  @ApiTest
  void anotherStreamWaitsForAnUpload() {
    GpuStream first = gpu.newStream();
    CompletableFuture<Void> gate = block(first);
    IntArray values = first.upload(new int[] {4, 2});
    openSoon(gate);
    assertArrayEquals(new int[] {4, 2}, gpu.newStream().download(values));
  }

  @ApiTest
  void arraysAndStreamsPassToJCudaAndBack() {
    JCudaDriver.setExceptionsEnabled(true);
    IntArray ours = gpu.upload(new int[] {1, 2});
    CUdeviceptr theirs = new CUdeviceptr();
    CUstream theirStream = new CUstream();
    gpu.withContext(
        () -> {
          cuMemAlloc(theirs, 8);
          cuStreamCreate(theirStream, CU_STREAM_NON_BLOCKING);
          cuMemcpyDtoD(theirs, ours.pointer(), 8);
          cuStreamSynchronize(null);
        });
    IntArray view = gpu.borrowInts(theirs, 2);
    gpu.borrow(theirStream).fill(view.slice(1, 2), 5);
    gpu.withContext(() -> cuStreamDestroy(theirStream));
    assertArrayEquals(new int[] {1, 5}, view.toArray());
    view.close();
    assertRefused(() -> gpu.borrowInts(theirs, 1 << 20), "IntArray[1048576]");
    assertRefused(() -> gpu.borrowInts(theirs.withByteOffset(2), 1), "multiple of 4");
    assertRefused(() -> gpu.borrowInts(Pointer.to(ByteBuffer.allocateDirect(8)), 2), "there are 0");
    gpu.withContext(() -> cuMemFree(theirs));
    assertThrows(OutOfGpuMemoryException.class, () -> gpu.allocateBytes(1L << 50));
    assertThrows(CudaException.class, () -> cuMemFree(theirs), "Exceptions stay enabled");
  }

  @ApiTest
  void everyTypeHasArraysAndViews() {
    for (Type type : Type.values()) {
      byte[] values = Bytes.fresh(3 * type.bytes());
      GpuArray<?> array = gpu.upload(type, ByteBuffer.wrap(values));
      GpuArray<?> pinned = gpu.pinned(type, 4);
      gpu.stream().copy(array, pinned.slice(1, 4));
      assertEquals(List.of(type, 3L), List.of(array.type(), array.length()));
      assertArrayEquals(values, pinned.slice(1, 4).asBytes().toArray());
      assertArrayEquals(new byte[type.bytes()], pinned.slice(0, 1).asBytes().toArray());
    }
    FloatArray floats = gpu.upload(new float[] {1, 2, 3, 4, 5});
    assertEquals(0x40000000, floats.asInts().get(1));
    assertEquals(0x3f80, floats.as(Type.BF16).asShorts().get(1));
    GpuArray<?> complex = floats.slice(0, 4).as(Type.C64).slice(1, 2);
    assertArrayEquals(new float[] {3, 4}, complex.asFloats().toArray());
    assertEquals(List.of("C64[1]", 8), List.of(complex.toString(), complex.alignment()));
    assertTrue(complex.overlaps(floats) && !complex.overlaps(floats.slice(0, 2)));
    assertRefused(floats::asDoubles, "FloatArray[5]", "F64", "multiples of 8");
    assertRefused(floats.slice(1, 3)::asLongs, "offset of 4");
    assertRefused(() -> gpu.stream().copy(floats, gpu.allocateInts(5)), "same type");
    floats.close();
    assertClosed(complex::asBytes);
  }

  @ApiTest
  void aByteBufferIsCopiedFromItsPosition() throws IOException {
    byte[] values = Bytes.fresh((9 << 20) + 3);
    byte[] expected = Arrays.copyOfRange(values, 2, values.length - 1);
    ByteBuffer mapped;
    try (FileChannel file = FileChannel.open(Files.write(Path.of("values"), values))) {
      mapped = file.map(FileChannel.MapMode.READ_ONLY, 0, values.length);
    }
    ByteBuffer heap = ByteBuffer.allocate(values.length + 5).position(5).slice().put(values);
    ByteBuffer direct = ByteBuffer.allocateDirect(values.length).put(values);
    for (ByteBuffer buffer : List.of(mapped, heap.asReadOnlyBuffer(), heap, direct)) {
      ByteArray array = gpu.allocateBytes(expected.length);
      array.copyFrom(buffer.position(2));
      assertEquals(1, buffer.remaining());
      Bytes.assertSameBytes(expected, array.toArray(), "an upload");
      assertRefused(() -> array.copyFrom(buffer), "only 1 remain");
      if (buffer.isReadOnly()) {
        assertRefused(() -> array.copyTo(buffer.rewind()), "read-only");
      } else {
        array.fill((byte) 7);
        array.slice(0, 2).copyTo(buffer.position(1));
        assertEquals(3, buffer.position());
        assertEquals(ByteBuffer.wrap(new byte[] {values[0], 7, 7, values[3]}), buffer.slice(0, 4));
      }
    }
    assertRefused(() -> gpu.upload(Type.F16, ByteBuffer.allocate(3)), "3 bytes", "F16");
  }

  @GpuApiTest
  void anotherProcessOpensASharedArray() {
    IntArray shared = gpu.allocateShared(Type.I32, 4).asInts();
    GpuStream stream = gpu.newStream();
    openSoon(block(stream));
    stream.fill(shared.slice(2, 4), 7);
    String key = HexFormat.of().formatHex(shared.slice(1, 4).sharingKey());
    Child.method(ArraysTest.class, "readAndChange", key)
        .classes(Classes.OWN)
        .classPath(Testbed.locationOf(NativePointerObject.class))
        .on(Backend.GPU)
        .run()
        .assertPassed();
    assertArrayEquals(new int[] {0, 0, 7, 9}, shared.toArray());
    assertThrowsSaying(
        IllegalStateException.class, gpu.allocateInts(1)::sharingKey, "allocateShared");
  }

  void readAndChange(String text) {
    byte[] key = HexFormat.of().parseHex(text);
    try (Gpu own = Gpu.open()) {
      assertRefused(() -> own.openShared(key, Type.I32, 1 << 20), "IntArray[1048576]", "offset 4");
      assertRefused(() -> own.openShared(new byte[64], Type.I32, 3), "72 bytes");
      IntArray theirs = own.openShared(key, Type.I32, 3).asInts();
      assertArrayEquals(new int[] {0, 7, 7}, theirs.toArray());
      theirs.set(2, 9);
    }
  }

  @GpuApiTest
  void thePoolKeepsItsMemoryUntilItIsTrimmed() {
    CUdeviceptr first;
    try (ByteArray array = gpu.allocateBytes(1 << 30)) {
      first = array.pointer();
    }
    gpu.synchronize();
    try (ByteArray array = gpu.allocateBytes(1 << 30)) {
      assertEquals(first, array.pointer());
    }
    gpu.trim();
    assertTrue(gpu.freeBytes() > 0 && gpu.freeBytes() < gpu.totalBytes());
    assertContains(gpu.name(), "NVIDIA");
  }
}
