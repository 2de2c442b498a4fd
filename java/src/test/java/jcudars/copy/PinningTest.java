package jcudars.copy;

import static jcudars.copy.Bytes.HUGE;
import static jcudars.copy.Bytes.KIB;
import static jcudars.copy.Hazard.G1;
import static jcudars.copy.Hazard.NO_CHECKER;
import static jcudars.harness.Backend.DOUBLE;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.Arrays;
import java.util.List;
import jcuda.LogLevel;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JCudaDriver;
import jcudars.callback.Waiting;
import jcudars.harness.Child;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import jcudars.harness.Jdk;
import jcudars.harness.Outcome;
import org.junit.jupiter.api.Test;

/** An array is pinned only where the collector goes on, and a copy is as exact with a pin. */
class PinningTest {
  private static final String PINS = "In this JVM copies pin an array for one piece";
  private static final String NEVER_PINS = "In this JVM copies never pin an array";

  @Test
  void onlyG1FromJava22PinsAndNotUnderTheChecker() {
    for (Jdk jdk : Jdk.all()) {
      assertDecides(jdk.version() >= 22 ? PINS : NEVER_PINS, jdk, G1, NO_CHECKER);
      assertDecides(NEVER_PINS, jdk, G1);
      assertDecides(NEVER_PINS, jdk, "-XX:+UseParallelGC", NO_CHECKER);
    }
  }

  @Test
  void shenandoahPins() {
    assertDecides(PINS, Jdk.first(), "-XX:+UseShenandoahGC", NO_CHECKER);
  }

  private static void assertDecides(String expected, Jdk jdk, String... options) {
    Outcome outcome =
        Child.method(PinningTest.class, "decide").on(DOUBLE).jdk(jdk).options(options).run();
    assumeFalse(outcome.output().contains("Could not create"), "This JDK lacks the collector");
    List<String> lines = outcome.assertPassed().lines();
    assertEquals(
        List.of(expected), lines.stream().filter(List.of(PINS, NEVER_PINS)::contains).toList());
  }

  void decide() {
    Device.newContext();
    JCudaDriver.setLogLevel(LogLevel.LOG_DEBUG);
    CUdeviceptr device = Device.allocate(Bytes.LARGE);
    Route.DRIVER.assertRoundTrip(device, Bytes.LARGE);
    Waiting.pause(100);
    Threads.settlePinning(device);
  }

  @Hazard
  void everyShapeIsExact() {
    ShapesTest shapes = new ShapesTest();
    shapes.allocate();
    Threads.settlePinning(Device.allocate(Bytes.LARGE));
    shapes.betweenJavaMemoryAndEveryOtherPlace();
    shapes.roundARing();
    ExactBytesTest bytes = new ExactBytesTest();
    bytes.allocate();
    bytes.everyKindOfMemoryInManyPieces();
    bytes.twoThreadsDownloadIntoHalvesThatShareAnElement();
  }

  /** The live data is two thirds of the heap. */
  @ChildTest(
      jvmOptions = {G1, NO_CHECKER, "-Xmx128m"},
      timeoutSeconds = Hazard.WATCHDOG)
  void copiesCauseNoOutOfMemoryError() {
    Device.newContext();
    CUdeviceptr device = Device.allocate(HUGE);
    Threads.settlePinning(device);
    Pointer array = Pointer.to(new byte[HUGE]);
    byte[][] recent = new byte[512][];
    Threads.beside(
        step ->
            ok(
                step % 2 == 0
                    ? Route.DRIVER.upload(device, array, HUGE)
                    : Route.DRIVER.download(array, device, HUGE)),
        () -> {
          for (int round = 0; round < 60; round++) {
            Arrays.setAll(recent, index -> new byte[100 * KIB]);
          }
        });
  }
}
