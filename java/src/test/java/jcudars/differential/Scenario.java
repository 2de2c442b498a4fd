package jcudars.differential;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcudars.differential.Arguments.Slot;
import jcudars.harness.Api;

/** One way of making one call. */
record Scenario(Call call, String variant, Kind kind, Style style, Consumer<Arguments> change) {
  /** CUDA_ERROR_UNKNOWN and cudaErrorUnknown. */
  static final int FAILURE = 999;

  private static final String UNSELECTED =
      "nodeParams\\.(kernel|memcpy|host|graph|event\\w+|alloc|free|conditional)\\b.*"
          + "|.*attrs.{3}\\.val(ue)?\\.(?!clusterDim).*|memHandleDesc\\.handle\\..*";

  enum Kind {
    SUCCESS,
    FAILURE,
    /** An argument is illegal. */
    REFUSAL,
    /** Stock decides whether this is allowed, and what the message is. */
    NULL_PARAMETER,
    /** An array has no room for its result. */
    EMPTY_OUTPUT,
    /** A struct or an array is missing within an argument. */
    NULL_MEMBER
  }

  /** Those that reflection finds for each native, and then the hand-picked ones. */
  static List<Scenario> all(Api api) {
    List<Scenario> all = new ArrayList<>();
    for (Call call : Call.ofNatives(api)) {
      all.addAll(byReflection(call));
      all.addAll(SpecialScenarios.of(call));
    }
    return all;
  }

  /** The same for the calls that only our own classes have. */
  static List<Scenario> ofAdded(Api api) {
    List<Scenario> all = new ArrayList<>();
    for (Call call : Call.ofAdded(api)) {
      all.addAll(byReflection(call));
      all.addAll(UnionScenarios.of(call));
    }
    return all;
  }

  static Scenario usual(Call call, String variant, Kind kind, Consumer<Arguments> change) {
    return new Scenario(call, variant, kind, Arguments.usualStyle(call), change);
  }

  String id() {
    return call.name() + " | " + variant;
  }

  Arguments arguments() {
    Arguments arguments = new Arguments(call, style);
    SpecialScenarios.agreeAcrossVersions(arguments);
    change.accept(arguments);
    return arguments;
  }

  private static List<Scenario> byReflection(Call call) {
    List<Scenario> all = new ArrayList<>();
    List<Slot> slots = new Arguments(call, Arguments.usualStyle(call)).slots();
    boolean hasPointers = slots.stream().anyMatch(slot -> isA(Pointer.class, slot));
    for (Style style : hasPointers ? Style.values() : new Style[] {Style.ADDRESSES}) {
      all.add(
          new Scenario(call, style.name().toLowerCase(Locale.ROOT), Kind.SUCCESS, style, a -> {}));
    }
    if (call.method().getReturnType() == int.class) {
      all.add(usual(call, "failure", Kind.FAILURE, Scenario::fail));
    }
    for (Call.Parameter parameter : call.parameters()) {
      if (parameter.isOutput() && Reflection.isStruct(parameter.type())) {
        Consumer<Arguments> renew =
            a -> a.set(parameter.name(), Reflection.create(parameter.type()));
        all.add(usual(call, "fresh " + parameter.name(), Kind.SUCCESS, renew));
      } else if (parameter.isOutput() && parameter.type().isArray() && !parameter.isList()) {
        Object empty = Array.newInstance(parameter.type().getComponentType(), 0);
        all.add(
            usual(
                call,
                "empty " + parameter.name(),
                Kind.EMPTY_OUTPUT,
                a -> a.set(parameter.name(), empty)));
      }
    }
    slots.stream().filter(Scenario::isWorthANull).forEach(slot -> all.add(withNull(call, slot)));
    return all;
  }

  private static void fail(Arguments arguments) {
    arguments.preset(arguments.call().symbol() + " return " + Integer.toHexString(FAILURE));
  }

  /** One element stands for all, and a member that the tag does not select plays no part. */
  private static boolean isWorthANull(Slot slot) {
    return !slot.type().isPrimitive()
        && slot.value() != null
        && !slot.path()
            .matches(".*(\\[[^1]]|\\.res\\.(array|mipmap|pitch2D)|allocFlags|reserved).*")
        && !slot.path().matches(UNSELECTED);
  }

  private static Scenario withNull(Call call, Slot slot) {
    Kind kind = Kind.NULL_PARAMETER;
    if (!call.has(slot.path())) {
      boolean mayBeNull =
          isA(NativePointerObject.class, slot)
              || !(slot.type().isArray() || Reflection.isStruct(slot.type()));
      kind = mayBeNull ? Kind.SUCCESS : Kind.NULL_MEMBER;
    }
    return usual(call, "null " + slot.path(), kind, arguments -> arguments.set(slot.path(), null));
  }

  private static boolean isA(Class<?> type, Slot slot) {
    return type.isAssignableFrom(slot.type());
  }
}
