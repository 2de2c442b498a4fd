package jcudars.jar;

import static jcudars.jar.Jar.assertSays;
import static jcudars.jar.Jar.loadedBy;
import static jcudars.jar.Jar.refusal;
import static jcudars.jar.Report.assertDiagnosis;
import static jcudars.jar.Report.check;
import static jcudars.jar.Report.report;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import jcudars.harness.Api;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Our jar merged into a larger one, and beside jars that have JCuda merged into them. */
class RepackingIT {
  @TempDir Path scratch;

  @Test
  void loadsFromAFatJarThatDroppedMetaInf() throws IOException {
    Path fat = Jar.without(scratch.resolve("job.jar"), "META-INF/");
    assertTrue(loadedBy(Jar.probe(scratch, "driver").jcudaJar(fat)).startsWith(scratch));
  }

  @Test
  void namesTheFileThatARepackingDropped() throws IOException {
    String library = Jar.NATIVES_IN_JAR + Api.DRIVER.libraryFile();
    for (String dropped : new String[] {"jcuda/rs/libraries.properties", library}) {
      Path fat = Jar.without(scratch.resolve(dropped.length() + ".jar"), dropped);
      assertSays(refusal(Jar.probe(scratch, "driver").jcudaJar(fat)), "its jar lacks " + dropped);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "00000000000000000000000000000000\n%s 12"})
  void blamesTheJarForAGarbledIndex(String index) throws IOException {
    Path file =
        Files.writeString(scratch.resolve("index"), index.formatted(Api.DRIVER.libraryFile()));
    Path front = Jar.with(scratch.resolve("a.jar"), Map.of(Jar.NATIVES_IN_JAR + "index", file));
    assertSays(
        refusal(Jar.probe(scratch, "driver").jcudaJar(front).classPath(Jar.FILE)), "is damaged");
  }

  @Test
  void blamesClassesThatAskForAnotherVersion() {
    assertSays(
        refusal(Jar.probe(scratch, "name", "JCudaDriver-12.0.0")), "another version of JCuda");
  }

  @Test
  void aCopyInsideAnotherJarIsNoDependencyToExclude() throws IOException {
    Path shaded = Files.copy(Jar.PUBLISHED, scratch.resolve("systemds-extra.jar"));
    String behind = report(Report.onClassPath(scratch, Jar.FILE, shaded), 0);
    assertDiagnosis(behind, "classes", "warning", "classes-duplicated");
    assertSays(check(behind, "classes"), "\"fix\":\"keep ", "in front of");

    String inFront = report(Report.onClassPath(scratch, shaded, Jar.FILE), 1);
    assertDiagnosis(inFront, "classes", "failed", "classes-shadowed");
    assertSays(check(inFront, "classes"), "\"fix\":\"put ", "in front of");
    assertSays(check(inFront, "natives"), "\"fix\":\"put ");
    assertFalse((behind + inFront).contains("exclude"), behind + inFront);
  }

  @Test
  void findsThatThePublishedLoaderWonAMerge() throws IOException {
    Path merged = Files.copy(Jar.FILE, scratch.resolve("merged.jar"));
    try (FileSystem published = FileSystems.newFileSystem(Jar.PUBLISHED)) {
      String loader = "jcuda/LibUtils.class";
      Jar.with(merged, Map.of(loader, published.getPath(loader)));
    }
    String json = report(Report.onClassPath(scratch, merged), 1);
    assertDiagnosis(json, "classes", "failed", "classes-shadowed");
    assertSays(check(json, "classes"), "win the merge");
  }

  @Test
  void findsASecondJcudaRs() throws IOException {
    Path second = Files.copy(Jar.FILE, scratch.resolve("jcuda-rs-0.0.1.jar"));
    String json = report(Report.onClassPath(scratch, Jar.FILE, second), 0);
    assertSays(check(json, "classes"), "keep only one jcuda-rs");
  }
}
