package jcudars.jar;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jcuda.JCudaVersion;
import jcuda.driver.JCudaDriver;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The jar's own {@link JCudaVersion}, which programs ask whether to use the GPU. */
class AvailabilityIT {
  @TempDir static Path cache;

  @ParameterizedTest
  @CsvSource({
    "DOUBLE, JCUDA_DOUBLE_DEVICES, 1, true",
    "DOUBLE, JCUDA_DOUBLE_DEVICES, 0, false",
    "DOUBLE, JCUDA_DOUBLE_FAIL, * -1 34, false",
    "NONE, JCUDA_DEBUG, 0, false",
    "GPU, JCUDA_DEBUG, 0, true",
    "GPU, CUDA_VISIBLE_DEVICES, '', false"
  })
  void isAvailableOnlyIfTheDriverStarts(Backend on, String variable, String value, boolean is) {
    Child child = Jar.alone(Child.main(Ask.class), cache).on(on).environment(variable, value);
    assertEquals(List.of(is + " " + is), child.run().assertPassed().lines());
  }

  @Test
  void hasThePublishedApiAndVersion() {
    Child child = Child.main(Describe.class);
    assertEquals(
        child.jcudaJar(Jar.PUBLISHED).run().assertPassed().lines(),
        child.jcudaJar(Jar.FILE).run().assertPassed().lines());
  }

  /** Asks without exceptions, and with them. */
  static final class Ask {
    public static void main(String[] args) {
      boolean plain = JCudaVersion.isAvailable();
      JCudaDriver.setExceptionsEnabled(true);
      System.out.println(plain + " " + JCudaVersion.isAvailable());
    }
  }

  static final class Describe {
    public static void main(String[] args) {
      System.out.println(JCudaVersion.class.toGenericString() + " " + JCudaVersion.get());
      Stream<Method> methods = Stream.of(JCudaVersion.class.getMethods());
      methods.map(Method::toString).sorted().forEach(System.out::println);
    }
  }
}
