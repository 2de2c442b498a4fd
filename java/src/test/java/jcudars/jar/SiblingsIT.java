package jcudars.jar;

import static jcudars.jar.Jar.assertSays;
import static jcudars.jar.Report.assertDiagnosis;
import static jcudars.jar.Report.check;
import static jcudars.jar.Report.report;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.tools.ToolProvider;
import jcuda.Pointer;
import jcuda.jcufft.JCufft;
import jcuda.jcurand.JCurand;
import jcuda.jcurand.curandGenerator;
import jcuda.jcurand.curandRngType;
import jcudars.harness.Api;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.MathsLibrary;
import jcudars.harness.Testbed;
import jcudars.loading.Installs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The siblings whose natives are in the jar: how they load, and what the self-check says. */
class SiblingsIT {
  private static final String CUFFT = "cufft";

  @TempDir static Path cache;
  @TempDir Path scratch;

  @TestWithStock
  void oursWinOverStockNativesOnTheClassPathAndOnTheLibraryPath() {
    Child child = Jar.alone(Child.main(LoadAll.class, cache.toString()), cache).jcudaJar(null);
    Path stock = Testbed.jar("jcublas-natives-12.6.0-linux-x86_64.jar");
    child.classPath(stock, Jar.FILE).natives(Testbed.stock()).run().assertPassed();
  }

  @Test
  void withoutItsLibraryTheClassLoadsAndACallSaysWhatToInstall() {
    Child child =
        Jar.alone(Child.main(Call.class), cache).library(new MathsLibrary(CUFFT), scratch);
    assertSays(child.run().assertPassed().output(), "Cannot load cuFFT", "nvidia-cufft");
  }

  @Test
  void theSelfCheckReportsEachLibraryWithItsSiblings() throws IOException {
    String json = report(selfCheckWith(12, Jar.FILE).classPath(allJars()), 0);
    for (MathsLibrary library : MathsLibrary.all()) {
      assertSays(check(json, library.key()), "\"status\":\"ok\"", library.file(12));
    }
    Api.siblings().forEach(sibling -> assertSays(json, sibling.libraryFile()));
  }

  @Test
  void theSelfCheckSaysWhenAPublishedClassHidesOurs() throws IOException {
    String json = report(selfCheckWith(12, Api.valueOf(CUFFT).jar(), Jar.FILE), 0);
    assertDiagnosis(json, CUFFT, "warning", "sibling-hides-ours");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPublishedSiblingsJarWorksBeforeOrAfterOurs(boolean isBefore) {
    Child child =
        Jar.alone(Child.main(Generate.class), cache).jcudaJar(null).on(Backend.NONE).maths(12);
    Path sibling = Api.valueOf("curand").jar();
    child.classPath(isBefore ? sibling : Jar.FILE, isBefore ? Jar.FILE : sibling);
    assertSays(
        child.run().assertPassed().output(),
        (isBefore ? sibling : Jar.FILE).getFileName().toString());
  }

  static final class Generate {
    public static void main(String[] args) {
      curandGenerator generator = new curandGenerator();
      assertEquals(
          0, JCurand.curandCreateGeneratorHost(generator, curandRngType.CURAND_RNG_PSEUDO_DEFAULT));
      float[] value = {0};
      assertEquals(0, JCurand.curandGenerateUniform(generator, Pointer.to(value), 1));
      assertTrue(value[0] > 0 && value[0] <= 1);
      System.out.println(JCurand.class.getProtectionDomain().getCodeSource().getLocation());
    }
  }

  @Test
  void theSelfCheckPassesOnAGpuWithEverySibling() {
    Child child = Report.onClassPath(cache, Jar.FILE).classPath(allJars()).on(Backend.GPU, 13);
    assertSays(check(report(child, 0), CUFFT), "\"status\":\"ok\"", "for JCufft");
  }

  @Test
  void aMissingLibraryFailsTheSelfCheckOnlyIfASiblingNeedsIt() {
    Child child = Report.onClassPath(cache, Jar.FILE).library(new MathsLibrary(CUFFT), scratch);
    assertSays(check(report(child, 0), CUFFT), "\"status\":\"skipped\"");
    String json = report(child.classPath(Api.valueOf(CUFFT).jar()), 1);
    assertDiagnosis(json, CUFFT, "failed", "no-cufft");
    assertSays(check(json, CUFFT), "\"fix\":\"install");
  }

  @Test
  void aLibraryOfCuda13FailsTheSelfCheckOnADriverOf12() throws IOException {
    Child child = selfCheckWith(13, Jar.FILE, Api.valueOf(CUFFT).jar());
    String json = report(child.environment("JCUDA_DOUBLE_DRIVER_VERSION", "12080"), 1);
    assertDiagnosis(json, CUFFT, "failed", "driver-too-old");
  }

  @Test
  void aJarOfAnotherVersionFailsTheSelfCheck() throws IOException {
    String source =
        """
        package jcuda.jcufft;
        public class JCufft {
          static { jcuda.LibUtils.loadLibrary(jcuda.LibUtils.createPlatformLibraryName("JCufft-12.6.0")); }
          static native int cufftGetVersionNative(long[] version);
        }
        """;
    Path file = Files.writeString(scratch.resolve("JCufft.java"), source);
    String[] arguments = {"-cp", Jar.FILE.toString(), file.toString()};
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments));
    Map<String, Path> classes =
        Map.of("jcuda/jcufft/JCufft.class", scratch.resolve("JCufft.class"));
    String json =
        report(selfCheckWith(12, Jar.with(scratch.resolve("old.jar"), classes), Jar.FILE), 1);
    assertDiagnosis(json, CUFFT, "failed", "sibling-mismatch");
    assertSays(check(json, CUFFT), "cufftGetVersionNative");
  }

  static final class LoadAll {
    public static void main(String[] cache) throws ClassNotFoundException {
      for (Api sibling : Api.siblings()) {
        Class.forName(sibling.type().getName());
        String file = System.getProperty(sibling.property("path"), "stock's");
        assertTrue(file.startsWith(cache[0]), sibling + " has " + file);
      }
    }
  }

  static final class Call {
    public static void main(String[] args) {
      JCufft.initialize();
      Error error =
          assertThrows(UnsatisfiedLinkError.class, () -> JCufft.cufftGetVersion(new int[1]));
      System.out.println(error.getMessage());
    }
  }

  private Child selfCheckWith(int cuda, Path... jars) throws IOException {
    Installs.assumeLinuxWithoutToolkit();
    MathsSearchIT.install(cuda, scratch, "lib64");
    Child child = Report.onClassPath(cache, jars);
    return child.environment("CUDA_HOME", scratch.toString());
  }

  private static Path[] allJars() {
    return Api.siblings().stream().map(Api::jar).toArray(Path[]::new);
  }
}
