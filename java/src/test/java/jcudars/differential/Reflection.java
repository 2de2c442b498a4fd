package jcudars.differential;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.List;
import java.util.stream.Stream;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.driver.JITOptions;
import jcudars.harness.Classes;

/** Access to the private state of JCuda's objects, without checked exceptions. */
public final class Reflection {
  public static final Field NATIVE_POINTER = field(NativePointerObject.class, "nativePointer");
  public static final Field BYTE_OFFSET = field(Pointer.class, "byteOffset");
  public static final Field BUFFER = field(Pointer.class, "buffer");
  public static final Field POINTERS = field(Pointer.class, "pointers");
  static final Field JIT_OPTIONS = field(JITOptions.class, "map");
  private static final Field BUFFER_ADDRESS = field(Buffer.class, "address");

  /** To compare with stock, whose structs lack the members that CUDA has added since. */
  static boolean seesOnlyPublishedMembers;

  private Reflection() {}

  public static long addressOf(Buffer direct) {
    return (long) get(BUFFER_ADDRESS, direct);
  }

  /** Whether it is one of JCuda's classes that mirror a C struct. */
  static boolean isStruct(Class<?> type) {
    return type.getName().startsWith("jcuda.")
        && !type.isInterface()
        && !type.isEnum()
        && type != JITOptions.class
        && !NativePointerObject.class.isAssignableFrom(type);
  }

  static List<Field> membersOf(Class<?> struct) {
    return Stream.of(struct.getDeclaredFields())
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .filter(field -> !seesOnlyPublishedMembers || isPublished(field))
        .peek(field -> field.setAccessible(true))
        .toList();
  }

  private static boolean isPublished(Field member) {
    return Stream.of(
            Classes.PUBLISHED.inspect(member.getDeclaringClass().getName()).getDeclaredFields())
        .anyMatch(field -> field.getName().equals(member.getName()));
  }

  /** A member's path in C. Java flattens the union of a resource descriptor into its names. */
  static String pathOf(String struct, Field member) {
    return struct + "." + member.getName().replaceAll("^(array|mipmap|linear|pitch2D)_", "res.$1.");
  }

  public static <T> T create(Class<T> type) {
    try {
      return type.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  public static Object get(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  public static void set(Field field, Object owner, Object value) {
    try {
      field.set(owner, value);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  public static Field field(Class<?> type, String name) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException(e);
    }
  }
}
