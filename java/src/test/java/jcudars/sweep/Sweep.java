package jcudars.sweep;

import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.JCudaDriver;
import jcudars.differential.Arguments;
import jcudars.differential.Arguments.Reply;
import jcudars.differential.Call;
import jcudars.differential.Memory;
import jcudars.differential.Recorder;
import jcudars.differential.Recorder.Entry;
import jcudars.differential.Snapshot;
import jcudars.differential.Style;
import jcudars.differential.Zeroes;
import jcudars.harness.Api;

/** The child of {@link SweepTest}: spoils valid arguments one by one, and then in random pairs. */
final class Sweep {
  private static final long SEED = 20_240_612;
  private static final int PAIRS_PER_METHOD = 12;
  private static final int MANY_LAUNCHES = 5000;

  /** The outputs in which CUDA says why a call has failed. */
  private static final String REASONS =
      "(optionValues|jitOptionsValues|resultInfo|instantiateParams\\.\\w+_out).*";

  /** Text, code and kernel parameters are padded with zeroes, so CUDA may read past their ends. */
  private static final String PADDED =
      "(args|code|symbol)\\b.*|.*(kernelParams|extra|image|fatCubin|[nN]ame|path|File|pciBusId).*";

  private final Recorder recorder = new Recorder();
  private final Random random = new Random(SEED);

  /** One example for each method and kind of fault. */
  private final Map<String, String> faults = new TreeMap<>();

  private int failures;
  private int successes;

  /** The progress file always names the call in hand, for the sake of a crash or a hang. */
  void run(String apiName, String pass, String progressFile) throws IOException {
    Api api = Api.valueOf(apiName);
    boolean failing = pass.endsWith("failing");
    boolean added = pass.startsWith("added");
    List<Call> calls = added ? Call.ofAdded(api) : Call.ofPublicMethods(api);
    Function<Call, Arguments> valid =
        api == Api.DRIVER || api == Api.RUNTIME
            ? call -> onRecorder(call, failing)
            : new CompilerArguments(failing)::of;
    if (api == Api.DRIVER && failing) {
      warmUpLaunches();
    }
    try (RandomAccessFile progress = new RandomAccessFile(progressFile, "rw")) {
      for (Call call : calls) {
        for (List<Mutation> mutations : casesOf(valid.apply(call))) {
          progress.seek(0);
          progress.write((call.name() + mutations + "\n").getBytes());
          attempt(valid.apply(call), mutations);
        }
      }
    }
    assertTrue(faults.isEmpty(), () -> "\n" + String.join("\n", faults.values()) + "\n");
    int least = added ? calls.size() : api.publishedNatives().size();
    int through = failing ? failures : successes;
    assertTrue(through > least, through + " calls got through, of over " + least);
  }

  /** A process that launches often reads parameters by another route, which needs a sweep too. */
  private void warmUpLaunches() {
    Pointer one = Pointer.to(new int[3]);
    Pointer parameters = Pointer.to(one, one, one);
    for (int i = 0; i < MANY_LAUNCHES; i++) {
      recorder.start(List.of());
      ok(JCudaDriver.cuLaunchKernel(new CUfunction(), 1, 1, 1, 1, 1, 1, 0, null, parameters, null));
    }
  }

  private Arguments onRecorder(Call call, boolean failing) {
    boolean inBuffers = random.nextBoolean();
    Arguments arguments =
        new Arguments(call, inBuffers ? Style.BUFFERS : Arguments.usualStyle(call));
    if (failing) {
      arguments
          .preset("* return 3e7")
          .preset("* scribble 1")
          .preset("cudaRuntimeGetVersion return 0");
      arguments.preset(call.symbol() + " return 3e7");
    }
    return arguments;
  }

  private List<List<Mutation>> casesOf(Arguments sample) {
    List<Mutation> all =
        sample.slots().stream().flatMap(slot -> Mutation.of(slot).stream()).toList();
    List<List<Mutation>> cases = new ArrayList<>(List.of(List.of()));
    all.forEach(mutation -> cases.add(List.of(mutation)));
    for (int i = 0; i < PAIRS_PER_METHOD && !all.isEmpty(); i++) {
      cases.add(Stream.generate(() -> all.get(random.nextInt(all.size()))).limit(2).toList());
    }
    return cases;
  }

  private void attempt(Arguments arguments, List<Mutation> mutations) {
    mutations.forEach(mutation -> mutation.applyTo(arguments));
    Call call = arguments.call();
    Snapshot before = new Snapshot(arguments);
    Reply reply = arguments.invoke(recorder);
    List<Entry> own =
        recorder.entries().stream()
            .filter(entry -> entry.symbol().equals(call.symbol()))
            .filter(entry -> !isCountingParameters(entry, before))
            .toList();
    Map<String, String> changes = new Snapshot(arguments).changesSince(before);
    Map<String, Object> found = new HashMap<>();
    own.forEach(entry -> findOverruns(entry, before, found));
    if (reply.thrown() != null) {
      if (!Mutation.REFUSALS.contains(reply.thrown().getClass())) {
        found.put("threw", reply.thrown());
      } else if (mutations.stream().anyMatch(Mutation::isTable) && !own.isEmpty()) {
        changes.clear();
      } else if (!own.isEmpty()) {
        found.put("was refused only after reaching CUDA", reply.thrown());
      }
    } else if (call.name().matches("(cu|nv).*")
        && reply.result() instanceof Integer status
        && status != 0) {
      failures++;
      changes.entrySet().removeIf(change -> isAllowedOnFailure(call, change));
    } else {
      successes++;
      changes.clear();
    }
    if (!changes.isEmpty()) {
      found.put("failed, but changed", changes);
    }
    found.forEach(
        (fault, detail) ->
            faults.putIfAbsent(
                call.name() + fault, call.name() + mutations + " " + fault + " " + detail));
  }

  /** The natives add a node to a graph of their own to learn how many parameters a kernel has. */
  private static boolean isCountingParameters(Entry entry, Snapshot java) {
    return entry.symbol().startsWith("cuGraphAddKernelNode")
        && !entry.given().get("hGraph").equals(java.number("hGraph"));
  }

  private static void findOverruns(Entry entry, Snapshot java, Map<String, Object> found) {
    for (Map<String, String> log : List.of(entry.given(), entry.written())) {
      log.forEach(
          (path, value) -> {
            if (log == entry.given() && path.matches(PADDED)) {
              return;
            }
            Memory memory = path.endsWith("*") ? java.memory(path) : null;
            if (memory != null && !memory.holds(value)) {
              found.put("let CUDA touch more than Java has", path);
            } else if (memory != null && memory.readOnly() && log == entry.written()) {
              found.put("let CUDA write to a read-only buffer", path);
            } else if (isBeyondList(path, java)) {
              found.put("let CUDA go past the end of a list", path);
            }
          });
    }
  }

  private static boolean isBeyondList(String path, Snapshot java) {
    return path.matches("\\w+\\[\\d+]")
        && java.number(path) == null
        && java.number(path.replaceAll("\\[.*", "[0]")) != null;
  }

  private static boolean isAllowedOnFailure(Call call, Map.Entry<String, String> change) {
    String path = change.getKey();
    boolean isZero = change.getValue().matches("0x0|(@\\d+:0+)+");
    boolean documented = Zeroes.of(call.name()).contains(path.replaceAll("(\\[0])?\\*?$", ""));
    boolean isResultOfUpdate =
        call.name().equals("cuGraphExecUpdate") && path.matches("argument[23].*");
    return isResultOfUpdate || path.matches(REASONS) || (isZero && documented);
  }
}
