package jcudars.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.driver.CUdevice;
import jcuda.driver.CUoccupancyB2DSize;
import jcuda.driver.JITOptions;
import jcudars.differential.Arguments.Slot;

/**
 * The state of a call's arguments, under the paths and in the notation of the recorder's log.
 *
 * <p>Real addresses differ from run to run. One in a direct buffer reads {@code <path>+<offset>},
 * and any other reads {@code host}.
 */
public final class Snapshot {
  public static final String ZERO = "0x0";
  private static final String HOST = "host";
  private static final int LONGEST_TEXT = 300;

  private final Map<String, ByteBuffer> buffers;
  private final Map<String, String> numbers = new HashMap<>();
  private final Map<String, Memory> memory = new HashMap<>();

  public Snapshot(Arguments arguments) {
    this(arguments.buffers());
    arguments.slots().forEach(slot -> add(slot.path(), slot.value()));
  }

  private Snapshot(Map<String, ByteBuffer> buffers) {
    this.buffers = buffers;
  }

  /** The number at a path. Java keeps a single number in element 0 of an array. */
  public String number(String path) {
    return numbers.get(javaPath(path));
  }

  /** Takes a path that ends in {@code *}. */
  public Memory memory(String path) {
    return memory.getOrDefault(path, memory.get(path.replace("*", "[0]*")));
  }

  /** What differs from an earlier snapshot, by path. */
  public Map<String, String> changesSince(Snapshot earlier) {
    Map<String, String> changes = new TreeMap<>(numbers);
    changes.entrySet().removeAll(earlier.numbers.entrySet());
    memory.forEach(
        (path, now) -> {
          String runs = now.changesSince(earlier.memory.getOrDefault(path, text("")));
          if (!runs.isEmpty()) {
            changes.put(path, runs);
          }
        });
    return changes;
  }

  /** This state, after CUDA's outputs have been copied into it. */
  Snapshot with(Map<String, String> outputs) {
    Snapshot next = new Snapshot(buffers);
    next.numbers.putAll(numbers);
    next.memory.putAll(memory);
    outputs.forEach(
        (path, value) -> {
          if (path.endsWith("*")) {
            String element = path.replace("*", "[0]*");
            String key = memory.containsKey(element) && !memory.containsKey(path) ? element : path;
            next.memory.put(key, memory.getOrDefault(key, text("")).with(value));
          } else {
            next.numbers.put(javaPath(path), describe(value));
          }
        });
    return next;
  }

  /** Adds an object that a call has returned. */
  void addResult(Object result) {
    if (result instanceof String string) {
      memory.put("return*", text(string));
    } else if (result != null && Reflection.isStruct(result.getClass())) {
      List<Slot> slots = new ArrayList<>();
      Arguments.collect(new Slot("return", result.getClass(), result, null), slots);
      slots.forEach(slot -> add(slot.path(), slot.value()));
    }
  }

  /** A value of the recorder's log, as a snapshot would have it. */
  String describe(String logged) {
    if (logged.startsWith("@")) {
      return logged.matches("(@\\d+:0+)+") ? ZERO : logged;
    }
    long value = Long.parseUnsignedLong(logged.substring(2), 16);
    return logged.length() == 2 + 2 * Long.BYTES ? word(value) : hex(value);
  }

  private String javaPath(String path) {
    return !numbers.containsKey(path) && numbers.containsKey(path + "[0]") ? path + "[0]" : path;
  }

  private void add(String path, Object value) {
    if (value == null) {
      numbers.put(path, ZERO);
      memory.put(path + "*", text(""));
    } else if (value instanceof Number number) {
      numbers.put(path, bits(number));
    } else if (value instanceof byte[] bytes) {
      addMemory(path, HOST, new Memory(bytes.clone(), 0));
    } else if (value instanceof String string) {
      addMemory(path, HOST, text(string));
    } else if (value instanceof Pointer pointer) {
      addPointer(path, pointer, true);
    } else if (value instanceof NativePointerObject handle) {
      long bits = valueOf(handle);
      boolean isInt = handle instanceof CUdevice && bits == (int) bits;
      numbers.put(path, isInt ? bits((int) bits) : word(bits));
    } else if (value instanceof JITOptions options) {
      addOptions(path, options);
    } else if (!value.getClass().isArray() && !Reflection.isStruct(value.getClass())) {
      numbers.put(path, HOST);
    }
    if (value instanceof CUoccupancyB2DSize) {
      Stream.of(32, 64).forEach(threads -> add("sizeFor" + threads, Values.sizeForBlock(threads)));
    }
  }

  private void addMemory(String path, String address, Memory bytes) {
    numbers.put(path, address);
    memory.put(path + "*", bytes);
  }

  private void addPointer(String path, Pointer pointer, boolean outermost) {
    long offset = (long) Reflection.get(Reflection.BYTE_OFFSET, pointer);
    long own = (long) Reflection.get(Reflection.NATIVE_POINTER, pointer);
    Buffer buffer = (Buffer) Reflection.get(Reflection.BUFFER, pointer);
    if (Reflection.get(Reflection.POINTERS, pointer) instanceof NativePointerObject[] elements) {
      addTable(path, elements, (int) offset, outermost);
    } else if (buffer == null) {
      numbers.put(path, word(own + offset));
    } else if (own != 0 && own != Reflection.addressOf(buffer)) {
      numbers.put(path, word(own + offset) + " under a stale buffer");
    } else if (!buffer.isDirect()) {
      addMemory(path, HOST, new Memory(contents(buffer), (int) offset));
    } else if (isInvented(Reflection.addressOf(buffer))) {
      numbers.put(path, word(own + offset));
      numbers.put(path + ".capacity", hex(buffer.capacity()));
    } else {
      String address = word(Reflection.addressOf(buffer) + offset);
      addMemory(path, address, new Memory(contents(buffer), (int) offset, buffer.isReadOnly()));
    }
  }

  /** An outer table of Pointers is a list of addresses. Any other table is a value in memory. */
  private void addTable(
      String path, NativePointerObject[] elements, int offset, boolean outermost) {
    if (outermost && Stream.of(elements).anyMatch(Pointer.class::isInstance)) {
      addMemory(path, HOST, new Memory(new byte[elements.length * Long.BYTES], offset));
      for (int i = Math.max(offset / Long.BYTES, 0), slot = 0; i < elements.length; i++, slot++) {
        if (elements[i] instanceof Pointer pointer) {
          addPointer(path + "[" + slot + "]", pointer, false);
        } else {
          add(path + "[" + slot + "]", elements[i]);
        }
      }
    } else {
      long[] slots = Stream.of(elements).mapToLong(Snapshot::valueOf).toArray();
      addMemory(path, HOST, new Memory(contents(LongBuffer.wrap(slots)), offset));
    }
  }

  private void addOptions(String path, JITOptions options) {
    Map<?, ?> map = (Map<?, ?>) Reflection.get(Reflection.JIT_OPTIONS, options);
    // The calls for libraries have other names for the three.
    boolean isOfLibrary = path.equals("jitOptions");
    String keys = isOfLibrary ? path : "options";
    String values = isOfLibrary ? "jitOptionsValues" : path;
    add(isOfLibrary ? "numJitOptions" : "numOptions", map.size());
    numbers.put(values, HOST);
    int index = 0;
    for (Map.Entry<?, ?> option : map.entrySet()) {
      add(keys + "[" + index + "]", option.getKey());
      add(values + "[" + index++ + "]", option.getValue());
    }
  }

  private static long valueOf(NativePointerObject object) {
    if (object == null) {
      return 0;
    }
    long offset =
        object instanceof Pointer ? (long) Reflection.get(Reflection.BYTE_OFFSET, object) : 0;
    return (long) Reflection.get(Reflection.NATIVE_POINTER, object) + offset;
  }

  private static byte[] contents(Buffer buffer) {
    int width = buffer instanceof LongBuffer ? 8 : buffer instanceof IntBuffer ? 4 : 1;
    ByteBuffer copy = ByteBuffer.allocate(buffer.capacity() * width).order(ByteOrder.nativeOrder());
    if (buffer instanceof LongBuffer longs) {
      copy.asLongBuffer().put(longs.duplicate());
    } else if (buffer instanceof IntBuffer ints) {
      copy.asIntBuffer().put(ints.duplicate());
    } else {
      copy.put(((ByteBuffer) buffer).duplicate());
    }
    return copy.array();
  }

  private static Memory text(String text) {
    return new Memory(Arrays.copyOf(text.getBytes(UTF_8), LONGEST_TEXT), 0);
  }

  private String bits(Number number) {
    if (number instanceof Long value) {
      return word(value);
    } else if (number instanceof Float value) {
      return bits(Float.floatToRawIntBits(value));
    }
    int width = number instanceof Byte ? 8 : number instanceof Short ? 16 : 32;
    return hex(number.longValue() & (1L << width) - 1);
  }

  private String word(long value) {
    for (Map.Entry<String, ByteBuffer> buffer : buffers.entrySet()) {
      long offset = value - Reflection.addressOf(buffer.getValue());
      if (offset >= 0 && offset <= buffer.getValue().capacity()) {
        return buffer.getKey() + "+" + offset;
      }
    }
    return isInvented(value) ? hex(value) : HOST;
  }

  private static boolean isInvented(long address) {
    return address < 1 << 16 || address >= 1L << 48;
  }

  private static String hex(long value) {
    return "0x" + Long.toHexString(value);
  }
}
