package jcudars.jar;

import static jcudars.harness.Statuses.ok;
import static jcudars.jar.Jar.assertSays;
import static jcudars.jar.Report.assertDiagnosis;
import static jcudars.jar.Report.check;
import static jcudars.jar.Report.report;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import jcuda.nvptxcompiler.JNvPTXCompiler;
import jcuda.nvptxcompiler.nvPTXCompilerHandle;
import jcuda.rs.check.SelfCheck;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Jdk;
import jcudars.harness.Outcome;
import jcudars.harness.Platform;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code java -jar jcuda-rs.jar}, on healthy machines and on each kind of broken one. */
class SelfCheckIT {
  private static final int SCREEN_LINES = 48;
  private static final String DRIVER_VERSION = "JCUDA_DOUBLE_DRIVER_VERSION";

  @TempDir static Path cache;
  @TempDir Path scratch;

  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "GPU"})
  void passesOnOneScreen(Backend backend) {
    for (Jdk jdk : Jdk.all()) {
      Outcome outcome = selfCheck().on(backend).jdk(jdk).checker(false).run().assertPassed();
      assertTrue(outcome.lines().size() <= SCREEN_LINES, outcome.output());
      assertSays(outcome.output(), cache.toString(), "compiled by NVRTC", "JCuda works here.");
    }
  }

  @Test
  void jsonHasTheVersionsPathsAndGpus() {
    Child child = json().environment(DRIVER_VERSION, "12080");
    String json = report(child.environment("JCUDA_DOUBLE_DEVICES", "2"), 0);
    assertSays(check(json, "driver"), "\"version\":\"12.8\"", Platform.driverFile());
    assertSays(check(json, "nvrtc"), "\"version\":\"12.6\"", Platform.nvrtcFile(12));
    assertSays(check(json, "runtime"), "\"version\":\"12.", Platform.runtimeFile(12));
    assertSays(check(json, "natives"), Platform.nativesFile("JNvrtc"));
    assertSays(check(json, "gpus"), "[{\"index\":0,\"name\":\"", "},{\"index\":1,");
  }

  @Test
  void jsonEscapesWhatItQuotes() {
    String json = report(json().environment("CUDA_VISIBLE_DEVICES", "a\\b\tc"), 1);
    assertSays(json, "CUDA_VISIBLE_DEVICES=\\\"a\\\\b\\u0009c\\\"");
  }

  @Test
  void withoutADriverItGivesTheFixAndNoStackTrace() {
    Outcome outcome = selfCheck().on(Backend.NONE).checker(false).run();
    assertEquals(1, outcome.exitCode());
    assertTrue(outcome.lines().size() <= SCREEN_LINES, outcome.output());
    assertSays(outcome.output(), "FAILED", Platform.driverFile(), "install NVIDIA's GPU driver");
    assertFalse(outcome.output().contains("\tat "), outcome.output());

    String json = report(json().on(Backend.NONE), 1);
    assertDiagnosis(json, "driver", "failed", "no-driver");
    assertSays(check(json, "kernel"), "\"status\":\"skipped\"");
  }

  @ParameterizedTest
  @CsvSource({
    "JCUDA_DOUBLE_DRIVER_VERSION, 11080, driver, driver-too-old",
    "JCUDA_DOUBLE_DEVICES, 0, gpus, no-gpu",
    "CUDA_VISIBLE_DEVICES, '', gpus, gpus-hidden",
    "CUDA_VISIBLE_DEVICES, 7, gpus, gpus-hidden",
    "JCUDA_DOUBLE_FAIL, * -1 34, driver, stub-driver",
    "JCUDA_DOUBLE_FAIL, cuInit -1 803, gpus, driver-mismatch",
    "JCUDA_DOUBLE_FAIL, cuCtxCreate -1 46, kernel, gpu-busy",
    "JCUDA_DOUBLE_FAIL, cuModuleLoadData -1 222, kernel, driver-too-old",
    "JCUDA_DOUBLE_FAIL, cuLaunchKernel -1 719, kernel, cuda-error",
    "JCUDA_RUNTIME_LIBRARY, nowhere, runtime, no-runtime"
  })
  void namesTheCause(String variable, String value, String check, String cause) {
    assertDiagnosis(report(json().environment(variable, value), 1), check, "failed", cause);
  }

  @Test
  void findsADriverTooOldForTheToolkit() {
    Child child = json().on(Backend.DOUBLE, 13).nvrtc(13).environment(DRIVER_VERSION, "12040");
    // With no GPU nothing is compiled: NVRTC 13 would call private parts of the driver.
    String json = report(child.environment("JCUDA_DOUBLE_DEVICES", "0"), 1);
    assertDiagnosis(json, "runtime", "failed", "driver-too-old");
    assertDiagnosis(json, "nvrtc", "failed", "driver-too-old");
  }

  @Test
  void failsIfTheOnlyNvrtcMakesPtxThatTheDriverCannotLoad() {
    String json = report(json().nvrtc(13).environment(DRIVER_VERSION, "12080"), 1);
    assertDiagnosis(json, "nvrtc", "failed", "driver-too-old");
    assertSays(check(json, "nvrtc"), "its PTX is too new");
    assertSays(check(json, "kernel"), "\"status\":\"ok\"", "\"source\":\"embedded\"");
  }

  @Test
  void warnsOfAnNvrtcThatIsNewerWithinTheDriversMajorVersion() {
    String json = report(json().nvrtc(12).environment(DRIVER_VERSION, "12020"), 0);
    assertDiagnosis(json, "nvrtc", "warning", "driver-too-old");
    assertSays(check(json, "kernel"), "\"status\":\"ok\"", "\"source\":\"nvrtc\"");
  }

  @ParameterizedTest
  @CsvSource({"13, 7, failed, 1", "12, 12, warning, 0"})
  void findsAGpuThatNvrtcHasNoTargetFor(int nvrtc, String capability, String status, int exit) {
    Child child = json().nvrtc(nvrtc).environment("JCUDA_DOUBLE_CAPABILITY_MAJOR", capability);
    String json = report(child, exit);
    assertDiagnosis(json, "nvrtc", status, "nvrtc-lacks-gpu");
    assertSays(check(json, "nvrtc"), "sm_" + capability + "0");
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
  void warnsOnlyIfNvrtcIsNewerThanThePtxCompiler() {
    String newer = report(json().on(Backend.NONE).nvrtc(13), 1);
    assertDiagnosis(newer, "nvptx", "warning", "nvptx-too-old");
    String older = report(json().on(Backend.NONE).nvrtc(12), 1);
    assertSays(check(older, "nvptx"), "\"status\":\"ok\"");
  }

  @Test
  void reportsEachPartEvenIfClassesLoadEagerly() {
    String json = report(json().on(Backend.NONE).environment("JCUDA_EAGER", "1"), 1);
    assertDiagnosis(json, "driver", "failed", "no-driver");
  }

  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "GPU"})
  void withoutNvrtcItWarnsAndRunsItsOwnPtx(Backend backend) {
    String json = report(json().on(backend).nvrtc(scratch), 0);
    assertDiagnosis(json, "nvrtc", "warning", "no-nvrtc");
    assertSays(check(json, "kernel"), "\"status\":\"ok\"", "\"source\":\"embedded\"");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void itsOwnPtxCompilesForOldAndNewGpus() {
    Jar.alone(Child.main(PtxCompiler.class), cache).run().assertPassed();
  }

  @Test
  void findsASecondCopyOfTheClassesBehindOurs() {
    String json = report(onClassPath(Jar.FILE, Jar.PUBLISHED), 0);
    assertDiagnosis(json, "classes", "warning", "classes-duplicated");
  }

  @TestWithStock
  void findsStockClassesAndNativesInFrontOfOurs() {
    Path stock = Testbed.jar("jcuda-natives-12.6.0-linux-x86_64.jar");
    String json = report(Jar.fitForStock(onClassPath(Jar.PUBLISHED, stock, Jar.FILE)), 1);
    assertDiagnosis(json, "classes", "failed", "classes-shadowed");
    assertDiagnosis(json, "natives", "failed", "stock-natives");
  }

  @TestWithStock
  void mentionsAStockLibraryThatItPassedOver() {
    String json = report(json().natives(Testbed.stock()), 0);
    assertSays(check(json, "others"), "not used", Platform.nativesFile("JCudaDriver"));
  }

  @Test
  void passesOnTheLoadersAdvice() throws IOException {
    Path file = Files.createFile(scratch.resolve("file"));
    String json = report(json().environment(Jar.CACHE, file.toString()), 1);
    assertDiagnosis(json, "natives", "failed", "natives-unloadable");
    assertSays(json, "\"fix\":\"set " + Jar.CACHE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--help", "--jsn"})
  void explainsItsUsage(String argument) {
    Outcome outcome = selfCheck(argument).run();
    assertEquals(argument.equals("--help") ? 0 : 2, outcome.exitCode());
    assertSays(outcome.output(), "Usage:");
  }

  /** Puts the embedded PTX through NVIDIA's compiler, since the test driver does not read it. */
  static final class PtxCompiler {
    public static void main(String[] args) throws IOException {
      try (InputStream resource = SelfCheck.class.getResourceAsStream("add.ptx")) {
        byte[] ptx = resource.readAllBytes();
        for (String gpu : new String[] {"--gpu-name=sm_50", "--gpu-name=sm_90"}) {
          nvPTXCompilerHandle compiler = new nvPTXCompilerHandle();
          ok(JNvPTXCompiler.nvPTXCompilerCreate(compiler, ptx.length, ptx));
          ok(JNvPTXCompiler.nvPTXCompilerCompile(compiler, 1, new String[] {gpu}));
        }
      }
    }
  }

  private static Child selfCheck() {
    return Jar.alone(Child.java("-jar", Platform.spell(Jar.FILE)), cache);
  }

  private static Child selfCheck(String argument) {
    return Jar.alone(Child.java("-jar", Platform.spell(Jar.FILE), argument), cache);
  }

  private static Child json() {
    return selfCheck("--json");
  }

  private static Child onClassPath(Path... jars) {
    return Report.onClassPath(cache, jars);
  }
}
