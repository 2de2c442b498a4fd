package jcudars.jar;

import static jcuda.driver.CUmemAttach_flags.CU_MEM_ATTACH_GLOBAL;
import static jcuda.driver.JCudaDriver.cuMemAllocManaged;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemHostGetDevicePointer;
import static jcuda.driver.JCudaDriver.cuMemHostRegister;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcuda.runtime.JCuda.cudaMallocHost;
import static jcuda.runtime.JCuda.cudaMallocManaged;
import static jcudars.driver.Gpu.direct;
import static jcudars.driver.Gpu.filled;
import static jcudars.harness.Device.downloadInts;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.Reference;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.rs.Addresses;
import jcudars.driver.Gpu;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Device;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The jar's own {@link Pointer}, and {@link Addresses}. */
class PointerIT {
  private static final int MAPPED = 2;

  @TempDir static Path cache;

  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "GPU"})
  void memoryHasViewsAndAddresses(Backend backend) {
    Jar.alone(Child.main(Memory.class), cache).on(backend).run().assertPassed();
  }

  @Test
  void hasThePublishedMembersAndGivesThePublishedAnswers() {
    Child child = Child.main(Answers.class);
    List<String> published = child.jcudaJar(Jar.PUBLISHED).run().assertPassed().lines();
    assertTrue(published.contains("long byteOffset"), published.toString());
    assertEquals(published, child.jcudaJar(Jar.FILE).run().assertPassed().lines());
  }

  static final class Memory {
    public static void main(String[] args) {
      Device.newContext();
      pinnedMemoryHasViewsPast2GiB();
      everyCallThatAllocatesForTheHostGivesAView();
      anAddressLeadsBackToItsMemory();
    }

    private static void pinnedMemoryHasViewsPast2GiB() {
      long size = 2_400_000_000L;
      Pointer host = filled(new Pointer(), pointer -> ok(cudaMallocHost(pointer, size)));
      CUdeviceptr device = Device.allocate(8);
      for (long offset : new long[] {0, Integer.MAX_VALUE - 3, size - 8}) {
        host.getByteBuffer(offset, 8).putInt((int) offset).putInt(7);
        ok(cuMemcpyHtoD(device, host.withByteOffset(offset), 8));
        assertArrayEquals(new int[] {(int) offset, 7}, downloadInts(device, 2));
      }
      assertEquals(7, host.getByteBuffer(size - 4, 4).getInt());
      assertEquals(0, host.getByteBuffer(size, 0).capacity());
      assertEquals(Integer.MAX_VALUE, host.getByteBuffer().capacity());
      assertRefused(() -> host.getByteBuffer(size - 4, 5), "5 bytes", "of 2400000000");
      assertRefused(() -> host.getByteBuffer(0, size), "2 GiB");
      assertRefused(() -> host.getByteBuffer(Long.MAX_VALUE, Long.MAX_VALUE));
    }

    private static void everyCallThatAllocatesForTheHostGivesAView() {
      int size = 8192;
      ByteBuffer own = direct(2 * size).alignedSlice(4096);
      ok(cuMemHostRegister(Pointer.to(own), size, MAPPED));
      for (Pointer memory :
          List.of(
              filled(new CUdeviceptr(), p -> ok(cuMemAllocManaged(p, size, CU_MEM_ATTACH_GLOBAL))),
              filled(new Pointer(), p -> ok(cudaMallocManaged(p, size, CU_MEM_ATTACH_GLOBAL))),
              filled(new CUdeviceptr(), p -> ok(cuMemHostGetDevicePointer(p, Pointer.to(own), 0))),
              Addresses.pointer(Addresses.of(Gpu.pinned(new int[size / 4]))))) {
        assertEquals(size, memory.getByteBuffer().capacity(), memory.toString());
        assertEquals(ByteOrder.nativeOrder(), memory.getByteBuffer().order());
        memory.getByteBuffer(size - 4, 4).putInt(0x01020304);
        CUdeviceptr last = Addresses.devicePointer(Addresses.of(memory) + size - 4);
        assertEquals(4, Addresses.hostBytes(Addresses.of(last)));
        assertEquals(0x01020304, downloadInts(last, 1)[0]);
        assertRefused(() -> memory.getByteBuffer(size, 1), "offset 8192");
      }
      assertEquals(0x01020304, own.order(ByteOrder.nativeOrder()).getInt(size - 4));

      CUdeviceptr device = Device.allocate(size);
      assertNull(device.getByteBuffer());
      assertNull(device.getByteBuffer(0, 4));
      assertRefused(() -> Addresses.view(Addresses.of(device), 4), "needs 4 bytes", "has 0");
    }

    private static void anAddressLeadsBackToItsMemory() {
      CUdeviceptr memory = Device.upload(10, 20, 30);
      long address = Addresses.of(memory);
      assertEquals(Gpu.addressOf(memory), address);
      assertEquals(address + 8, Addresses.of(memory.withByteOffset(8)));
      assertArrayEquals(new int[] {20, 30}, downloadInts(Addresses.devicePointer(address + 4), 2));
      assertEquals(memory, Addresses.devicePointer(address));

      Pointer buffer = Pointer.to(direct(8).putInt(4, 5)).withByteOffset(4);
      ok(cuMemcpyHtoD(memory, Addresses.pointer(Addresses.of(buffer)), 4));
      assertEquals(5, downloadInts(memory, 1)[0]);
      Reference.reachabilityFence(buffer);

      assertEquals(0, Addresses.of(new Pointer()));
      assertRefused(() -> Addresses.of(Pointer.to(new int[1])), "direct buffer");
      assertRefused(() -> Addresses.of(Pointer.to(memory)), "direct buffer");
      assertThrows(NullPointerException.class, () -> Addresses.of(null));
      ok(cuMemFree(Addresses.devicePointer(address)));
    }
  }

  /** Prints what subclasses and natives see of the class, and what it makes of each buffer. */
  static final class Answers {
    public static void main(String[] args) {
      Stream.of(Pointer.class.getDeclaredMethods(), Pointer.class.getDeclaredConstructors())
          .<Member>flatMap(Stream::of)
          .filter(member -> !Modifier.isPrivate(member.getModifiers()))
          .map(Member::toString)
          .sorted()
          .forEach(System.out::println);
      Stream.of(Pointer.class.getDeclaredFields())
          .forEach(field -> System.out.println(field.getType() + " " + field.getName()));
      for (Buffer whole : buffers()) {
        Buffer part = whole.position(1).slice().position(2).limit(5);
        describe(() -> Pointer.to(part));
        describe(() -> Pointer.toBuffer(part));
        System.out.println(part);
      }
      describe(() -> Pointer.to(new byte[6]).withByteOffset(1).withByteOffset(2));
      describe(() -> Pointer.to(new char[0]));
      describe(() -> Pointer.to(new Pointer().withByteOffset(3), null, new CUdeviceptr()));
      describe(() -> Pointer.to((Pointer[]) null));
      describe(() -> Pointer.toBuffer(null));
      describe(() -> Pointer.to((int[]) null));
    }

    private static List<Buffer> buffers() {
      byte[] ramp = {0, 1, 2, 3, 4, 5, 6, 7};
      ByteBuffer bytes = direct(64).put(0, ramp);
      return List.of(
          ByteBuffer.wrap(ramp),
          ByteBuffer.wrap(ramp).asReadOnlyBuffer(),
          ShortBuffer.allocate(8),
          IntBuffer.allocate(8),
          FloatBuffer.allocate(8),
          LongBuffer.allocate(8),
          DoubleBuffer.allocate(8),
          bytes.asReadOnlyBuffer(),
          bytes.asShortBuffer(),
          bytes.asIntBuffer(),
          bytes.asFloatBuffer(),
          bytes.asLongBuffer(),
          bytes.asDoubleBuffer(),
          bytes);
    }

    private static void describe(Supplier<Pointer> pointer) {
      print(pointer::get);
      print(() -> view(pointer.get().getByteBuffer()));
      for (int[] range : new int[][] {{1, 2}, {3, 0}, {2, 7}, {-1, 2}, {2, -1}}) {
        print(() -> view(pointer.get().getByteBuffer(range[0], range[1])));
      }
    }

    private static String view(ByteBuffer bytes) {
      return bytes == null ? "none" : bytes + " " + bytes.order() + " " + bytes.hashCode();
    }

    private static void print(Supplier<Object> answer) {
      try {
        System.out.println(answer.get());
      } catch (RuntimeException refusal) {
        System.out.println(refusal.getClass());
      }
    }
  }
}
