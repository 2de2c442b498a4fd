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
import jcuda.jcufft.JCufft;
import jcudars.harness.Api;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.MathsLibrary;
import jcudars.harness.Testbed;
import jcudars.loading.Installs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
    assertSays(child.run().assertPassed().output(), "Cannot load cuFFT", "nvidia-cufft-cu12");
  }

  @Test
  void theSelfCheckReportsEachLibraryWithItsSiblings() throws IOException {
    String json = report(selfCheckWith(12, allJars()), 0);
    for (MathsLibrary library : MathsLibrary.all()) {
      assertSays(check(json, library.key()), "\"status\":\"ok\"", library.file(12));
    }
    Api.siblings().forEach(sibling -> assertSays(json, sibling.libraryFile()));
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
    Child child = selfCheckWith(13, Api.valueOf(CUFFT).jar());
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
    String json = report(selfCheckWith(12, Jar.with(scratch.resolve("old.jar"), classes)), 1);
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
    Child child = Report.onClassPath(cache, Jar.FILE).classPath(jars);
    return child.environment("CUDA_HOME", scratch.toString());
  }

  private static Path[] allJars() {
    return Api.siblings().stream().map(Api::jar).toArray(Path[]::new);
  }
}
