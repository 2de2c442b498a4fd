package jcudars.siblings;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import jcudars.differential.Recorder;
import jcudars.harness.Api;
import jcudars.harness.Child;
import jcudars.harness.Classes;
import jcudars.harness.Jdk;
import jcudars.harness.Outcome;
import jcudars.harness.Testbed;
import jcudars.siblings.Rules.Verb;
import jcudars.siblings.Transcript.Topic;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Calls every native of every sibling in the catalogue, over the recorder. */
class SiblingTest {
  private static final Optional<String> CHOSEN_CALLS = Testbed.setting("calls");

  @TempDir Path folder;

  static List<Api> siblings() {
    return Api.selected().stream().filter(Api::isSibling).toList();
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("siblings")
  void callsMatchTheHeaderAndStock(Api api) throws IOException {
    Map<Topic, String> stock =
        run(api, "onStock", 12, child -> child.natives(Testbed.stock()).checker(false));
    Map<Topic, String> ours = run(api, "onOurs", 12, child -> child);
    Verdict verdict = new Verdict(api);
    verdict.faults(ours, Verb.UNLIKE_HEADER);
    verdict.faults(
        run(api, "onceEach", 13, child -> child.classes(Classes.PUBLISHED)), Verb.UNLIKE_HEADER);
    verdict.differences(ours, stock);
    verdict.assertNoComplaints("calls", CHOSEN_CALLS.isEmpty());
  }

  /** On the other JDK, so that the two tests share them out. */
  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("siblings")
  void survivesBadArguments(Api api) throws IOException {
    Jdk last = Jdk.all().get(Jdk.all().size() - 1);
    Verdict verdict = new Verdict(api);
    verdict.faults(
        run(api, "sweep", 12, child -> child.jdk(last).checksValues(false)), Verb.SWEEP_ALLOWS);
    verdict.assertNoComplaints("sweep", CHOSEN_CALLS.isEmpty());
  }

  private Map<Topic, String> run(Api api, String method, int version, UnaryOperator<Child> adjust)
      throws IOException {
    Path notes = Files.createDirectory(folder.resolve(method));
    Child child =
        Child.method(Calls.class, method, api.key(), CHOSEN_CALLS.orElse(".*"), notes.toString());
    Outcome outcome = adjust.apply(Recorder.under(child, version)).timeoutSeconds(120).run();
    String output =
        outcome.output() + "\nThe last call " + method + " was " + Transcript.lastBegun(notes);
    new Outcome(outcome.exitCode(), output, outcome.timedOut()).assertPassed();
    return Transcript.read(notes);
  }
}
