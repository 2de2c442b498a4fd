package jcudars.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import jcudars.differential.Scenario.Kind;
import jcudars.harness.Api;
import jcudars.harness.Child;
import jcudars.harness.Classes;
import jcudars.harness.Testbed;

/** What the children of {@link DifferentialTest} do. A transcript carries facts between them. */
final class Replay {
  private final Recorder recorder = new Recorder();
  private final List<String> complaints = new ArrayList<>();

  /** Runs on stock. After a crash, the transcript's last line names the scenario. */
  void transcribeStock(String apiName, String transcript) throws IOException {
    Api api = Api.valueOf(apiName);
    Differences differences = fromStock(api);
    try (Writer out = Files.newBufferedWriter(Path.of(transcript))) {
      for (Scenario scenario : Scenario.all(api)) {
        if (stockCanShow(api, scenario) && !differences.isFatal(scenario)) {
          out.append(scenario.id()).append('\n').flush();
          write(comparable(api, scenario, new Observation(scenario, recorder).facts()), out);
        }
      }
    }
  }

  /** Runs on ours, and holds each scenario against the header and against stock. */
  void check(String apiName, String stockTranscript, String ownTranscript) throws IOException {
    Api api = Api.valueOf(apiName);
    Reflection.seesOnlyPublishedMembers = true;
    Map<String, Map<String, String>> stock = read(Path.of(stockTranscript));
    Differences fromStock = fromStock(api);
    Differences fromPlain = fromPlain(api);
    observe(
        Scenario.all(api),
        ownTranscript,
        (scenario, observation) -> {
          Map<String, String> ours = observation.facts();
          Map<String, String> plain = observation.plainFacts();
          fromPlain.compareWithPlain(scenario, ours, plain);
          if (fromStock.isFatal(scenario)) {
            fromStock.checkSurvival(scenario, ours);
          } else if (stockCanShow(api, scenario)) {
            fromStock.compareWithStock(
                scenario, comparable(api, scenario, ours), stock.get(scenario.id()), plain);
          }
        });
    // All natives but setLogLevel, which reaches no CUDA function.
    assertEquals(api.publishedNatives().size() - 1, Call.ofNatives(api).size(), "natives called");
    complaints.addAll(fromPlain.complaints());
    complaints.addAll(fromStock.complaints());
    assertNoComplaints(api.key() + "-" + Child.runtimeVersion());
  }

  private void observe(
      List<Scenario> scenarios, String transcript, BiConsumer<Scenario, Observation> judge)
      throws IOException {
    // The first call may ask for versions and the like.
    new Observation(scenarios.get(0), recorder);
    try (Writer out = Files.newBufferedWriter(Path.of(transcript))) {
      for (Scenario scenario : scenarios) {
        out.append(scenario.id()).append('\n').flush();
        Observation observation = new Observation(scenario, recorder);
        write(observation.facts(), out);
        judge.accept(scenario, observation);
      }
    }
  }

  private void assertNoComplaints(String name) throws IOException {
    Path folder = Files.createDirectories(Testbed.target().resolve("differential"));
    Path report = Files.write(folder.resolve(name + ".txt"), complaints);
    assertTrue(
        complaints.isEmpty(), () -> "All in " + report + ":\n" + String.join("\n", complaints));
  }

  /** Stock has none of these calls, so the header is the only judge. */
  void checkAdded(String apiName, String transcript) throws IOException {
    Api api = Api.valueOf(apiName);
    Differences fromPlain = new Differences("plain", api.key() + "-added-unlike-plain.txt");
    observe(
        Scenario.ofAdded(api),
        transcript,
        (scenario, observation) ->
            fromPlain.compareWithPlain(scenario, observation.facts(), observation.plainFacts()));
    complaints.addAll(fromPlain.complaints());
    assertNoComplaints(api.key() + "-added");
  }

  /** The facts of each scenario, by its id. */
  static Map<String, Map<String, String>> read(Path transcript) throws IOException {
    Map<String, Map<String, String>> scenarios = new HashMap<>();
    Map<String, String> facts = null;
    for (String line : Files.readAllLines(transcript)) {
      if (line.startsWith("\t")) {
        String[] cells = line.split("\t");
        facts.put(cells[1], cells[2]);
      } else {
        facts = new TreeMap<>();
        scenarios.put(line, facts);
      }
    }
    return scenarios;
  }

  private static void write(Map<String, String> facts, Writer out) throws IOException {
    for (Map.Entry<String, String> fact : facts.entrySet()) {
      out.append('\t').append(fact.getKey()).append('\t').append(fact.getValue()).append('\n');
    }
  }

  /** Stock's runtime is linked statically and finds no driver, so only its null checks show. */
  private static boolean stockCanShow(Api api, Scenario scenario) {
    return api == Api.DRIVER || scenario.kind() == Kind.NULL_PARAMETER;
  }

  /** Stock notices an empty array only after the call, and we do before it. */
  private static Map<String, String> comparable(
      Api api, Scenario scenario, Map<String, String> facts) {
    Map<String, String> kept = new TreeMap<>(facts);
    if (api == Api.RUNTIME || scenario.kind() == Kind.EMPTY_OUTPUT) {
      kept.keySet().retainAll(Set.of("thrown"));
    }
    return kept;
  }

  private static Differences fromStock(Api api) {
    String file = api.name().toLowerCase(Locale.ROOT) + "-unlike-stock";
    return api == Api.DRIVER
        ? new Differences(
            "stock", file + "-on-failure.txt", file + ".txt", "driver-fatal-to-stock.txt")
        : new Differences("stock", file + ".txt");
  }

  private static Differences fromPlain(Api api) {
    List<String> files = new ArrayList<>(List.of(api.key() + "-unlike-plain.txt"));
    if (api == Api.RUNTIME && Child.runtimeVersion() == 13) {
      files.add("runtime-13-unlike-plain.txt");
    }
    if (Classes.inUse() == Classes.OWN) {
      files.add(api.key() + "-own-classes-unlike-plain.txt");
    }
    return new Differences("plain", files.toArray(String[]::new));
  }
}
