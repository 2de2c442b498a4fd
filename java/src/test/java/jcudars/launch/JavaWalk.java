package jcudars.launch;

import static jcudars.driver.Gpu.kernelOf;
import static jcudars.driver.Gpu.launch;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import jcuda.Pointer;
import jcuda.driver.CUfunction;

/** The natives' fast path for common parameters, which they load after many launches. */
final class JavaWalk {
  private static final String CLASS = "jcuda.LaunchWalk";
  private static final int LAUNCHES_BEFORE_USE = 2000;

  private JavaWalk() {}

  static void assertNotLoaded() {
    assertThrows(ClassNotFoundException.class, () -> Class.forName(CLASS));
  }

  static void load() {
    CUfunction idle = kernelOf("extern \"C\" __global__ void run() {}");
    for (int i = 0; i <= LAUNCHES_BEFORE_USE; i++) {
      ok(launch(idle, 1));
    }
    assertNotNull(words());
  }

  /** Where the walk leaves its results for the natives. */
  static ByteBuffer words() {
    return (ByteBuffer) call("lanes", new Class<?>[0]);
  }

  /** Whether the walk takes this list, and does not leave it to the natives. */
  static boolean accepts(Pointer list) {
    return (int) call("walk", new Class<?>[] {Object.class, int.class}, list, 0) >= 0;
  }

  private static Object call(String name, Class<?>[] types, Object... arguments) {
    try {
      Method method = Class.forName(CLASS).getDeclaredMethod(name, types);
      method.setAccessible(true);
      return method.invoke(null, arguments);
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
