package jcudars.copy;

import static jcudars.copy.Bytes.KIB;
import static jcudars.copy.Bytes.MIB;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Map;
import jcuda.driver.CUdeviceptr;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;

/** The class that the natives define to read ahead in long copies. */
class ArrayTouchTest {
  private static final String CLASS = "jcuda.ArrayTouch";
  private static final int LONG_COPY = 33 * MIB;
  private static final int BAND = 32 * KIB;
  private static final int LINE = 64;

  /** For each type of element, its size and the value whose bits are 1. */
  private record Element(int bytes, Object one) {}

  private static final Map<Class<?>, Element> ELEMENTS =
      Map.of(
          byte.class, new Element(1, (byte) 1),
          char.class, new Element(2, (char) 1),
          short.class, new Element(2, (short) 1),
          int.class, new Element(4, 1),
          float.class, new Element(4, Float.MIN_VALUE),
          long.class, new Element(8, 1L),
          double.class, new Element(8, Double.MIN_VALUE));

  @ChildTest(jvmOptions = "-Djcuda.copy.threads=1", timeoutSeconds = 120)
  void itComesWithTheThirdLongCopyAndReadsEachLineOfAnyArray() throws ReflectiveOperationException {
    Device.newContext();
    CUdeviceptr device = Device.allocate(LONG_COPY);
    Route.DRIVER.assertRoundTrip(device, LONG_COPY);
    Route.DRIVER.assertRoundTrip(device, LONG_COPY);
    assertThrows(ClassNotFoundException.class, () -> Class.forName(CLASS));
    Route.DRIVER.assertRoundTrip(device, LONG_COPY);

    Method touch =
        Class.forName(CLASS)
            .getDeclaredMethod("touch", Object.class, int.class, int.class, int.class);
    touch.setAccessible(true);
    for (Class<?> type : ELEMENTS.keySet()) {
      Element element = ELEMENTS.get(type);
      int count = 2 * BAND / element.bytes;
      Object ones = Array.newInstance(type, 3 + count);
      for (int i = 3; i < 3 + count; i++) {
        Array.set(ones, i, element.one);
      }
      assertEquals(2 * BAND / LINE, touch.invoke(null, ones, element.bytes, 3, count), "" + type);
      assertEquals(BAND / LINE, touch.invoke(null, ones, element.bytes, 4, count - 1), "" + type);
    }
  }
}
