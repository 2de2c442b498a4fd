package jcudars.siblings;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import jcudars.differential.Recorder.Entry;
import jcudars.siblings.Parameter.Role;
import jcudars.siblings.Signature.Declaration;

/** Holds a finished attempt against the header. */
final class Judge {
  /** The subject of what concerns no one parameter. */
  static final String CALL = "call";

  private static final Set<String> WAITS_FOR_THE_DEVICE =
      Set.of("cuCtxSynchronize", "cuCtxSynchronize_v2", "cudaDeviceSynchronize");

  private Judge() {}

  /** What is wrong with a call that has fitting arguments, by subject. */
  static Map<String, String> faultsOf(Attempt attempt) {
    Signature signature = attempt.binding.signature;
    if (attempt.thrown != null) {
      return Map.of(CALL, "threw " + attempt.thrown);
    }
    if (signature == null) {
      return Map.of();
    }
    if (attempt.calls.size() != 1) {
      return Map.of(CALL, "called " + signature.symbol() + " " + attempt.calls.size() + " times");
    }
    Map<String, String> faults = new LinkedHashMap<>();
    if (attempt.entries.stream().map(Entry::symbol).anyMatch(WAITS_FOR_THE_DEVICE::contains)) {
      faults.put(CALL, "waited for the whole device");
    }
    Declaration result = signature.result();
    byte[] returned = Bytes.of(attempt.expectedResult(), result);
    faults.compute(
        "return", (key, none) -> differs("Java got", Bytes.of(attempt.result, result), returned));
    for (Parameter each : attempt.binding.parameters) {
      String onTheWayIn = faultOnTheWayIn(attempt, each);
      faults.compute(
          each.name(),
          (key, none) -> onTheWayIn != null ? onTheWayIn : faultOnTheWayOut(attempt, each));
    }
    return faults;
  }

  /** What is wrong with how a spoiled argument was met, or null. */
  static String faultOf(Attempt attempt, Scenario scenario, Parameter spoiled, boolean onStock) {
    Throwable thrown = attempt.thrown;
    if (thrown == null) {
      boolean isNull =
          attempt.calls.size() == 1 && Bytes.hex(received(attempt, spoiled)).matches("0+");
      if (scenario == Scenario.NULL) {
        boolean needsNoValue = spoiled.written || spoiled.role == Role.OPAQUE;
        return isNull || needsNoValue ? null : "was neither refused nor passed as NULL";
      }
      if (attempt.binding.onlyMeasures()
          && (spoiled.role == Role.DEVICE || spoiled.followsPointerMode)) {
        return null;
      }
      // Where we refuse Java memory, stock passes the Pointer's offset for an address.
      byte[] offset = Bytes.number(Samples.OFFSET, Long.BYTES);
      boolean isOffset =
          !attempt.calls.isEmpty() && Arrays.equals(received(attempt, spoiled), offset);
      return onStock && isOffset ? null : "was not refused";
    }
    boolean fits =
        switch (scenario) {
          case NULL -> thrown instanceof NullPointerException;
          case EMPTY -> thrown instanceof ArrayIndexOutOfBoundsException;
          case SHORT ->
              thrown instanceof IllegalArgumentException
                  || thrown instanceof ArrayIndexOutOfBoundsException;
          default -> thrown instanceof IllegalArgumentException;
        };
    if (!fits) {
      return "threw " + thrown;
    }
    if (onStock) {
      return null;
    }
    // An empty output has stock's message, which names nothing.
    if (scenario != Scenario.EMPTY && !attempt.binding.isNamedBy(thrown)) {
      return "was refused without the call's name: " + thrown;
    }
    return attempt.calls.isEmpty() ? null : "was refused only after the call";
  }

  private static String faultOnTheWayIn(Attempt attempt, Parameter parameter) {
    if (parameter.role == Role.OPAQUE) {
      return null;
    }
    byte[] given = attempt.before(parameter);
    if (!attempt.isFollowed(parameter)) {
      return differs("C got", received(attempt, parameter), given);
    }
    if (!parameter.read) {
      return null;
    }
    int start = (int) Bytes.offsetOf(attempt.get(parameter));
    String read = attempt.calls.get(0).get(parameter.name() + "*");
    byte[] expected = Arrays.copyOfRange(given, start, start + (int) attempt.needed(parameter));
    return read == null ? "C got no host memory" : differs("C read", Bytes.logged(read), expected);
  }

  private static String faultOnTheWayOut(Attempt attempt, Parameter parameter) {
    if (attempt.failing || !parameter.written || !attempt.isFollowed(parameter)) {
      return attempt.hasChanged(parameter) ? "was changed" : null;
    }
    byte[] now = attempt.now(parameter);
    if (parameter.role == Role.TABLE) {
      byte[] table = Bytes.flat(((Object[]) attempt.get(parameter))[0]);
      return Samples.isLibraryMemory(table) ? null : "did not get the library's table";
    }
    byte[] output = Samples.output(attempt.binding, parameter, (int) attempt.needed(parameter));
    if (parameter.role == Role.RECEIVER) {
      return differs("Java got", now, output);
    }
    byte[] expected = attempt.before(parameter).clone();
    int start = (int) Bytes.offsetOf(attempt.get(parameter));
    System.arraycopy(output, 0, expected, start, output.length);
    // Of an output of unknown size, C has filled just the first element.
    boolean isKnown =
        !parameter.extent.isEmpty() || parameter.role == Role.ARRAY && !parameter.isList();
    int end = isKnown || parameter.read ? now.length : start + output.length;
    return differs("Java has", Arrays.copyOf(now, end), Arrays.copyOf(expected, end));
  }

  private static byte[] received(Attempt attempt, Parameter parameter) {
    Map<String, String> given = attempt.calls.get(0);
    // The log has a value that is wider than a number as memory.
    return Bytes.logged(given.getOrDefault(parameter.name(), given.get(parameter.name() + "*")));
  }

  private static String differs(String what, byte[] actual, byte[] expected) {
    int first = Arrays.mismatch(actual, expected);
    if (first < 0) {
      return null;
    }
    int start = first / Long.BYTES * Long.BYTES;
    String place = start == 0 ? "" : " at byte " + start;
    return what + " " + excerpt(actual, start) + " for " + excerpt(expected, start) + place;
  }

  private static String excerpt(byte[] bytes, int start) {
    return Bytes.hex(Arrays.copyOfRange(bytes, start, Math.min(bytes.length, start + 16)));
  }
}
