package jcudars.jar;

import static jcudars.jar.Jar.assertSays;
import static jcudars.jar.Jar.loadedBy;
import static jcudars.jar.Jar.refusal;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jcudars.harness.Api;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Jdk;
import jcudars.harness.Platform;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Programs and stock siblings on the one jar. */
class LoadingIT {
  private static final String JCUBLAS = "jcuda.jcublas.JCublas2";
  private static final String JCUBLAS_FILE = Platform.nativesFile("JCublas2");
  private static final Path JCUBLAS_NATIVES =
      Testbed.jar("jcublas-natives-12.6.0-linux-x86_64.jar");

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
    Child child = onModulePath(Jar.alone(Jar.example(), scratch).jdk(jdk), Jar.FILE);
    String output = child.run().assertPassed().output();
    assertSays(output, "are right");
    assertFalse(output.contains("WARNING"), output);
  }

  @Test
  void explainsTheOneClassLoaderRule() {
    assertSays(refusal(Jar.probe(scratch, "second-loader")), "another class loader has loaded it");
  }

  @Test
  void namesAPlatformThatIsNotPacked() {
    Child child = Jar.probe(scratch, "driver").options("-Dos.arch=ppc64le");
    assertSays(refusal(child), "has no natives for", "-ppc_64");
  }

  @TestWithStock
  void withoutThisPlatformTakesOurNativesFromTheLibraryPathButNotStocks() throws IOException {
    Path jar = Files.copy(Jar.FILE, scratch.resolve("other-platforms.jar"));
    try (FileSystem content = FileSystems.newFileSystem(jar)) {
      Files.delete(content.getPath(Jar.NATIVES_IN_JAR + "index"));
    }
    Child child = Jar.probe(scratch, "driver").jcudaJar(jar);
    Path ours = built(Api.DRIVER);
    assertEquals(ours.toRealPath(), loadedBy(child.natives(Testbed.natives())).toRealPath());
    Jar.fitForStock(child).natives(Testbed.stock());
    assertSays(refusal(child), "java.library.path has a stock library");
  }

  @TestWithStock
  void siblingLoadsFromItsNativesJarDespiteALeftoverInTmpdir() throws IOException {
    Files.createFile(scratch.resolve(JCUBLAS_FILE));
    Child child = jcublas().classPath(JCUBLAS_NATIVES).options("-Djava.io.tmpdir=" + scratch);
    assertSays(child.run().assertPassed().output(), JCUBLAS);
  }

  @TestWithStock
  void siblingLoadsFromTheLibraryPath() throws IOException {
    assertSays(jcublas().natives(Testbed.stock()).run().assertPassed().output(), JCUBLAS);
  }

  @TestWithStock
  void siblingLoadsOnTheModulePath() throws IOException {
    Child child = jcublas();
    onModulePath(child, Jar.FILE, Testbed.jar("jcublas-12.6.0.jar"), JCUBLAS_NATIVES);
    assertSays(child.run().assertPassed().output(), JCUBLAS);
  }

  @TestWithStock
  void siblingWithoutItsNativesIsToldWhichJarToAdd() throws IOException {
    assertSays(refusal(jcublas()), "JCublas2", "add the natives jar");
  }

  @TestWithStock
  void siblingIsToldWhyTheSystemRefusesIt() throws IOException {
    Child child = jcublas().classPath(JCUBLAS_NATIVES);
    Files.write(scratch.resolve("libcublas.so.12"), new byte[0]);
    assertSays(refusal(child), "the system refused it", "libcublas.so.12");
  }

  /**
   * Two of our libraries play a sibling and its dependency, since they say where they came from.
   */
  @Test
  @EnabledOnOs(OS.LINUX)
  void siblingsDependenciesAreLoadedWithIt() throws IOException {
    String dependency = "lib/" + Platform.name().replace('-', '/') + "/libdependency.so";
    Map<String, Path> entries =
        Map.of("lib/libsibling.so", built(Api.NVRTC), dependency, built(Api.DRIVER));
    Path jar = Jar.with(scratch.resolve("sibling-natives.jar"), entries);
    Path loaded = loadedBy(Jar.probe(scratch, "sibling").classPath(jar));
    assertEquals("libdependency.so", loaded.getFileName().toString());
    assertEquals(-1, Files.mismatch(built(Api.NVRTC), loaded.resolveSibling("libsibling.so")));
  }

  /** JCublas is only loaded here, and for that any library named libcublas will do. */
  private Child jcublas() throws IOException {
    Files.copy(Testbed.driverDouble(), scratch.resolve("libcublas.so.12"));
    return Jar.fitForStock(Jar.probe(scratch, "class", JCUBLAS))
        .classPath(Testbed.jar("jcublas-12.6.0.jar"))
        .loaderPath(scratch);
  }

  private static Path built(Api api) {
    return Testbed.natives().resolve(api.libraryFile());
  }

  private static Child onModulePath(Child child, Path... modules) {
    return child
        .jcudaJar(null)
        .options("-p", Platform.spell(List.of(modules)), "--add-modules=jcuda")
        .options("--enable-native-access=jcuda");
  }
}
