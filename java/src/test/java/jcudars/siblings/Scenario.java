package jcudars.siblings;

import java.lang.reflect.Array;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import jcuda.Pointer;
import jcudars.siblings.Parameter.Role;

/** The ways in which each native is called. docs/testing.md says what is expected of each. */
enum Scenario {
  PLAIN(true, null),
  WIDE(true, null),
  ARRAY(true, null),
  BUFFER(true, null),
  /** Real scalars start arrays of their own type, which takes the quick native. */
  NUMBERS(false, null),
  FAILURE(false, null),
  NULL(true, each -> !each.type.isPrimitive()),
  EMPTY(true, Parameter::isSingleOutput),
  SHORT(false, each -> each.role == Role.HOST || each.isList()),
  NO_ADDRESS(true, each -> each.role == Role.DEVICE || each.role == Role.HOST && each.direct),
  DEVICE_MODE(false, each -> each.followsPointerMode);

  /** Stock checks no length and no pointer mode, and writes its outputs after a failure. */
  final boolean suitsStock;

  /** The parameters that it spoils, one at a time. Null if it is about the whole call. */
  private final Predicate<Parameter> spoils;

  Scenario(boolean suitsStock, Predicate<Parameter> spoils) {
    this.suitsStock = suitsStock;
    this.spoils = spoils;
  }

  List<Parameter> spoiledIn(Binding binding) {
    return spoils == null ? List.of() : binding.parameters.stream().filter(spoils).toList();
  }

  boolean isForWhole(Binding binding) {
    List<Parameter> all = binding.parameters;
    return switch (this) {
      case PLAIN -> true;
      case WIDE ->
          all.stream().anyMatch(Scenario::widens) && all.stream().noneMatch(Parameter::isList);
      case ARRAY, BUFFER -> all.stream().anyMatch(each -> each.role == Role.HOST);
      case NUMBERS -> binding.name.startsWith("cublas") && all.stream().anyMatch(Scenario::isReal);
      case FAILURE -> binding.signature != null && binding.signature.returnsStatus();
      default -> false;
    };
  }

  private static boolean isReal(Parameter parameter) {
    return parameter.followsPointerMode
        && !parameter.written
        && parameter.extent.isEmpty()
        && parameter.declared.shape().matches("<f[48]")
        && parameter.declared.type().matches("float|double");
  }

  private static Pointer numberFor(Parameter parameter) {
    float value = parameter.position + 0.5f;
    return parameter.declared.targetSize() == Float.BYTES
        ? Pointer.to(new float[] {value})
        : Pointer.to(new double[] {value});
  }

  Attempt prepare(Binding binding, Parameter spoiled) {
    Attempt attempt = new Attempt(binding);
    switch (this) {
      case PLAIN -> {}
      case WIDE ->
          binding.parameters.stream()
              .filter(Scenario::widens)
              .forEach(each -> attempt.set(each, (long) attempt.get(each) + (1L << 33)));
      case ARRAY, BUFFER, FAILURE -> attempt.useJavaMemory(this == BUFFER);
      case NUMBERS -> {
        attempt.useJavaMemory(false);
        binding.parameters.stream()
            .filter(Scenario::isReal)
            .forEach(each -> attempt.set(each, numberFor(each)));
      }
      case NULL -> attempt.set(spoiled, null);
      case EMPTY -> attempt.set(spoiled, Samples.array(spoiled, 0));
      case SHORT -> attempt.set(spoiled, tooShort(attempt, spoiled));
      case NO_ADDRESS, DEVICE_MODE -> attempt.useJavaMemory(spoiled, false, 0);
    }
    attempt.failing = this == FAILURE;
    attempt.inDeviceMode = this == DEVICE_MODE;
    if (spoiled != null && this != NULL) {
      attempt.leftAlone.add(spoiled);
    }
    return attempt;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static boolean widens(Parameter parameter) {
    return parameter.type == long.class && parameter.values.isEmpty();
  }

  /** Every count is at least 2, so one element is too few for any list. */
  private static Object tooShort(Attempt attempt, Parameter parameter) {
    if (parameter.role == Role.HOST) {
      return Samples.memory(parameter, (int) attempt.needed(parameter) - 1, parameter.direct);
    }
    int length = Array.getLength(attempt.get(parameter));
    return Samples.array(parameter, parameter.extent.isEmpty() ? 1 : length - 1);
  }
}
