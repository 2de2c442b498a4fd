package jcudars.differential;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jcuda.Pointer;

/** The arguments of one call and the recorder's presets for it. Paths are spelled as in C. */
public final class Arguments {
  /** What CUDA must answer for the natives to carry on as they usually do. */
  private static final List<String> USUAL_ANSWERS =
      List.of(
          "* captureStatus 0",
          "* captureStatus_out 0",
          "* numNodes 2",
          "* numRootNodes 2",
          "* numEdges 2",
          "* numDependencies 2",
          "* numDependentNodes 2",
          "* pNumRootNodes 2",
          "* pNumDependencies 2",
          "* pNumDependentNodes 2",
          "* nbGroups 2",
          "* params_out.accessDescCount 0",
          "* numDependencies_out 0",
          "* pCudaDeviceCount 2",
          "* pResDesc.resType 2");

  /**
   * Answers that make the elements of every CUDA array as wide as the recorder takes them to be.
   */
  private static final List<String> ARRAY_OF_FLOATS =
      List.of(
          "desc.x 20",
          "desc.y 0",
          "desc.z 0",
          "desc.w 0",
          "pArrayDescriptor.Format 20",
          "pArrayDescriptor.NumChannels 1");

  /** Without a context, copies go through ordinary memory. Nor has a kernel a known signature. */
  private static final List<String> UNANSWERED =
      List.of("cuCtxGetId", "cuFuncGetParamInfo", "cuKernelGetParamInfo");

  private final Call call;
  private final Values values;
  private final Object[] arguments;
  private final List<String> presets = new ArrayList<>(USUAL_ANSWERS);

  /** An argument, or a member or an element within one. */
  public record Slot(String path, Class<?> type, Object value, Consumer<Object> setter) {}

  /** Either a result or what was thrown. */
  public record Reply(Object result, Throwable thrown) {}

  public Arguments(Call call, Style style) {
    this.call = call;
    this.values = new Values(call, style);
    this.arguments =
        call.parameters().stream()
            .map(each -> values.make(each.name(), each.type(), each.isOutput()))
            .toArray();
    for (String question : UNANSWERED) {
      if (!question.equals(call.symbol())) {
        preset(question + " return 321");
      }
    }
    if (call.name().startsWith("cudaMemcpy3D")) {
      ARRAY_OF_FLOATS.forEach(answer -> preset("* " + answer));
    }
  }

  /** The usual arguments: arrays, unless CUDA keeps their address. */
  public static Style usualStyle(Call call) {
    return call.name().matches(".*MemcpyNode.*|.*Graph(AddNode|(Exec)?NodeSetParams)")
        ? Style.BUFFERS
        : Style.ARRAYS;
  }

  public Call call() {
    return call;
  }

  Values values() {
    return values;
  }

  /** Every slot, each before those within it. */
  public List<Slot> slots() {
    List<Slot> slots = new ArrayList<>();
    for (int i = 0; i < arguments.length; i++) {
      int index = i;
      Call.Parameter parameter = call.parameters().get(i);
      Consumer<Object> setter = value -> arguments[index] = value;
      collect(new Slot(parameter.name(), parameter.type(), arguments[i], setter), slots);
    }
    return slots;
  }

  static void collect(Slot slot, List<Slot> slots) {
    slots.add(slot);
    Object owner = slot.value;
    if (owner != null && Reflection.isStruct(slot.type)) {
      for (Field member : Reflection.membersOf(slot.type)) {
        String path = Reflection.pathOf(slot.path, member);
        Consumer<Object> setter = value -> Reflection.set(member, owner, value);
        collect(new Slot(path, member.getType(), Reflection.get(member, owner), setter), slots);
      }
    } else if (owner != null && slot.type.isArray() && slot.type != byte[].class) {
      for (int i = 0; i < Array.getLength(owner); i++) {
        int index = i;
        String path = slot.path + "[" + i + "]";
        Consumer<Object> setter = value -> Array.set(owner, index, value);
        collect(new Slot(path, slot.type.getComponentType(), Array.get(owner, i), setter), slots);
      }
    }
  }

  public Object get(String path) {
    return slot(path).value;
  }

  public Arguments set(String path, Object value) {
    slot(path).setter.accept(value);
    return this;
  }

  /** Points at a new direct buffer, from an offset. */
  public Pointer buffer(String path) {
    return values.buffer(path);
  }

  public Map<String, ByteBuffer> buffers() {
    return new LinkedHashMap<>(values.buffers());
  }

  /** Takes a line in the form that recorder.h gives. */
  public Arguments preset(String line) {
    presets.add(0, line);
    return this;
  }

  public Reply invoke(Recorder recorder) {
    recorder.start(presets);
    try {
      return new Reply(call.method().invoke(null, arguments), null);
    } catch (InvocationTargetException e) {
      return new Reply(null, e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private Slot slot(String path) {
    return slots().stream()
        .filter(slot -> slot.path.equals(path))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(call.name() + " has no " + path));
  }
}
