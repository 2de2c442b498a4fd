package jcudars.siblings;

import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import jcuda.Pointer;
import jcudars.differential.Arguments.Slot;
import jcudars.differential.Recorder;
import jcudars.differential.Reflection;
import jcudars.siblings.Parameter.Role;
import jcudars.sweep.Mutation;

/** Spoils the arguments of one native one by one, and then in random pairs. */
final class Sweep {
  static final String SCENARIO = "sweep";
  private static final int PAIRS = 12;

  private final Binding binding;
  private final Recorder recorder;
  private final Transcript transcript;
  private final Random random;

  private record Spoiling(Parameter parameter, Mutation mutation) {}

  Sweep(Binding binding, Recorder recorder, Transcript transcript) {
    this.binding = binding;
    this.recorder = recorder;
    this.transcript = transcript;
    random = new Random(binding.name.hashCode());
  }

  void run() {
    Attempt fitting = attempt(List.of());
    if (binding.isNotExported(fitting.thrown)) {
      transcript.note(binding, Judge.CALL, Transcript.MISSING, "");
      return;
    }
    List<Spoiling> all = new ArrayList<>();
    List<Spoiling> javaEverywhere = new ArrayList<>();
    for (Parameter each : binding.parameters) {
      Slot slot = new Slot(each.name(), each.type, fitting.get(each), value -> {});
      Mutation.of(slot).forEach(mutation -> all.add(new Spoiling(each, mutation)));
      if (each.type == Pointer.class) {
        Mutation array = new Mutation(each.name(), "an array", () -> Pointer.to(new int[512]));
        javaEverywhere.add(new Spoiling(each, array));
      }
    }
    attempt(javaEverywhere);
    all.forEach(each -> attempt(List.of(each)));
    for (int i = 0; i < PAIRS && !all.isEmpty(); i++) {
      attempt(random.ints(2, 0, all.size()).mapToObj(all::get).toList());
    }
  }

  private Attempt attempt(List<Spoiling> spoilings) {
    String label = spoilings.stream().map(Spoiling::mutation).toList().toString();
    transcript.begin(
        binding.name + (spoilings.size() > 2 ? " with Java memory everywhere" : label));
    Attempt attempt = new Attempt(binding);
    attempt.useJavaMemory(false);
    attempt.failing = Scenario.FAILURE.isForWhole(binding) && random.nextInt(4) == 0;
    boolean sizesHold = true;
    for (Spoiling each : spoilings) {
      attempt.set(each.parameter, each.mutation.value().get());
      sizesHold &= !each.parameter.type.isPrimitive();
      if (each.parameter.role != Role.TABLE) {
        attempt.leftAlone.add(each.parameter);
      }
    }
    if (!sizesHold) {
      // Any number may be a count, a stride or a type that makes some memory smaller.
      binding.parameters.stream()
          .filter(each -> each.role == Role.HOST || each.isList())
          .forEach(attempt.leftAlone::add);
    }
    attempt.run(recorder);
    if (attempt.thrown != null && !binding.isNotExported(attempt.thrown)) {
      if (!Mutation.REFUSALS.contains(attempt.thrown.getClass())) {
        note(Judge.CALL, "threw " + attempt.thrown, label);
      } else if (!attempt.calls.isEmpty()) {
        note(Judge.CALL, "threw only after the call: " + attempt.thrown, label);
      }
    }
    for (Parameter each : binding.parameters) {
      note(each.name(), faultOf(attempt, each, sizesHold), label);
    }
    return attempt;
  }

  private static String faultOf(Attempt attempt, Parameter parameter, boolean sizesHold) {
    if ((attempt.thrown != null || attempt.failing) && attempt.hasChanged(parameter)) {
      return "was changed by a call that failed";
    }
    if (attempt.calls.isEmpty()) {
      return null;
    }
    Object value = attempt.get(parameter);
    Buffer buffer = Bytes.bufferOf(value);
    if (parameter.role == Role.DEVICE && value != null) {
      boolean isJava =
          buffer != null && buffer.capacity() > 0
              || Reflection.get(Reflection.POINTERS, value) != null;
      return isJava && !attempt.binding.onlyMeasures()
          ? "was Java memory, and was not refused"
          : null;
    }
    boolean isTouched = sizesHold || !parameter.extent.isEmpty() || parameter.isSingleOutput();
    if (isTouched && attempt.isShort(parameter) && !getsPaddedCopy(attempt, parameter)) {
      return "let C touch more than Java has";
    }
    boolean isReadOnly = parameter.role == Role.HOST && buffer != null && buffer.isReadOnly();
    return sizesHold && parameter.written && isReadOnly
        ? "let C write to a read-only buffer"
        : null;
  }

  /** A scalar that is zero, or is never read, may be of any width. */
  private static boolean getsPaddedCopy(Attempt attempt, Parameter parameter) {
    byte[] given = attempt.before(parameter);
    boolean isScalar = parameter.role == Role.HOST && attempt.needed(parameter) <= 40;
    boolean isZero = !parameter.written && Arrays.equals(given, new byte[given.length]);
    return isScalar && (isZero || attempt.binding.onlyMeasures());
  }

  private void note(String subject, String fault, String label) {
    if (fault != null) {
      transcript.note(binding, subject, SCENARIO, fault + ", with " + label);
    }
  }
}
