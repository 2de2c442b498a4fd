package jcudars.siblings;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.List;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.cuComplex;
import jcuda.cuDoubleComplex;
import jcudars.differential.Reflection;
import jcudars.siblings.Parameter.Role;

/** Small values that fit together. They differ within a call, so that a swap shows. */
final class Samples {
  /** Where a Pointer starts within its Java memory. */
  static final int OFFSET = 16;

  /** As in recorder.h: no address in the process has these bits. */
  private static final long INVENTED = 0x7d00_0000_0000_0000L;

  private static final int UNKNOWN_ELEMENTS = 64;
  private static final int LARGEST_TABLE = 20_000 * 64 * Long.BYTES;
  private static ByteBuffer libraryMemory;

  private Samples() {}

  /** A value for each parameter. Every Pointer is an address. */
  static Object[] of(Binding binding) {
    Object[] values = new Object[binding.parameters.size()];
    int number = 2;
    for (Parameter parameter : binding.parameters) {
      if (parameter.type.isPrimitive()) {
        long chosen =
            parameter.values.isEmpty() ? number : pick(parameter, rank(binding, parameter));
        values[parameter.position] = scalar(parameter.type, chosen, parameter.values.isEmpty());
        number++;
      }
    }
    for (Parameter parameter : binding.parameters) {
      if (parameter.role == Role.ARRAY) {
        int unknown = parameter.isList() ? UNKNOWN_ELEMENTS : 3;
        long length = parameter.extent.isEmpty() ? unknown : count(binding, parameter, values);
        values[parameter.position] = array(parameter, (int) length);
      } else if (!parameter.type.isPrimitive()) {
        long handle = handle(binding, parameter);
        long held = parameter.role == Role.RECEIVER ? handle ^ 0xff00 : handle;
        values[parameter.position] = object(parameter.type, held, parameter.position);
      }
    }
    return values;
  }

  /** The elements that its extent stands for with these arguments. */
  static long count(Binding binding, Parameter parameter, Object[] values) {
    double count = 1;
    for (String factor : parameter.extent) {
      long number = 0;
      for (String term : factor.split("\\+")) {
        number +=
            Character.isDigit(term.charAt(0))
                ? Long.parseLong(term)
                : ((Number) values[named(binding, term).position]).longValue();
      }
      count *= Math.max(0, number);
    }
    return (long) Math.min(count, 1L << 50);
  }

  /** Elements that are objects start as null if C fills them. */
  static Object array(Parameter parameter, int length) {
    if (!parameter.read && !parameter.type.getComponentType().isPrimitive()) {
      return Array.newInstance(parameter.type.getComponentType(), length);
    }
    return filled(parameter, length, parameter.read ? 0 : 0x7000, parameter.read);
  }

  /** A Pointer to this many bytes of an array or a direct buffer. They hold small ints. */
  static Pointer memory(Parameter parameter, int bytes, boolean direct) {
    int size = OFFSET + bytes;
    ByteBuffer buffer = direct ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size);
    buffer.order(LITTLE_ENDIAN).putLong(0, -1).putLong(8, -1);
    boolean chosen = parameter.read && !parameter.values.isEmpty();
    for (int i = 0; i < bytes / Integer.BYTES; i++) {
      long word = chosen ? pick(parameter, i) : parameter.position + i + 1;
      buffer.putInt(OFFSET + i * Integer.BYTES, (int) word);
    }
    return Pointer.to(buffer).withByteOffset(OFFSET);
  }

  /** What C stores behind a parameter. */
  static byte[] output(Binding binding, Parameter parameter, int size) {
    if (parameter.role == Role.ARRAY) {
      boolean isWide = parameter.type == long[].class;
      long base = (isWide ? 0x11L << 32 : 0) + 0x100 * (parameter.position + 1);
      int length = size / parameter.declared.targetSize();
      return Bytes.of(filled(parameter, length, base, true), parameter.declared);
    }
    if (parameter.role != Role.HOST) {
      boolean isTable = parameter.role == Role.TABLE;
      return Bytes.number(isTable ? libraryMemory() : handle(binding, parameter), size);
    }
    byte[] bytes = new byte[size];
    for (int i = 0; i < size; i++) {
      long word = parameter.values.isEmpty() ? 0 : pick(parameter, i / Integer.BYTES);
      int invented = 0x80 | parameter.position * 5 + i;
      bytes[i] = (byte) (parameter.values.isEmpty() ? invented : word >> 8 * (i % Integer.BYTES));
    }
    return bytes;
  }

  /** What a function returns that has more to say than a status. */
  static Object result(Class<?> type) {
    return type.isPrimitive()
        ? scalar(type, type == long.class ? 3L << 32 : 3, true)
        : object(type, 0, 3);
  }

  /** The address of memory that belongs to the library. It starts with a text. */
  static long libraryMemory() {
    if (libraryMemory == null) {
      libraryMemory = ByteBuffer.allocateDirect(LARGEST_TABLE);
      for (int i = 0; i < LARGEST_TABLE; i += 1000) {
        libraryMemory.putInt(i, i);
      }
      libraryMemory.put(0, Bytes.of(result(String.class), null));
    }
    return Reflection.addressOf(libraryMemory);
  }

  static boolean isLibraryMemory(byte[] bytes) {
    return bytes.length > 0 && libraryMemory.slice(0, bytes.length).equals(ByteBuffer.wrap(bytes));
  }

  private static Parameter named(Binding binding, String names) {
    List<String> choices = List.of(names.split("\\|"));
    return binding.parameters.stream()
        .filter(each -> choices.contains(each.name()))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(binding.name + " has no " + names));
  }

  /** It depends on the type, so a call gets the handle that the type's creator has handed out. */
  private static long handle(Binding binding, Parameter parameter) {
    long type = parameter.declared.type().hashCode() & 0xffffff;
    return INVENTED | type << 32 | (rank(binding, parameter) + 1L) << 16;
  }

  /** How many parameters before it have its type in C. */
  private static int rank(Binding binding, Parameter parameter) {
    int rank = 0;
    for (Parameter earlier : binding.parameters.subList(0, parameter.position)) {
      rank += earlier.declared.type().equals(parameter.declared.type()) ? 1 : 0;
    }
    return rank;
  }

  private static long pick(Parameter parameter, int index) {
    return parameter.values.get(index % parameter.values.size());
  }

  private static Object filled(Parameter parameter, int length, long base, boolean byRule) {
    Class<?> type = parameter.type.getComponentType();
    Object array = Array.newInstance(type, length);
    boolean invented = !byRule || parameter.values.isEmpty();
    for (int i = 0; i < length; i++) {
      long number = invented ? base + parameter.position + i + 1 : pick(parameter, i);
      Object element =
          type.isPrimitive()
              ? scalar(type, number, invented)
              : object(type, INVENTED | number << 16, (int) number);
      Array.set(array, i, element);
    }
    return array;
  }

  /** An invented real number has a fraction, to show up a conversion to an integer. */
  private static Object scalar(Class<?> type, long number, boolean invented) {
    double real = number + (invented ? 0.3 : 0);
    return switch (type.descriptorString()) {
      case "I" -> Integer.valueOf((int) number);
      case "J" -> Long.valueOf(number);
      case "C" -> Character.valueOf((char) (invented ? 'A' + number : number));
      case "F" -> Float.valueOf((float) real);
      case "D" -> Double.valueOf(real);
      default -> throw new IllegalArgumentException("No sibling has had a " + type);
    };
  }

  private static Object object(Class<?> type, long handle, int seed) {
    if (type == cuComplex.class) {
      return cuComplex.cuCmplx(seed + 0.1f, -seed - 0.7f);
    } else if (type == cuDoubleComplex.class) {
      return cuDoubleComplex.cuCmplx(seed + 0.1, -seed - 0.7);
    } else if (type == String.class || type == Object.class) {
      return "sample" + seed;
    } else if (type.isInterface()) {
      return Proxy.newProxyInstance(
          type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> null);
    } else if (type.isArray()) {
      Class<?> element = type.getComponentType();
      return element.isArray()
          ? Array.newInstance(element.getComponentType(), 2, UNKNOWN_ELEMENTS)
          : Array.newInstance(element, 2);
    }
    Object object = Reflection.create(type);
    if (object instanceof NativePointerObject) {
      Reflection.set(Reflection.NATIVE_POINTER, object, handle);
      return object instanceof Pointer pointer ? pointer.withByteOffset(32L * (seed + 1)) : object;
    }
    Field[] members = type.getFields();
    if (members.length == 0) {
      Reflection.set(Bytes.planOf(type), object, (int) handle);
    }
    for (int i = 0; i < members.length; i++) {
      if (members[i].getType().isPrimitive()) {
        Reflection.set(members[i], object, scalar(members[i].getType(), seed * 16L + i, true));
      }
    }
    return object;
  }
}
