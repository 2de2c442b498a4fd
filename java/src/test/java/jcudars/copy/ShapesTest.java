package jcudars.copy;

import static jcuda.driver.CUmemorytype.CU_MEMORYTYPE_ARRAY;
import static jcuda.driver.CUmemorytype.CU_MEMORYTYPE_DEVICE;
import static jcuda.driver.CUmemorytype.CU_MEMORYTYPE_HOST;
import static jcuda.driver.JCudaDriver.cuArray3DCreate;
import static jcuda.driver.JCudaDriver.cuArrayDestroy;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuMemcpy2DAsync;
import static jcuda.driver.JCudaDriver.cuMemcpy3D;
import static jcuda.driver.JCudaDriver.cuMemcpy3DAsync;
import static jcuda.runtime.JCuda.cudaMemcpy2D;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDefault;
import static jcudars.copy.Bytes.KIB;
import static jcudars.copy.Bytes.MIB;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Statuses.ok;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import jcuda.Pointer;
import jcuda.driver.CUDA_ARRAY3D_DESCRIPTOR;
import jcuda.driver.CUDA_MEMCPY2D;
import jcuda.driver.CUDA_MEMCPY3D;
import jcuda.driver.CUarray;
import jcuda.driver.CUarray_format;
import jcuda.driver.CUdeviceptr;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** Random shapes, offsets and element types, against a plain loop. The seed is fixed. */
class ShapesTest {
  private static final int ROOM = 96 * MIB;

  private enum Place {
    JAVA,
    DEVICE,
    PINNED
  }

  private record Size(int width, int height, int depth) {}

  /** Where the box lies in one side's memory, after {@code offset} bytes. */
  private record Layout(int offset, int x, int y, int z, int pitch, int rows) {
    int start(int row, int slice) {
      return offset + x + pitch * (y + row + rows * (z + slice));
    }

    int length(Size size) {
      return (start(size.height - 1, size.depth - 1) + size.width + 16) / 8 * 8;
    }
  }

  private final SplittableRandom random = new SplittableRandom(2026);
  private CUdeviceptr device;
  private Pinned plain;

  @BeforeEach
  void allocate() {
    Device.newContext();
    device = Device.allocate(ROOM);
    plain = new Pinned(ROOM);
  }

  @Copying
  void betweenJavaMemoryAndEveryOtherPlace() {
    for (int turn = 0; turn < 400; turn++) {
      int bytes = turn % 20 == 0 ? 3 * MIB : 1 << random.nextInt(19);
      Place other = Place.values()[random.nextInt(Place.values().length)];
      check(size(bytes), other, random.nextBoolean());
    }
  }

  @Copying
  void roundARing() {
    check(new Size(4099, 3001, 3), Place.DEVICE, true);
    check(new Size(70_001, 501, 1), Place.DEVICE, false);
    check(new Size(5 * MIB + 1, 2, 2), Place.DEVICE, false);
    check(new Size(1021, 35_001, 1), Place.PINNED, true);
    check(new Size(1021, 1001, 35), Place.PINNED, false);
  }

  @ChildTest(on = GPU, allJdks = false, timeoutSeconds = 120)
  void throughACudaArray() {
    for (Size size :
        List.of(
            new Size(33, 7, 3),
            new Size(2051, 301, 5),
            new Size(4 * KIB, 1001, 9),
            new Size(8191, 2001, 2))) {
      CUDA_ARRAY3D_DESCRIPTOR descriptor = new CUDA_ARRAY3D_DESCRIPTOR();
      descriptor.Format = CUarray_format.CU_AD_FORMAT_UNSIGNED_INT8;
      descriptor.NumChannels = 1;
      descriptor.Width = size.width;
      descriptor.Height = size.height;
      descriptor.Depth = size.depth;
      CUarray array = new CUarray();
      ok(cuArray3DCreate(array, descriptor));
      Layout from = layout(size);
      Layout to = layout(size);
      Layout whole = new Layout(0, 0, 0, 0, 0, 0);
      byte[] source = Bytes.fresh(from.length(size));
      byte[] target = Bytes.fresh(to.length(size));
      byte[] expected = copied(source, from, target, to, size);
      CUDA_MEMCPY3D in = block(Pointer.to(source), from, device, whole, size);
      CUDA_MEMCPY3D out = block(device, whole, Pointer.to(target), to, size);
      in.dstMemoryType = out.srcMemoryType = CU_MEMORYTYPE_ARRAY;
      in.dstArray = out.srcArray = array;
      ok(cuMemcpy3D(in));
      ok(cuMemcpy3D(out));
      Bytes.assertSameBytes(expected, target, size);
      ok(cuArrayDestroy(array));
    }
  }

  private Size size(int bytes) {
    int width = 1 + random.nextInt(Math.min(bytes, 1 << random.nextInt(4, 18)));
    int rows = Math.min(bytes / width, 20_000);
    int depth = random.nextBoolean() ? 1 : 1 + random.nextInt(Math.min(rows, 5));
    return new Size(width, rows / depth, depth);
  }

  /** Each gap is absent about half of the time. */
  private Layout layout(Size size) {
    int x = gap(9);
    int y = gap(3);
    int z = size.depth > 1 ? gap(2) : 0;
    return new Layout(gap(17), x, y, z, x + size.width + gap(40), y + size.height + gap(3));
  }

  private int gap(int bound) {
    return random.nextBoolean() ? 0 : random.nextInt(bound);
  }

  private void check(Size size, Place other, boolean fromJava) {
    Layout from = layout(size);
    Layout to = layout(size);
    byte[] source = Bytes.fresh(from.length(size));
    byte[] target = Bytes.fresh(to.length(size));
    byte[] expected = copied(source, from, target, to, size);
    End reading = end(fromJava ? Place.JAVA : other, source);
    End writing = end(fromJava ? other : Place.JAVA, target);
    int call = random.nextInt(size.depth > 1 ? 2 : 4);
    ok(copy(call, block(reading.pointer, from, writing.pointer, to, size)));
    ok(cuCtxSynchronize());
    Object what = List.of(call, size, from, to, reading.name, writing.name);
    Bytes.assertSameBytes(expected, writing.content.get(), what);
    Bytes.assertSameBytes(source, reading.content.get(), what);
  }

  private record End(Pointer pointer, Supplier<byte[]> content, Object name) {}

  private End end(Place place, byte[] content) {
    int length = content.length;
    if (place == Place.JAVA) {
      int kind = random.nextInt(JavaMemory.EVERY_KIND.size());
      JavaMemory memory =
          JavaMemory.of(content, JavaMemory.EVERY_KIND.subList(kind, kind + 1)).findAny().get();
      return new End(memory.at(0), () -> memory.bytes(length), memory);
    }
    plain.write(device, content);
    if (place == Place.DEVICE) {
      return new End(device, () -> plain.read(device, length), place);
    }
    ByteBuffer bytes = plain.pointer.getByteBuffer(0, length);
    return new End(plain.pointer, () -> new JavaMemory(bytes).bytes(length), place);
  }

  private static byte[] copied(byte[] source, Layout from, byte[] target, Layout to, Size size) {
    byte[] result = target.clone();
    for (int slice = 0; slice < size.depth; slice++) {
      for (int row = 0; row < size.height; row++) {
        System.arraycopy(source, from.start(row, slice), result, to.start(row, slice), size.width);
      }
    }
    return result;
  }

  private CUDA_MEMCPY3D block(Pointer source, Layout from, Pointer target, Layout to, Size size) {
    CUDA_MEMCPY3D copy = new CUDA_MEMCPY3D();
    copy.srcMemoryType = source == device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
    copy.srcHost = source.withByteOffset(from.offset);
    copy.srcDevice = device.withByteOffset(from.offset);
    copy.srcXInBytes = from.x;
    copy.srcY = from.y;
    copy.srcZ = from.z;
    copy.srcPitch = from.pitch;
    copy.srcHeight = from.rows;
    copy.dstMemoryType = target == device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
    copy.dstHost = target.withByteOffset(to.offset);
    copy.dstDevice = device.withByteOffset(to.offset);
    copy.dstXInBytes = to.x;
    copy.dstY = to.y;
    copy.dstZ = to.z;
    copy.dstPitch = to.pitch;
    copy.dstHeight = to.rows;
    copy.WidthInBytes = size.width;
    copy.Height = size.height;
    copy.Depth = size.depth;
    return copy;
  }

  /** The last two calls have no depth. */
  private static int copy(int call, CUDA_MEMCPY3D block) {
    return switch (call) {
      case 0 -> cuMemcpy3D(block);
      case 1 -> cuMemcpy3DAsync(block, null);
      case 2 -> cuMemcpy2DAsync(flattened(block), null);
      default ->
          cudaMemcpy2D(
              block.dstHost.withByteOffset(block.dstXInBytes + block.dstY * block.dstPitch),
              block.dstPitch,
              block.srcHost.withByteOffset(block.srcXInBytes + block.srcY * block.srcPitch),
              block.srcPitch,
              block.WidthInBytes,
              block.Height,
              cudaMemcpyDefault);
    };
  }

  private static CUDA_MEMCPY2D flattened(CUDA_MEMCPY3D block) {
    CUDA_MEMCPY2D flat = new CUDA_MEMCPY2D();
    try {
      for (Field field : CUDA_MEMCPY2D.class.getFields()) {
        field.set(flat, CUDA_MEMCPY3D.class.getField(field.getName()).get(block));
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    return flat;
  }
}
