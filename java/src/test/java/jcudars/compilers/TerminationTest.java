package jcudars.compilers;

import static jcudars.harness.Statuses.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Kernels;
import jcudars.harness.Outcome;
import jcudars.harness.Platform;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cluster managers stop a JVM with a signal, whatever it is doing. */
class TerminationTest {
  @ParameterizedTest
  @CsvSource({"12, parsing", "13, parsing", "12, optimising", "13, optimising"})
  void sigtermDuringACompilationIsAnOrderlyExit(int nvrtc, String stage) {
    assumeFalse(Platform.isWindows() || Platform.isEmulated(), "It needs Linux's own signals");
    Outcome outcome = Child.main(Compiling.class, stage).on(Backend.NONE).nvrtc(nvrtc).run();
    assertEquals(128 + 15, outcome.exitCode(), outcome.output());
    assertContains(outcome.output(), "The hook has run");
    assertFalse(outcome.output().contains("Exception"), outcome.output());
  }

  /** Compiles for ever, and signals itself once the first compilation is under way. */
  static final class Compiling {
    public static void main(String[] stage) throws IOException, InterruptedException {
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> System.out.println("The hook has run")));
      String source =
          stage[0].equals("parsing")
              ? "#define TEN(x) x x x x x x x x x x\n"
                  + "TEN(TEN(TEN(TEN(static_assert(sizeof(int) == 4);))))\n".repeat(50)
              : "__global__ void k(double *x) {" + "*x = pow(*x, sin(x[1]));".repeat(300) + "}";
      Thread compiler = new Thread(() -> Stream.generate(() -> source).forEach(Kernels::ptx));
      compiler.start();
      while (!Arrays.toString(compiler.getStackTrace()).contains("nvrtcCompileProgram")) {
        Thread.sleep(1);
      }
      Thread.sleep(100);
      new ProcessBuilder("sh", "-c", "kill " + ProcessHandle.current().pid()).start();
      compiler.join();
    }
  }
}
