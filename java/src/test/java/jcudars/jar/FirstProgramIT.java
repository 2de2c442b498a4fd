package jcudars.jar;

import static jcudars.jar.Jar.assertSays;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Outcome;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The program of docs/first-program.md, as it stands there. */
class FirstProgramIT {
  private static final Path PAGE = Testbed.target().resolveSibling("docs/first-program.md");

  @TempDir static Path cache;
  @TempDir Path scratch;

  @ParameterizedTest
  @ValueSource(ints = {12, 13})
  void printsWhatThePageShows(int nvrtc) throws IOException {
    // NVRTC's signal handlers would add the checker's remarks to the output.
    Child child = program(block("java"), nvrtc).on(Backend.GPU).checker(false);
    assertEquals(List.of(block("text").strip()), child.run().assertPassed().lines());
  }

  /**
   * The test driver cannot run the kernel, so it fails the launch. Nor does it know the parameters,
   * so it poses as a driver that does not tell them.
   */
  @ParameterizedTest
  @ValueSource(ints = {12, 13})
  void getsAsFarAsTheLaunchWithoutAGpu(int nvrtc) throws IOException {
    Child child = program(block("java"), nvrtc).environment("JCUDA_DOUBLE_DRIVER_VERSION", "12030");
    Outcome outcome = child.environment("JCUDA_DOUBLE_FAIL", "cuLaunchKernel -1 719").run();
    assertSays(outcome.output(), "CUDA_ERROR_LAUNCH_FAILED", "toHalf(int, float*)");
    assertEquals(List.of(), outcome.jniWarnings());
  }

  @Test
  void showsTheCompileLog() throws IOException {
    String misspelt = block("java").replace("__float2half", "__float2hlaf");
    Outcome outcome = program(misspelt, 13).run();
    assertEquals(1, outcome.exitCode());
    assertSays(outcome.output(), "kernel.cu(4): error", "\"__float2hlaf\" is undefined");
  }

  private Child program(String source, int nvrtc) throws IOException {
    Child child = Jar.alone(Child.java("FirstProgram"), cache).classPath(scratch).nvrtc(nvrtc);
    Path libraries = Testbed.nvrtc(nvrtc).orElseThrow().toRealPath().getParent();
    assumeTrue(Files.exists(libraries.resolveSibling("include")), "This NVRTC has no headers");

    Path file = Files.writeString(scratch.resolve("FirstProgram.java"), source);
    String[] arguments = {"-Xlint:all", "-Werror", "-cp", Jar.FILE.toString(), file.toString()};
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments));
    return child;
  }

  private static String block(String language) throws IOException {
    Pattern fenced = Pattern.compile("```" + language + "\\R(.*?)```", Pattern.DOTALL);
    Matcher block = fenced.matcher(Files.readString(PAGE));
    assertTrue(block.find(), "No block of " + language);
    return block.group(1);
  }
}
