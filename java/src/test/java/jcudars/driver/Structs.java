package jcudars.driver;

import static jcudars.driver.Gpu.addressOf;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import jcuda.NativePointerObject;
import jcuda.Pointer;

/** Treats JCuda's struct classes, which have no equals, by their public fields. */
public final class Structs {
  private Structs() {}

  /** Fills a struct from the fields of the same names in another. */
  public static <T> T withFieldsOf(Object source, T target) {
    try {
      for (Field field : source.getClass().getFields()) {
        for (Field same : target.getClass().getFields()) {
          if (same.getName().equals(field.getName())) {
            same.set(target, field.get(source));
          }
        }
      }
      return target;
    } catch (IllegalAccessException e) {
      throw new AssertionError(e);
    }
  }

  /** Compares two structs by their public fields, and those of the structs within them. */
  public static void assertSameFields(Object expected, Object actual) {
    assertEquals(fieldsOf(expected), fieldsOf(actual));
  }

  /** The public fields of a struct as text, by name. */
  public static Map<String, String> fieldsOf(Object struct) {
    Map<String, String> fields = new TreeMap<>();
    for (Field field : struct.getClass().getFields()) {
      try {
        fields.put(field.getName(), describe(field.get(struct)));
      } catch (IllegalAccessException e) {
        throw new AssertionError(e);
      }
    }
    return fields;
  }

  private static String describe(Object value) {
    if (value instanceof Pointer pointer) {
      return Long.toHexString(addressOf(pointer));
    }
    if (value == null || value instanceof Number || value instanceof NativePointerObject) {
      return String.valueOf(value);
    }
    return value.getClass().isArray()
        ? Arrays.deepToString(new Object[] {value})
        : fieldsOf(value).toString();
  }
}
