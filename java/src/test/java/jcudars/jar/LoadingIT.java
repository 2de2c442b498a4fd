package jcudars.jar;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static jcudars.jar.Jar.assertSays;
import static jcudars.jar.Jar.loadedBy;
import static jcudars.jar.Jar.refusal;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcudars.harness.Api;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Jdk;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Programs on the one jar, wherever they are started from. */
class LoadingIT {
  @TempDir Path scratch;

  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "GPU"})
  void runsTheExampleOnTheClassPath(Backend backend) {
    for (Jdk jdk : Jdk.all()) {
      Child child = Jar.alone(Jar.example(), scratch).on(backend).jdk(jdk);
      assertSays(child.run().assertPassed().output(), "are right");
    }
  }

  @ParameterizedTest
  @MethodSource("jcudars.harness.Jdk#all")
  void runsTheExampleOnTheModulePath(Jdk jdk) {
    Child child = Jar.onModulePath(Jar.alone(Jar.example(), scratch).jdk(jdk), Jar.FILE);
    String output = child.run().assertPassed().output();
    assertSays(output, "are right");
    assertFalse(output.contains("WARNING"), output);
  }

  @Test
  void everyFurtherClassLoaderGetsNativesOfItsOwn() {
    String output = Jar.probe(scratch, "more-loaders").run().assertPassed().output();
    assertSays(output, "another class loader has", "statuses [0, 0, 0]");
  }

  @Test
  void namesAPlatformThatIsNotPacked() {
    Child child = Jar.probe(scratch, "driver").options("-Dos.arch=ppc64le");
    assertSays(refusal(child), "has no natives for", "-ppc_64");
  }

  @TestWithStock
  void withoutThisPlatformTakesOurNativesFromTheLibraryPathButNotStocks() throws IOException {
    Path jar = Jar.without(scratch.resolve("other-platforms.jar"), Jar.NATIVES_IN_JAR);
    Child child = Jar.probe(scratch, "driver").jcudaJar(jar);
    Path ours = Testbed.natives().resolve(Api.DRIVER.libraryFile());
    assertEquals(ours.toRealPath(), loadedBy(child.natives(Testbed.natives())).toRealPath());
    Jar.fitForStock(child).natives(Testbed.stock());
    assertSays(refusal(child), "java.library.path has a stock library");
  }

  @Test
  void loadsOnAnInterruptedThreadWhichStaysSo() {
    Child child = Jar.probe(scratch, "interrupted");
    assertEquals(List.of("true"), child.run().assertPassed().lines(), "as it unpacks");
    assertEquals(List.of("true"), child.run().assertPassed().lines(), "once it is unpacked");
  }

  /** The JDKs that run the tests have mended these, but on Java 8 an interrupt closes them. */
  @Test
  void theLoaderUsesNoInterruptibleStream() throws IOException {
    Pattern channels =
        Pattern.compile(
            "new(In|Out)putStream|newBuffered|readAll|channels/|InputStream;Ljava/nio/file/Path;");
    try (FileSystem content = FileSystems.newFileSystem(Jar.FILE);
        Stream<Path> classes = Files.list(content.getPath("jcuda/rs/internal/loader"))) {
      // OldBuilds only tries locks, which no interrupt ends.
      for (Path file : classes.filter(each -> !each.endsWith("OldBuilds.class")).toList()) {
        assertFalse(channels.matcher(Files.readString(file, ISO_8859_1)).find(), file.toString());
      }
    }
  }

  @Test
  void saysHowToAllowNativeAccess() {
    Jdk strict =
        Jdk.all().stream()
            .filter(jdk -> jdk.version() >= 24)
            .findFirst()
            .orElseGet(() -> abort("This machine has no JDK that can deny native access"));
    // The harness allows it for the class path alone.
    Child child = Jar.probe(scratch, "driver").jdk(strict).jcudaJar(null);
    child.options("-p", Jar.FILE.toString(), "--add-modules=jcuda", "--illegal-native-access=deny");
    assertSays(refusal(child), "denies native access", "--enable-native-access=jcuda");
  }
}
