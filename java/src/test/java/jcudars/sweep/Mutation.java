package jcudars.sweep;

import static java.util.Map.entry;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.driver.CUjit_option;
import jcuda.driver.JITOptions;
import jcudars.differential.Arguments;
import jcudars.differential.Arguments.Slot;
import jcudars.differential.Reflection;

/** One bad value, for one argument or for a member or an element within it. */
public record Mutation(String path, String name, Supplier<Object> value) {
  /** What a bad value may be met with. */
  public static final Set<Class<?>> REFUSALS =
      Set.of(
          NullPointerException.class,
          IllegalArgumentException.class,
          ArrayIndexOutOfBoundsException.class,
          UnsupportedOperationException.class);

  private static final List<Integer> INTS =
      List.of(0, -1, 1 << 20, Integer.MIN_VALUE, Integer.MAX_VALUE);
  private static final List<Long> LONGS =
      List.of(0L, -1L, 1L << 20, (1L << 32) + 1, 1L << 61, Long.MIN_VALUE, Long.MAX_VALUE);
  private static final List<String> STRINGS = List.of("", "a\0b", "\ud800", "x".repeat(5000));

  private static final List<Map.Entry<String, Supplier<Object>>> POINTERS =
      List.of(
          entry("an empty array", () -> Pointer.to(new int[0])),
          entry("an array of one byte", () -> Pointer.to(new byte[1])),
          entry("before an array", () -> Pointer.to(new int[256]).withByteOffset(-4)),
          entry("near an array's end", () -> Pointer.to(new int[256]).withByteOffset(1021)),
          entry("far past an array", () -> Pointer.to(new int[256]).withByteOffset(Long.MAX_VALUE)),
          entry("an empty buffer", () -> Pointer.to(ByteBuffer.allocateDirect(0))),
          entry("a buffer of one byte", () -> Pointer.to(ByteBuffer.allocateDirect(1))),
          entry("before a buffer", () -> Pointer.to(direct()).withByteOffset(-1)),
          entry("past a buffer", () -> Pointer.to(direct()).withByteOffset(1025)),
          entry("a read-only buffer", () -> Pointer.to(direct().asReadOnlyBuffer())),
          entry("a table of nothing", () -> Pointer.to(new NativePointerObject[0])),
          entry("a table of nulls", () -> Pointer.to(new NativePointerObject[3])),
          entry("a table of empty arrays", () -> tableOf(Pointer.to(new byte[0]))),
          entry("a table of short arrays", () -> tableOf(Pointer.to(new byte[1]))),
          entry(
              "a table of read-only buffers",
              () -> tableOf(Pointer.to(direct().asReadOnlyBuffer()))),
          entry("a table with a bad offset", () -> tableOf(new Pointer()).withByteOffset(-8)),
          entry("a table with an odd offset", () -> tableOf(new Pointer()).withByteOffset(3)),
          entry("a table in itself", Mutation::cycle));

  private static final List<Map.Entry<String, Consumer<JITOptions>>> JIT_OPTIONS =
      List.of(
          entry("no options", options -> {}),
          entry("a negative key", options -> options.putInt(-1, 1)),
          entry("a key of the future", options -> options.putInt(1000, 1)),
          entry(
              "bytes for an int",
              options -> options.putBytes(CUjit_option.CU_JIT_MAX_REGISTERS, new byte[1])),
          entry("a log without an array", options -> log(options, null, 8)),
          entry("a log of negative size", options -> log(options, new byte[8], -1)),
          entry("a log of huge size", options -> log(options, new byte[8], Integer.MAX_VALUE)),
          entry("an empty log", options -> log(options, new byte[0], 0)));

  public static List<Mutation> of(Slot slot) {
    List<Mutation> found = new ArrayList<>();
    Class<?> type = slot.type();
    String path = slot.path();
    constantsFor(type).forEach(each -> found.add(new Mutation(path, show(each), () -> each)));
    if (!type.isPrimitive()) {
      found.add(new Mutation(path, "null", () -> null));
    }
    if (type.isArray()) {
      int length = slot.value() == null ? 2 : Array.getLength(slot.value());
      for (int other : new int[] {0, length - 1, length + 1}) {
        Supplier<Object> array = () -> Array.newInstance(type.getComponentType(), other);
        found.add(new Mutation(path, "a new array of " + other, array));
      }
    } else if (NativePointerObject.class.isAssignableFrom(type)) {
      found.add(new Mutation(path, "a new object", () -> Reflection.create(type)));
    }
    if (type == Pointer.class) {
      POINTERS.forEach(each -> found.add(new Mutation(path, each.getKey(), each.getValue())));
    } else if (type == JITOptions.class) {
      JIT_OPTIONS.forEach(
          each -> found.add(new Mutation(path, each.getKey(), () -> options(each.getValue()))));
    }
    return found;
  }

  /** Does nothing if an earlier mutation has removed the slot. */
  void applyTo(Arguments arguments) {
    arguments.slots().stream()
        .filter(slot -> slot.path().equals(path))
        .forEach(slot -> slot.setter().accept(value.get()));
  }

  /** What CUDA writes into a table can be refused only after the call. */
  boolean isTable() {
    return name.startsWith("a table");
  }

  @Override
  public String toString() {
    return path + " = " + name;
  }

  private static Stream<?> constantsFor(Class<?> type) {
    return Map.<Class<?>, List<?>>of(int.class, INTS, long.class, LONGS, String.class, STRINGS)
        .getOrDefault(type, List.of())
        .stream();
  }

  private static String show(Object constant) {
    return constant instanceof String text ? "a string of " + text.length() : constant.toString();
  }

  private static ByteBuffer direct() {
    return ByteBuffer.allocateDirect(1024);
  }

  private static Pointer tableOf(Pointer element) {
    return Pointer.to(element, element, element, element);
  }

  private static Pointer cycle() {
    Pointer[] elements = new Pointer[3];
    elements[0] = Pointer.to(elements);
    return elements[0];
  }

  private static JITOptions options(Consumer<JITOptions> fill) {
    JITOptions options = new JITOptions();
    fill.accept(options);
    return options;
  }

  private static void log(JITOptions options, byte[] array, int size) {
    options.putBytes(CUjit_option.CU_JIT_ERROR_LOG_BUFFER, array);
    options.putInt(CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, size);
  }
}
