package jcudars.differential;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import jcudars.differential.Arguments.Reply;
import jcudars.differential.Arguments.Slot;
import jcudars.differential.Recorder.Entry;
import jcudars.differential.Scenario.Kind;

/**
 * One run of a scenario, told as facts.
 *
 * <ul>
 *   <li>{@code call}: the native's own function, if it was reached
 *   <li>{@code before} and {@code after}: the other calls that reached CUDA, in order
 *   <li>{@code sent <path>}: an argument of the native's own function, as CUDA saw it
 *   <li>{@code java <path>}: a value that has changed in Java
 *   <li>{@code result} or {@code thrown}
 *   <li>{@code callbacks}: what Java's callbacks received
 * </ul>
 */
final class Observation {
  private static final String NULL_POINTER = NullPointerException.class.getSimpleName();
  private static final String ABOUT_A_KERNEL = "cu(Func|Kernel)Get.*|cuDriverGetVersion";

  private final Scenario scenario;
  private final Arguments arguments;
  private final Snapshot before;
  private final Reply reply;
  private final List<Entry> entries;
  private final Entry own;

  Observation(Scenario scenario, Recorder recorder) {
    this.scenario = scenario;
    arguments = scenario.arguments();
    before = new Snapshot(arguments);
    reply = arguments.invoke(recorder);
    List<Entry> all = recorder.entries();
    // A kernel's parameters are counted with a graph of our own, which comes first.
    int lastGraph = all.stream().map(Entry::symbol).toList().lastIndexOf("cuGraphDestroy");
    // The question whether its output is on the host is itself such a call.
    int last = scenario.call().name().equals("cuPointerGetAttributes") ? all.size() - 1 : 0;
    entries =
        all.stream()
            .skip(hasKernel() ? lastGraph + 1 : Math.max(last, 0))
            .filter(this::isOfInterest)
            .toList();
    own =
        entries.stream()
            .filter(entry -> entry.symbol().equals(scenario.call().symbol()))
            .findFirst()
            .orElse(new Entry("", Map.of(), Map.of()));
  }

  /**
   * What a copy asks and waits for is the subject of the tests in the package {@code copy}, and
   * what is asked about a kernel or about an address that of {@code launch} and {@code driver}.
   */
  private boolean isOfInterest(Entry entry) {
    Call call = scenario.call();
    boolean isQuestion =
        entry.symbol().matches("cuCtxGetCurrent|cuPointerGetAttributes")
            || hasKernel() && entry.symbol().matches(ABOUT_A_KERNEL);
    return entry.symbol().equals(call.symbol())
        || !isQuestion && !call.name().matches("cu(da)?Memcpy.*");
  }

  private boolean hasKernel() {
    return scenario
        .call()
        .name()
        .matches(".*(Launch.*Kernel|KernelNode|Graph.*Node(SetParams)?$).*");
  }

  Map<String, String> facts() {
    Map<String, String> facts = new TreeMap<>();
    int position = own.symbol().isEmpty() ? entries.size() : entries.indexOf(own);
    facts.put("before", entries.stream().limit(position).map(this::describe).collect(joining(" ")));
    facts.put("call", own.symbol());
    facts.put(
        "after", entries.stream().skip(position + 1).map(this::describe).collect(joining(" ")));
    sent().forEach((path, value) -> facts.put("sent " + path, before.describe(value)));
    Snapshot after = new Snapshot(arguments);
    after.addResult(reply.result());
    after.changesSince(before).forEach((path, value) -> facts.put("java " + path, value));
    if (reply.thrown() != null) {
      facts.put("thrown", describe(reply.thrown()));
    } else if (reply.result() instanceof Integer status) {
      facts.put("result", status.toString());
    }
    facts.put("callbacks", describe(arguments.values().callbacks()));
    facts.values().removeIf(String::isEmpty);
    return facts;
  }

  /**
   * The facts of a binding that does nothing but carry each value to its namesake, in both
   * directions. They rest on the header and on the Java classes, and not on our natives.
   */
  Map<String, String> plainFacts() {
    Map<String, String> facts = new TreeMap<>();
    if (scenario.kind() == Kind.REFUSAL) {
      facts.put("thrown", IllegalArgumentException.class.getSimpleName());
    } else if (scenario.kind() == Kind.NULL_MEMBER) {
      facts.put("thrown", NULL_POINTER);
    } else if (scenario.kind() == Kind.EMPTY_OUTPUT) {
      facts.put("thrown", ArrayIndexOutOfBoundsException.class.getSimpleName());
    } else if (scenario.kind() == Kind.NULL_PARAMETER && reply.thrown() != null) {
      facts.put("thrown", NULL_POINTER + ": " + reply.thrown().getMessage());
    }
    if (reply.thrown() != null) {
      // Whatever is refused is refused before CUDA is called, and changes nothing.
      return facts;
    }
    facts.put("call", scenario.call().symbol());
    sent().forEach((path, value) -> facts.put("sent " + path, javaValue(path, value)));
    Map<String, String> outputs = new TreeMap<>(own.written());
    outputs.keySet().removeIf(this::hasNoPlaceInJava);
    boolean failed = scenario.kind() == Kind.FAILURE;
    if (failed) {
      Zeroes.of(scenario.call().name()).forEach(path -> outputs.put(path, Snapshot.ZERO));
    } else {
      facts.put("callbacks", describe(dueCallbacks()));
    }
    Snapshot after = before.with(outputs);
    after.changesSince(before).forEach((path, value) -> facts.put("java " + path, value));
    if (scenario.call().method().getReturnType() == int.class) {
      facts.put("result", Integer.toString(failed ? Scenario.FAILURE : 0));
    }
    facts.values().removeIf(String::isEmpty);
    return facts;
  }

  /** What a binding passes as user data is its own affair. */
  private Map<String, String> sent() {
    Map<String, String> sent = new TreeMap<>(own.given());
    sent.keySet().removeIf(path -> path.endsWith("userData"));
    return sent;
  }

  /** Whatever Java has no place for must be zero. */
  private String javaValue(String path, String logged) {
    if (path.endsWith("*")) {
      Memory memory = before.memory(path);
      return memory == null ? Snapshot.ZERO : before.describe(memory.read(logged));
    }
    return before.number(path) == null ? Snapshot.ZERO : before.number(path);
  }

  private boolean hasNoPlaceInJava(String path) {
    String parameter = path.split("\\W")[0];
    boolean dropped = scenario.call().has(parameter) && arguments.get(parameter) == null;
    boolean inJava = before.number(path) != null || before.memory(path) != null;
    return dropped || (!inJava && path.matches(".*\\.reserved\\d*\\*?"));
  }

  /** The recorder calls back at once, and tells a stream callback that a launch has failed. */
  private List<Object[]> dueCallbacks() {
    Call call = scenario.call();
    if (call.has("fn")) {
      return List.<Object[]>of(new Object[] {arguments.get("userData")});
    } else if (call.has("callback") && call.has("userData")) {
      Object stream = arguments.get(call.parameters().get(0).name());
      return List.<Object[]>of(new Object[] {stream, 719, arguments.get("userData")});
    } else if (before.number("sizeFor32") != null) {
      return List.of(new Object[] {32}, new Object[] {64});
    }
    return List.of();
  }

  private String describe(List<Object[]> callbacks) {
    return callbacks.stream()
        .map(received -> Stream.of(received).map(this::nameOf).collect(joining(", ", "(", ")")))
        .collect(joining());
  }

  private String nameOf(Object object) {
    if (object == null || object instanceof Integer) {
      return String.valueOf(object);
    }
    Stream<Slot> same = arguments.slots().stream().filter(slot -> slot.value() == object);
    return same.map(Slot::path).findFirst().orElse("another object");
  }

  /** A call of the binding's own accord shows which of the Java arguments it was given. */
  private String describe(Entry entry) {
    List<String> given = entry.given().values().stream().map(before::describe).toList();
    return arguments.slots().stream()
        .map(Slot::path)
        .filter(
            path ->
                path.matches(".*tream|device")
                    || String.valueOf(before.number(path)).startsWith("0x7c"))
        .filter(path -> given.contains(before.number(path)))
        .collect(joining(", ", entry.symbol() + "(", ")"));
  }

  private String describe(Throwable thrown) {
    String type = thrown.getClass().getSimpleName();
    boolean isAboutNull =
        scenario.kind() == Kind.NULL_PARAMETER && thrown instanceof NullPointerException;
    return isAboutNull ? type + ": " + thrown.getMessage() : type;
  }
}
