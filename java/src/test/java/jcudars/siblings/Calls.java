package jcudars.siblings;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import jcudars.differential.Recorder;
import jcudars.harness.Api;
import jcudars.harness.Child;
import jcudars.siblings.Rules.Verb;

/** The children of {@link SiblingTest}. Each makes the chosen calls, and notes what it finds. */
final class Calls {
  private final Recorder recorder = new Recorder();
  private final Set<String> gone = Signature.goneFrom(Child.runtimeVersion());
  private Transcript transcript;

  void onOurs(String api, String chosen, String folder) throws IOException {
    forEach(api, chosen, folder, each -> play(each, List.of(Scenario.values()), false));
  }

  void onStock(String api, String chosen, String folder) throws IOException {
    forEach(api, chosen, folder, each -> play(each, List.of(Scenario.values()), true));
  }

  /** No declaration differs between the versions of CUDA, so one call of each will do. */
  void onceEach(String api, String chosen, String folder) throws IOException {
    forEach(api, chosen, folder, each -> play(each, List.of(Scenario.PLAIN), false));
  }

  void sweep(String api, String chosen, String folder) throws IOException {
    forEach(api, chosen, folder, each -> new Sweep(each, recorder, transcript).run());
  }

  private void forEach(String api, String chosen, String folder, Consumer<Binding> action)
      throws IOException {
    try (Transcript opened = new Transcript(Path.of(folder))) {
      transcript = opened;
      Binding.of(Api.valueOf(api)).stream()
          .filter(each -> each.name.matches(chosen))
          .forEach(action);
    }
  }

  private void play(Binding binding, List<Scenario> scenarios, boolean onStock) {
    for (Scenario scenario : scenarios) {
      if (scenario.isForWhole(binding) && begins(binding, Judge.CALL, scenario, onStock)) {
        Attempt attempt = scenario.prepare(binding, null).run(recorder);
        if (binding.isNotExported(attempt.thrown)) {
          transcript.note(binding, Judge.CALL, Transcript.MISSING, "");
          return;
        }
        judge(attempt, scenario);
      }
      for (Parameter spoiled : scenario.spoiledIn(binding)) {
        if (begins(binding, spoiled.name(), scenario, onStock)) {
          judge(scenario.prepare(binding, spoiled).run(recorder), scenario, spoiled, onStock);
        }
      }
    }
  }

  private boolean begins(Binding binding, String subject, Scenario scenario, boolean onStock) {
    transcript.begin(binding.name + " " + subject + " " + scenario);
    return !onStock
        || scenario.suitsStock
            && binding.rules.allowing(Verb.FATAL_TO_STOCK, subject, scenario.toString()).isEmpty();
  }

  private void judge(Attempt attempt, Scenario scenario) {
    Binding binding = attempt.binding;
    if (binding.signature == null || !gone.contains(binding.signature.symbol())) {
      Judge.faultsOf(attempt)
          .forEach((subject, fault) -> transcript.note(binding, subject, scenario, fault));
    } else if (attempt.thrown == null || !binding.isNamedBy(attempt.thrown)) {
      transcript.note(binding, Judge.CALL, scenario, "is gone, but threw " + attempt.thrown);
    }
  }

  private void judge(Attempt attempt, Scenario scenario, Parameter spoiled, boolean onStock) {
    String fault = Judge.faultOf(attempt, scenario, spoiled, onStock);
    if (fault != null) {
      transcript.note(attempt.binding, spoiled.name(), scenario, fault);
    } else if (scenario == Scenario.NULL && attempt.thrown == null) {
      transcript.note(attempt.binding, spoiled.name(), Transcript.NULL_POLICY, "takes null");
    }
  }
}
