package jcudars.copy;

import static jcudars.copy.Bytes.MIB;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import java.lang.reflect.Field;
import java.util.List;
import jcuda.LogLevel;
import jcuda.Pointer;
import jcuda.driver.JCudaDriver;
import jcudars.harness.Child;
import jcudars.harness.Device;
import jcudars.harness.Jdk;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reading ahead at a wrong address only slows a copy, so no test of its bytes would notice. */
class ReadAheadTest {
  private static final int SIZE = 2 * MIB;
  private static final String STAGING =
      "Staging: Upload of " + SIZE + " bytes, Streaming, \\d+ workers";
  private static final String ELEMENTS_AT = "Elements at ";
  private static final long ARRAY_HEADER = 16;

  @ParameterizedTest
  @MethodSource("jcudars.harness.Jdk#all")
  void itStartsAtTheArraysFirstElement(Jdk jdk) {
    for (String collector : List.of("Serial", "Parallel", "G1")) {
      List<String> lines =
          Child.method(ReadAheadTest.class, "uploadAndTellAddress")
              .jdk(jdk)
              .options("-XX:+Use" + collector + "GC", "-XX:-UseCompressedOops", "-Xmn256m")
              .run()
              .assertPassed()
              .lines();
      List<String> told = starting(ELEMENTS_AT, lines);
      assertEquals(1, told.size(), lines::toString);
      String address = told.get(0).substring(ELEMENTS_AT.length());
      assertLinesMatch(
          List.of(STAGING + ", Java memory near " + address), starting("Staging", lines));
    }
  }

  void uploadAndTellAddress() throws ReflectiveOperationException {
    float[] array = new float[SIZE / Float.BYTES];
    upload(array);
    System.out.printf("%s%#x%n", ELEMENTS_AT, addressOf(array) + ARRAY_HEADER);
  }

  @Test
  void theReferencesOfAnUnknownJvmAreNotLookedInto() {
    List<String> lines =
        Child.method(ReadAheadTest.class, "uploadOnAnotherJvm").run().assertPassed().lines();
    assertLinesMatch(List.of(STAGING), starting("Staging", lines));
  }

  void uploadOnAnotherJvm() {
    System.setProperty("java.vm.name", "Eclipse OpenJ9 VM");
    upload(new float[SIZE / Float.BYTES]);
  }

  private static void upload(float[] array) {
    Device.newContext();
    JCudaDriver.setLogLevel(LogLevel.LOG_DEBUGTRACE);
    assertEquals(0, JCudaDriver.cuMemcpyHtoD(Device.allocate(SIZE), Pointer.to(array), SIZE));
  }

  private static List<String> starting(String start, List<String> lines) {
    return lines.stream().filter(line -> line.startsWith(start)).toList();
  }

  /** By reflection, since javac has a warning about that class which cannot be turned off. */
  private static long addressOf(Object object) throws ReflectiveOperationException {
    Class<?> unsafe = Class.forName("sun.misc.Unsafe");
    Field instance = unsafe.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    return (long)
        unsafe
            .getMethod("getLong", Object.class, long.class)
            .invoke(instance.get(null), new Object[] {object}, ARRAY_HEADER);
  }
}
