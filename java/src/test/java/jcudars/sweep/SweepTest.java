package jcudars.sweep;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jcudars.differential.Recorder;
import jcudars.harness.Api;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Classes;
import jcudars.harness.Jdk;
import jcudars.harness.Outcome;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * No argument of any public method crashes or hangs the JVM, misuses JNI, or lets CUDA leave the
 * memory that Java has. A call that fails changes no output but the documented ones.
 */
class SweepTest {
  @ParameterizedTest(name = "{0} on CUDA {1}, {2}")
  @CsvSource({
    "DRIVER, 12, succeeding",
    "DRIVER, 12, failing",
    "RUNTIME, 13, succeeding",
    "RUNTIME, 12, failing",
    "DRIVER, 12, published succeeding",
    "RUNTIME, 12, published failing",
    "DRIVER, 13, added succeeding",
    "DRIVER, 13, added failing",
    "RUNTIME, 13, added succeeding",
    "RUNTIME, 13, added failing",
    "NVRTC, 13, added succeeding",
    "NVJITLINK, 13, added succeeding",
    "NVRTC, 12, succeeding",
    "NVRTC, 12, failing",
    "NVPTX, 12, succeeding",
    "NVPTX, 12, failing"
  })
  void survivesBadArguments(Api api, int version, String pass, @TempDir Path folder)
      throws IOException {
    Path progress = Files.createFile(folder.resolve("progress"));
    Child child = Child.method(Sweep.class, "run", api.name(), pass, progress.toString());
    // The passes share out the JDKs, to keep the test quick.
    child.jdk(Jdk.all().get(pass.endsWith("failing") ? Jdk.all().size() - 1 : 0));
    child.classes(pass.startsWith("published") ? Classes.PUBLISHED : Classes.OWN);
    if (api.key().startsWith("nv") && version == 13) {
      // NVRTC 13 would use the recorder as a real driver.
      child.on(Backend.NONE).nvrtc(13).maths(12).options(Recorder.OPENS_BUFFERS);
    } else if (pass.startsWith("added")) {
      Recorder.underNewest(child);
    } else {
      Recorder.under(child, version);
    }
    Outcome outcome = child.checksValues(false).timeoutSeconds(180).run();
    String last = Files.readString(progress).lines().findFirst().orElse("none");
    String output = outcome.output() + "\nThe last call was " + last;
    new Outcome(outcome.exitCode(), output, outcome.timedOut()).assertPassed();
  }
}
