package jcudars.tensors;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.maths.Ops;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;

/**
 * Runs every {@link Property} in one JVM, on all cores, since most of the time goes on compiling.
 */
class PropertiesTest {
  private static final List<Class<?>> CLASSES =
      List.of(
          SizeProperties.class,
          MapProperties.class,
          ReductionProperties.class,
          OrderProperties.class,
          IndexProperties.class,
          WorkProperties.class,
          AlgebraProperties.class);

  @ChildTest(
      on = Backend.GPU,
      classes = Classes.OWN,
      allJdks = false,
      jvmOptions = "-Djcuda.cache.dir=cache",
      timeoutSeconds = 600)
  void operationsAgreeWithPlainJava() {
    try (Gpu gpu = Gpu.open()) {
      assertEquals("", String.join("\n", failures(gpu, ".*")));
      assertEquals(0, gpu.liveBytes());
    }
  }

  /** Takes a pattern of the runs, such as {@code sorts 3} for that property's fourth seed. */
  static List<String> failures(Gpu gpu, String pattern) {
    List<Supplier<String>> runs = new ArrayList<>();
    for (Class<?> properties : CLASSES) {
      for (Method method : properties.getDeclaredMethods()) {
        Property property = method.getAnnotation(Property.class);
        for (int i = 0; property != null && i < property.value(); i++) {
          int seed = i;
          if ((method.getName() + " " + seed).matches(pattern)) {
            runs.add(() -> failureOf(gpu, method, seed));
          }
        }
      }
    }
    assertFalse(runs.isEmpty());
    return Parallel.failures(runs);
  }

  private static String failureOf(Gpu gpu, Method property, int seed) {
    try (GpuStream stream = gpu.newStream();
        Ops o = Ops.on(stream)) {
      Trial trial = new Trial(o, property.getName(), seed);
      try {
        property.invoke(null, trial);
        return null;
      } catch (InvocationTargetException failed) {
        Throwable cause = failed.getCause();
        List<StackTraceElement> ours =
            Arrays.stream(cause.getStackTrace())
                .filter(at -> at.getClassName().startsWith("jcuda"))
                .limit(5)
                .toList();
        return property.getName() + " " + seed + " " + trial.notes + ": " + cause + " at " + ours;
      } catch (IllegalAccessException mistake) {
        throw new AssertionError(mistake);
      }
    }
  }
}
