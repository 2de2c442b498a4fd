package jcudars.jar;

import static jcudars.jar.Jar.assertSays;
import static jcudars.jar.Jar.loadedBy;
import static jcudars.jar.Jar.refusal;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;
import jcudars.harness.Api;
import jcudars.harness.Child;
import jcudars.harness.Platform;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A sibling whose natives we do not ship keeps its own. JCublas plays one, struck from the jar. */
class UnshippedSiblingIT {
  private static final String JCUBLAS = "jcuda.jcublas.JCublas2";
  private static final String JCUBLAS_FILE = Platform.nativesFile("JCublas2");
  private static final Path JCUBLAS_JAR = Testbed.jar("jcublas-12.6.0.jar");
  private static final Path JCUBLAS_NATIVES =
      Testbed.jar("jcublas-natives-12.6.0-linux-x86_64.jar");

  private static Path jar;

  @TempDir Path scratch;

  @BeforeAll
  static void strikeJCublas(@TempDir Path folder) throws IOException {
    jar = Files.copy(Jar.FILE, folder.resolve("jcuda-rs.jar"));
    try (FileSystem content = FileSystems.newFileSystem(jar)) {
      Path index = content.getPath(Jar.NATIVES_IN_JAR + "index");
      Files.write(
          index,
          Files.readAllLines(index).stream().filter(line -> !line.contains("JCublas")).toList());
      try (Stream<Path> classes = Files.walk(content.getPath("jcuda/jcublas"))) {
        for (Path file : classes.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  @TestWithStock
  void loadsFromItsNativesJarDespiteALeftoverInTmpdir() throws IOException {
    Files.createFile(scratch.resolve(JCUBLAS_FILE));
    Child child = jcublas().classPath(JCUBLAS_NATIVES).options("-Djava.io.tmpdir=" + scratch);
    assertSays(child.run().assertPassed().output(), JCUBLAS);
  }

  @TestWithStock
  void loadsFromTheLibraryPath() throws IOException {
    assertSays(jcublas().natives(Testbed.stock()).run().assertPassed().output(), JCUBLAS);
  }

  @TestWithStock
  void loadsOnTheModulePath() throws IOException {
    Child child = Jar.onModulePath(jcublas(), jar, JCUBLAS_JAR, JCUBLAS_NATIVES);
    assertSays(child.run().assertPassed().output(), JCUBLAS);
  }

  @TestWithStock
  void withoutItsNativesIsToldWhichJarToAdd() throws IOException {
    assertSays(refusal(jcublas()), "JCublas2", "add the natives jar");
  }

  @TestWithStock
  void isToldWhyTheSystemRefusesIt() throws IOException {
    Child child = jcublas().classPath(JCUBLAS_NATIVES);
    Files.write(scratch.resolve("libcublas.so.12"), new byte[0]);
    assertSays(refusal(child), "the system refused it", "libcublas.so.12");
  }

  /** Our driver natives play the file, since they say where they came from. */
  @Test
  void anotherVersionOfAShippedSiblingComesFromItsNativesJar() throws IOException {
    String file = Api.siblings().get(0).libraryFile().replace("12.6.0", "11.8.0");
    Path natives = Jar.with(scratch.resolve("old.jar"), Map.of("lib/" + file, built(Api.DRIVER)));
    String name = file.replaceAll("^lib|-" + Platform.name() + ".*", "");
    Path loaded = loadedBy(Jar.probe(scratch, "name", name).classPath(natives));
    assertEquals(file, loaded.getFileName().toString());
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void itsDependenciesAreLoadedWithIt() throws IOException {
    String dependency = "lib/" + Platform.name().replace('-', '/') + "/libdependency.so";
    Map<String, Path> entries =
        Map.of("lib/libsibling.so", built(Api.NVRTC), dependency, built(Api.DRIVER));
    Path natives = Jar.with(scratch.resolve("sibling-natives.jar"), entries);
    Path loaded = loadedBy(Jar.probe(scratch, "sibling").classPath(natives));
    assertEquals("libdependency.so", loaded.getFileName().toString());
    assertEquals(-1, Files.mismatch(built(Api.NVRTC), loaded.resolveSibling("libsibling.so")));
  }

  /** JCublas is only loaded here, and for that any library named libcublas will do. */
  private Child jcublas() throws IOException {
    Files.copy(Testbed.driverDouble(), scratch.resolve("libcublas.so.12"));
    return Jar.fitForStock(Jar.probe(scratch, "class", JCUBLAS))
        .jcudaJar(jar)
        .classPath(JCUBLAS_JAR)
        .loaderPath(scratch);
  }

  private static Path built(Api api) {
    return Testbed.natives().resolve(api.libraryFile());
  }
}
