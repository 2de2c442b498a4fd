package jcuda.rs;

import java.util.Locale;
import jcuda.Internals;
import jcuda.NativePointerObject;
import jcuda.Pointer;

/** What a Java value is in C, where it fits one word. */
final class Values {
  private Values() {}

  /** Its size in bytes, or 0 if it is no such value. Null is a null pointer. */
  static int sizeOf(Object value) {
    if (value instanceof Integer || value instanceof Float) {
      return 4;
    } else if (isAddress(value)
        || value instanceof Long
        || value instanceof Double
        || value instanceof NativePointerObject) {
      return 8;
    } else if (value instanceof Short || value instanceof Character) {
      return 2;
    }
    return value instanceof Byte || value instanceof Boolean ? 1 : 0;
  }

  static boolean isAddress(Object value) {
    return value instanceof GpuArray || value instanceof Pointer || value == null;
  }

  static boolean isInteger(Object value) {
    return value instanceof Integer
        || value instanceof Long
        || value instanceof Short
        || value instanceof Byte
        || value instanceof Character;
  }

  /** An integer is extended to 64 bits, by its sign. */
  static long bitsOf(Object value) {
    if (value instanceof GpuArray) {
      return ((GpuArray<?>) value).span.address();
    } else if (value instanceof Float) {
      return Float.floatToRawIntBits((Float) value);
    } else if (value instanceof Double) {
      return Double.doubleToRawLongBits((Double) value);
    } else if (value instanceof Number) {
      return ((Number) value).longValue();
    } else if (value instanceof Character) {
      return (Character) value;
    } else if (value instanceof Pointer) {
      return Addresses.of((Pointer) value);
    } else if (value instanceof NativePointerObject) {
      return Internals.valueOf((NativePointerObject) value);
    }
    return Boolean.TRUE.equals(value) ? 1 : 0;
  }

  /** As a message names it, with its article. */
  static String describe(Object value) {
    if (value == null) {
      return "null";
    }
    String name = value.getClass().getSimpleName();
    if (value instanceof RawArray) {
      name = "array of " + ((RawArray) value).type();
    } else if (value instanceof Struct) {
      name = "Struct of " + ((Struct) value).size() + " bytes";
    } else if (sizeOf(value) > 0 && value.getClass().getName().startsWith("java.lang.")) {
      name =
          name.replace("Integer", "int").toLowerCase(Locale.ROOT).replace("character", "Java char");
    }
    return withArticle(name);
  }

  static String withArticle(String noun) {
    return (!noun.isEmpty() && "aeiouAEIOU".indexOf(noun.charAt(0)) >= 0 ? "an " : "a ") + noun;
  }
}
