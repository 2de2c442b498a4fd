package jcudars.launch;

import static jcudars.driver.Gpu.kernelOf;
import static jcudars.driver.Gpu.launch;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.driver.CUfunction;

/** The natives' fast path for common parameters, which they load after many launches. */
final class JavaWalk {
  static final int FIRST_VALUE = 8;

  private static final String CLASS = "jcuda.LaunchWalk";
  private static final int LAUNCHES_BEFORE_USE = 2000;

  private JavaWalk() {}

  static void assertNotLoaded() {
    assertThrows(ClassNotFoundException.class, () -> Class.forName(CLASS));
  }

  static void load() {
    CUfunction idle = kernelOf("extern \"C\" __global__ void run() {}");
    // Our own JCudaDriver reads usual lists by itself, and the natives would never count them.
    Pointer[] parameters = Collections.nCopies(257, Pointer.to(new int[1])).toArray(Pointer[]::new);
    for (int i = 0; i <= LAUNCHES_BEFORE_USE; i++) {
      ok(launch(idle, 1, parameters));
    }
    assertEquals(1, blocks().size());
  }

  /** Where the walk leaves its results. The thread that called {@link #load} has the first. */
  static List<ByteBuffer> blocks() {
    try {
      Field field = Class.forName(CLASS).getDeclaredField("BLOCKS");
      field.setAccessible(true);
      return Stream.of((ByteBuffer[]) field.get(null)).filter(Objects::nonNull).toList();
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  /** Whether the walk takes this list, and does not leave it to the natives. */
  static boolean accepts(Pointer list) {
    try {
      Method walk = Class.forName(CLASS).getDeclaredMethod("walk", Object.class, int.class);
      walk.setAccessible(true);
      return (int) walk.invoke(null, list, 0) >= 0;
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  /** Runs the checks with the native walk alone, then with the Java walk before it. */
  static void withBothWalks(Runnable checks) {
    checks.run();
    assertNotLoaded();
    load();
    checks.run();
  }
}
