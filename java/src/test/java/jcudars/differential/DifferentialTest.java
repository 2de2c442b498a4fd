package jcudars.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jcudars.harness.Api;
import jcudars.harness.Child;
import jcudars.harness.Classes;
import jcudars.harness.Outcome;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Makes every driver and runtime call over the recorder, in each {@link Scenario}, on JCuda's
 * published natives and on ours.
 */
class DifferentialTest {
  @TempDir Path folder;

  @Test
  void driverCallsMatchStockAndTheHeader() throws IOException {
    Path stock = runStock(Api.DRIVER);
    for (Classes classes : Classes.values()) {
      runOurs(Api.DRIVER, 12, classes, stock);
    }
  }

  @Test
  void runtimeCallsMatchTheHeadersAndGiveTheSameAnswersOn12And13() throws IOException {
    Path stock = runStock(Api.RUNTIME);
    Map<String, Map<String, String>> on12 =
        Replay.read(runOurs(Api.RUNTIME, 12, Classes.OWN, stock));
    Map<String, Map<String, String>> on13 =
        Replay.read(runOurs(Api.RUNTIME, 13, Classes.OWN, stock));
    runOurs(Api.RUNTIME, 12, Classes.PUBLISHED, stock);
    assertEquals(12, removeVersion(on12) / 1000);
    assertEquals(13, removeVersion(on13) / 1000);
    assertEquals(on12.keySet(), on13.keySet());
    on12.forEach((id, facts) -> assertEquals(seenInJava(facts), seenInJava(on13.get(id)), id));
  }

  @ParameterizedTest
  @ValueSource(strings = {"driver", "runtime"})
  void addedCallsMatchTheHeader(String api) throws IOException {
    Path transcript = folder.resolve("added");
    Child child = Child.method(Replay.class, "checkAdded", api, transcript.toString());
    run(Recorder.underNewest(child), transcript);
  }

  /** The one answer that has to differ. */
  private static int removeVersion(Map<String, Map<String, String>> transcript) {
    return Integer.decode(
        transcript.remove("cudaRuntimeGetVersion | addresses").get("java runtimeVersion[0]"));
  }

  private static Map<String, String> seenInJava(Map<String, String> facts) {
    facts.keySet().removeIf(key -> key.matches("before|call|after|sent .*"));
    return facts;
  }

  private Path runStock(Api api) throws IOException {
    Path transcript = folder.resolve("stock");
    Child child = Child.method(Replay.class, "transcribeStock", api.name(), transcript.toString());
    return run(Recorder.under(child.natives(Testbed.stock()).checker(false), 12), transcript);
  }

  private Path runOurs(Api api, int runtime, Classes classes, Path stock) throws IOException {
    Path transcript = folder.resolve(classes + "-" + runtime);
    Child child =
        Child.method(Replay.class, "check", api.name(), stock.toString(), transcript.toString());
    return run(Recorder.under(child.classes(classes), runtime), transcript);
  }

  private static Path run(Child child, Path transcript) throws IOException {
    Outcome outcome = child.options("-Dfile.encoding=UTF-8").timeoutSeconds(120).run();
    List<String> lines = Files.exists(transcript) ? Files.readAllLines(transcript) : List.of("");
    boolean endedByItself = outcome.exitCode() <= 1 && !outcome.output().contains("A fatal error");
    assertTrue(
        endedByItself, () -> "Died in " + lines.get(lines.size() - 1) + ":\n" + outcome.output());
    outcome.assertPassed();
    return transcript;
  }
}
