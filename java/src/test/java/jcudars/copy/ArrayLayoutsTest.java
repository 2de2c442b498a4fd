package jcudars.copy;

import static jcudars.copy.Bytes.KIB;
import static jcudars.copy.Bytes.MIB;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import jcuda.LogLevel;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JCudaDriver;
import jcudars.callback.Waiting;
import jcudars.harness.Child;
import jcudars.harness.Device;
import jcudars.harness.Jdk;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Long runs are copied by their offset in the array object, which depends on the JVM's options. */
class ArrayLayoutsTest {
  private static final int SHORTEST_RUN = 8 * KIB;

  @ParameterizedTest
  @MethodSource("jcudars.harness.Jdk#all")
  void longRunsAreExactWhileTheCollectorMovesTheirArrays(Jdk jdk) {
    check(jdk, "-XX:+UseCompressedOops");
    check(
        jdk,
        jdk.version() >= 25 ? "-XX:+UseCompactObjectHeaders" : "-XX:-UseCompressedClassPointers");
  }

  private static void check(Jdk jdk, String layout) {
    List<String> lines =
        Child.method(ArrayLayoutsTest.class, "copyDuringCollections")
            .jdk(jdk)
            .options(layout)
            .timeoutSeconds(120)
            .run()
            .assertPassed()
            .lines();
    assertTrue(
        lines.contains("This JVM copies long runs of an array by its vector loop"),
        lines::toString);
  }

  void copyDuringCollections() {
    JCudaDriver.setLogLevel(LogLevel.LOG_DEBUG);
    Device.newContext();
    CUdeviceptr device = Device.allocate(2 * MIB);
    Pinned plain = new Pinned(2 * MIB);
    CompletableFuture<Void> collections =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; i < 20; i++) {
                System.gc();
                Waiting.pause(10);
              }
            });
    do {
      for (int size : new int[] {SHORTEST_RUN - 8, SHORTEST_RUN, SHORTEST_RUN + 8, MIB}) {
        byte[] content = Bytes.fresh(size + 16);
        JavaMemory.of(content, JavaMemory.EVERY_KIND)
            .forEach(memory -> shiftByEightBytes(memory, content, device, plain));
      }
    } while (!collections.isDone());
  }

  /** Uploads the middle of the memory, and downloads it to the very end. */
  private static void shiftByEightBytes(
      JavaMemory memory, byte[] content, CUdeviceptr device, Pinned plain) {
    int size = content.length - 16;
    ok(Route.DRIVER.upload(device, memory.at(8), size));
    Bytes.assertSameBytes(
        Arrays.copyOfRange(content, 8, 8 + size), plain.read(device, size), memory);
    ok(Route.DRIVER.download(memory.at(16), device, size));
    byte[] expected = content.clone();
    System.arraycopy(content, 8, expected, 16, size);
    Bytes.assertSameBytes(expected, memory.bytes(content.length), memory);
  }
}
