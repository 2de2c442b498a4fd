package jcudars.copy;

import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.runtime.JCuda.cudaMemcpy2D;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcudars.copy.Bytes.KIB;
import static jcudars.copy.Bytes.MIB;
import static jcudars.harness.Statuses.ok;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.function.Function;
import jcuda.driver.CUdeviceptr;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** A copy moves the bytes of its range, and no others. */
class ExactBytesTest {
  private static final int MARGIN = 32;

  private CUdeviceptr device;
  private Pinned plain;

  @BeforeEach
  void allocate() {
    Device.newContext();
    device = Device.allocate(36 * MIB);
    plain = new Pinned(36 * MIB);
  }

  @ChildTest(
      runtimes = {12, 13},
      timeoutSeconds = 120)
  void everyKindOfMemoryThroughEveryCall() {
    for (Route route : Route.values()) {
      check(route, 1, 3, JavaMemory.EVERY_KIND);
      check(route, 13, 5, JavaMemory.EVERY_KIND);
      check(route, Bytes.MEDIUM, 7, JavaMemory.EVERY_KIND);
    }
  }

  @Copying
  void everyKindOfMemoryInManyPieces() {
    check(Route.DRIVER, 4 * MIB + 5, 1, JavaMemory.EVERY_KIND);
    check(Route.RUNTIME, 600 * KIB + 2, 3, JavaMemory.EVERY_KIND);
  }

  @Copying
  void sizesAroundEachThreshold() {
    int turn = 0;
    for (int threshold : new int[] {KIB, 64 * KIB, MIB, 2 * MIB}) {
      for (Route route : Route.LINEAR) {
        for (int size = threshold - 1; size <= threshold + 1; size++) {
          check(route, size, turn++ % 9, JavaMemory.WIDEST_ARRAY);
        }
      }
    }
  }

  @ChildTest(timeoutSeconds = 180)
  void moreThanPinnedMemoryHolds() {
    check(Route.RUNTIME, 32 * MIB, 1, JavaMemory.WIDEST_ARRAY);
    check(Route.DRIVER, 32 * MIB + 1, 5, JavaMemory.ONE_OF_EACH_WIDTH);
  }

  @Copying
  void anEmptyCopyChangesNothing() {
    Route.LINEAR.forEach(route -> check(route, 0, 3, JavaMemory.EVERY_KIND));
  }

  @Copying
  void aPitchedDownloadLeavesTheGapsAlone() {
    byte[] content = Bytes.fresh(64);
    byte[] source = Bytes.fresh(15);
    plain.write(device, source);
    byte[] expected = content.clone();
    for (int row = 0; row < 3; row++) {
      System.arraycopy(source, 5 * row, expected, 1 + 11 * row, 5);
    }
    JavaMemory.of(content, JavaMemory.EVERY_KIND)
        .forEach(
            memory -> {
              ok(cudaMemcpy2D(memory.at(1), 11, device, 5, 5, 3, cudaMemcpyDeviceToHost));
              Bytes.assertSameBytes(expected, memory.bytes(64), memory);
            });
  }

  @ChildTest(timeoutSeconds = 120)
  void twoThreadsDownloadIntoHalvesThatShareAnElement() {
    for (int half : new int[] {3, 4 * KIB + 5, 300 * KIB + 1, 2 * MIB + 3}) {
      int size = (2 * half + 7) / 8 * 8;
      for (int round = 0; round < 10; round++) {
        byte[] expected = Bytes.fresh(size);
        plain.write(device, expected);
        JavaMemory longs = new JavaMemory(LongBuffer.allocate(size / 8));
        // The two libraries share no lock, so every other round takes one of each.
        Route second = round % 2 == 0 ? Route.DRIVER : Route.RUNTIME;
        Phaser start = new Phaser(2);
        Threads.inParallel(
            2,
            thread -> {
              start.arriveAndAwaitAdvance();
              ok(
                  thread == 0
                      ? Route.DRIVER.download(longs.at(0), device, half)
                      : second.download(longs.at(half), device.withByteOffset(half), size - half));
            });
        Bytes.assertSameBytes(expected, longs.bytes(size), "halves of " + half);
      }
    }
  }

  /** The two sides have different offsets, and each is compared whole. */
  private void check(Route route, int size, int offset, List<Function<ByteBuffer, Buffer>> kinds) {
    int total = (size + MARGIN) / 8 * 8;
    int deviceOffset = offset + 6;
    byte[] onHost = Bytes.fresh(total);
    byte[] onDevice = Bytes.fresh(total);
    byte[] uploaded = onDevice.clone();
    System.arraycopy(onHost, offset, uploaded, deviceOffset, size);
    byte[] downloaded = onHost.clone();
    System.arraycopy(onDevice, deviceOffset, downloaded, offset, size);

    JavaMemory.of(onHost, kinds)
        .forEach(
            memory -> {
              String what = route + " of " + size + " bytes at " + offset + " in " + memory;
              plain.write(device, onDevice);
              ok(route.upload(device.withByteOffset(deviceOffset), memory.at(offset), size));
              Bytes.assertSameBytes(uploaded, plain.read(device, total), "upload by " + what);
              plain.write(device, onDevice);
              ok(route.download(memory.at(offset), device.withByteOffset(deviceOffset), size));
              ok(cuCtxSynchronize());
              Bytes.assertSameBytes(downloaded, memory.bytes(total), "download by " + what);
            });
  }
}
