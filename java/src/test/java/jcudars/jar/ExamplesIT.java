package jcudars.jar;

import static jcudars.harness.Statuses.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import example.Tour;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.tools.ToolProvider;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The examples, and the programs of the README and of the API's guide as they stand there. */
class ExamplesIT {
  private static final Pattern PROGRAM =
      Pattern.compile("```java\\R(.*?)```(?:\\s*```text\\R(.*?)```)?", Pattern.DOTALL);

  @TempDir static Path cache;
  @TempDir Path scratch;

  @Test
  void theExamplesComputeOnAGpu() throws IOException {
    Path png = scratch.resolve("edges.png");
    Child tour = Jar.alone(Child.main(Tour.class, png.toString()), cache).on(Backend.GPU);
    String output = tour.timeoutSeconds(120).run().assertPassed().output();
    assertContains(output, "sums from", "add up to 50000005000000.");
    BufferedImage edges = ImageIO.read(png.toFile());
    assertEquals(
        List.of(0, 0xffffff),
        List.of(edges.getRGB(320, 240) & 0xffffff, edges.getRGB(360, 240) & 0xffffff));
    assumeFalse(output.contains("PowerIteration was left out"), output);
    assertContains(output, "eigenvalue is 513.0.");
  }

  /** The test driver does not know these kernels, and so finds no parameters in them. */
  @ParameterizedTest
  @ValueSource(strings = {"Reduction", "EdgeFilter"})
  void theirKernelsCompileWithoutAGpu(String name) {
    Child child = Jar.alone(Child.java("example." + name), cache).classPath(Jar.EXAMPLE);
    child
        .environment("JCUDA_DOUBLE_DRIVER_VERSION", "12030")
        .timeoutSeconds(120)
        .run()
        .assertPassed();
  }

  @ParameterizedTest
  @ValueSource(strings = {"README.md", "docs/java-api.md", "docs/kernels.md", "docs/tensors.md"})
  void thePagesProgramsPrintWhatThePageShows(String page) throws IOException {
    List<MatchResult> programs =
        PROGRAM.matcher(Files.readString(Testbed.target().resolveSibling(page))).results().toList();
    StringBuilder source = new StringBuilder();
    for (String imported :
        List.of("java.util", "jcuda", "jcuda.driver", "jcuda.rs", "jcuda.rs.maths")) {
      source.append("import ").append(imported).append(".*;\n");
    }
    source.append(
        "public class Page { public static void main(String[] args) throws Exception {\n");
    programs.forEach(program -> source.append("{\n").append(program.group(1)).append("}\n"));
    Path file = Files.writeString(scratch.resolve("Page.java"), source.append("}}"));
    String[] arguments = {"-Xlint:all", "-Werror", "-cp", Jar.FILE.toString(), file.toString()};
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments));

    // NVRTC's signal handlers would add the checker's remarks to the output.
    Child child =
        Jar.alone(Child.java("Page"), cache).classPath(scratch).on(Backend.GPU).checker(false);
    List<String> expected =
        programs.stream()
            .flatMap(program -> Stream.ofNullable(program.group(2)))
            .flatMap(String::lines)
            .toList();
    assertFalse(expected.isEmpty());
    assertEquals(expected, child.run().assertPassed().lines());
  }

  @Test
  void thePublishedJarInFrontIsNamedAsTheCause() {
    Child child =
        Child.java("example.Reduction").jcudaJar(Jar.PUBLISHED).classPath(Jar.FILE, Jar.EXAMPLE);
    assertContains(child.run().output(), "hide those of jcuda-rs.jar", "org.jcuda:jcuda");
  }
}
