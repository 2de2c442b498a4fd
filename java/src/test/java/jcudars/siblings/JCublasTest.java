package jcudars.siblings;

import jcudars.differential.Recorder;
import jcudars.harness.Child;
import jcudars.harness.Testbed;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The published JCublas, on its own natives, finds the right addresses in what ours produce. */
class JCublasTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "deviceMemoryFromBothApis",
        "pinnedMemoryFromBothApis",
        "pointerThatHeldOtherMemoryBefore",
        "stream"
      })
  void receives(String method) {
    Recorder.under(Child.method(JCublasCalls.class, method), 12)
        .natives(Testbed.natives(), Testbed.stock())
        .classPath(Testbed.jar("jcublas-12.6.0.jar"))
        .run()
        .assertPassed();
  }
}
