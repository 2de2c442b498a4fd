package jcudars.siblings;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcudars.differential.Recorder;
import jcudars.differential.Recorder.Entry;
import jcudars.siblings.Parameter.Role;

/** One call of a native over the recorder: its arguments, and then what became of them. */
final class Attempt {
  static final int FAILURE = 7;
  private static final int UNKNOWN_BYTES = 2048;

  final Binding binding;
  final Object[] values;

  /** The parameters behind which C neither reads nor writes. */
  final Set<Parameter> leftAlone = new HashSet<>();

  /** Whether C fails, having overwritten its outputs. */
  boolean failing;

  boolean inDeviceMode;

  Object result;
  Throwable thrown;

  /** Every call that reached a library, queries on the way included. */
  List<Entry> entries;

  /** What the native's own function was given, each time that it was called. */
  List<Map<String, String>> calls;

  private final byte[][] before;

  Attempt(Binding binding) {
    this.binding = binding;
    values = Samples.of(binding);
    before = new byte[values.length][];
  }

  Object get(Parameter parameter) {
    return values[parameter.position];
  }

  void set(Parameter parameter, Object value) {
    values[parameter.position] = value;
  }

  /** Gives a Pointer Java memory. If its size is known it fits exactly, or has spare bytes. */
  void useJavaMemory(Parameter parameter, boolean direct, int spare) {
    int size = parameter.extent.isEmpty() ? UNKNOWN_BYTES : (int) needed(parameter) + spare;
    set(parameter, Samples.memory(parameter, size, direct));
  }

  /** The same for each Pointer that takes it. */
  void useJavaMemory(boolean direct) {
    for (Parameter each : binding.parameters) {
      if (each.role == Role.HOST) {
        useJavaMemory(each, direct || each.direct, each.written && !direct ? Samples.OFFSET : 0);
      }
    }
  }

  /** The bytes that C touches behind it: its extent, or at least the first element. */
  long needed(Parameter parameter) {
    int element = parameter.declared.targetSize();
    if (!parameter.extent.isEmpty()) {
      return Samples.count(binding, parameter, values) * element;
    }
    if (parameter.role == Role.REFERENCE) {
      return Bytes.of(get(parameter), parameter.declared).length;
    }
    return parameter.declared.pointsAtVoid() ? Float.BYTES : element;
  }

  /** Whether it was Java's memory, and too small for what C touches. Known once it has run. */
  boolean isShort(Parameter parameter) {
    Object value = get(parameter);
    if (parameter.role == Role.ARRAY && value != null) {
      return (long) Array.getLength(value) * parameter.declared.targetSize() < needed(parameter);
    }
    if (parameter.role != Role.HOST || Bytes.bufferOf(value) == null) {
      return false;
    }
    long offset = Bytes.offsetOf(value);
    long needed = needed(parameter);
    return needed > 0 && (offset < 0 || before(parameter).length - offset < needed);
  }

  /** Whether C reads or writes behind it in this attempt. */
  boolean isFollowed(Parameter parameter) {
    boolean hasMemory =
        parameter.role == Role.HOST
            ? Bytes.bufferOf(get(parameter)) != null
            : get(parameter) != null || parameter.isSingleOutput();
    return (parameter.read || parameter.written)
        && hasMemory
        && !leftAlone.contains(parameter)
        && !isShort(parameter);
  }

  Attempt run(Recorder recorder) {
    binding.preparations.forEach(each -> new Attempt(each).run(recorder));
    binding.parameters.forEach(each -> before[each.position] = now(each));
    recorder.start(presets());
    try {
      result = binding.method.invoke(null, values);
    } catch (InvocationTargetException e) {
      thrown = e.getCause();
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
    entries = recorder.entries();
    calls =
        entries.stream()
            .filter(each -> binding.signature != null)
            .filter(each -> each.symbol().equals(binding.signature.symbol()))
            .map(Entry::given)
            .toList();
    return this;
  }

  byte[] before(Parameter parameter) {
    return before[parameter.position];
  }

  byte[] now(Parameter parameter) {
    return switch (parameter.role) {
      case OPAQUE -> new byte[0];
      case TABLE -> Bytes.flat(get(parameter));
      default -> Bytes.of(get(parameter), parameter.declared);
    };
  }

  /** What C writes into a direct buffer cannot be held back, and so does not count. */
  boolean hasChanged(Parameter parameter) {
    Buffer buffer = Bytes.bufferOf(get(parameter));
    return !parameter.type.isPrimitive()
        && (buffer == null || !buffer.isDirect())
        && !Arrays.equals(before(parameter), now(parameter));
  }

  /** What C returns, as Java should get it. */
  Object expectedResult() {
    Class<?> type = binding.method.getReturnType();
    if (type == void.class) {
      return null;
    }
    return binding.signature.returnsStatus()
        ? (Object) (failing ? FAILURE : 0)
        : Samples.result(type);
  }

  private List<String> presets() {
    List<String> presets = new ArrayList<>();
    if (binding.signature != null) {
      String symbol = binding.signature.symbol() + " ";
      Object returned = expectedResult();
      if (returned instanceof String) {
        presets.add(symbol + "return> " + Bytes.hex(Bytes.number(Samples.libraryMemory(), 8)));
      } else if (returned != null) {
        presets.add(
            symbol + "return> " + Bytes.hex(Bytes.of(returned, binding.signature.result())));
      }
      for (Parameter each : binding.parameters) {
        if (isFollowed(each) && each.read) {
          presets.add(symbol + each.name() + "< " + Long.toHexString(needed(each)));
        }
        if (isFollowed(each) && each.written) {
          byte[] output = Samples.output(binding, each, (int) needed(each));
          presets.add(symbol + each.name() + "> " + Bytes.hex(output));
        }
      }
    }
    for (String answer : binding.answers) {
      boolean isMode = inDeviceMode && answer.contains("GetPointerMode");
      presets.add(isMode ? answer.replace("> 00", "> 01") : answer);
    }
    return presets;
  }
}
