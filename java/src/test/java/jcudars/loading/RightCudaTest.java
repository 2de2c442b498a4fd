package jcudars.loading;

import static jcuda.nvrtc.JNvrtc.nvrtcVersion;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.ok;
import static jcudars.loading.Installs.install;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jcuda.driver.JCudaDriver;
import jcudars.harness.Api;
import jcudars.harness.Child;
import jcudars.harness.Kernels;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Among several versions, the process gets one driver, and an NVRTC that fits it and the GPUs. */
class RightCudaTest {
  private static final List<String> ROOTS = List.of("CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX");

  @TempDir Path root;

  @BeforeEach
  void needAMachineWithoutToolkit() throws IOException {
    Installs.assumeLinuxWithoutToolkit();
  }

  /** The stand-in of 12.4 ends at sm_90. That of 12.9 has sm_120, but neither sm_88 nor sm_110. */
  @ParameterizedTest
  @CsvSource({
    "12.9 13.0, 13000, 8, 8, 13.0",
    "12.9 13.0, 13000, 11, 0, 13.0",
    "13.0 12.9, 13000, 12, 0, 12.9",
    "12.4 13.0 12.9, 13000, 10, 0, 12.9",
    "12.9 12.4, 12040, 9, 0, 12.4",
    "12.4 13.0, 12080, 12, 0, 12.4",
    "12.9 13.0, 13000, 13, 0, 12.9"
  })
  void nvrtcFitsTheDriverAndTheGpu(
      String installed, String driver, String major, String minor, String expected)
      throws IOException {
    Child child = Child.method(getClass(), "assertNvrtcIs", expected).nvrtc(null);
    String[] versions = installed.split(" ");
    for (int i = 0; i < versions.length; i++) {
      String file = "stand-ins/nvrtc/%s/libnvrtc.so.%1$.2s".formatted(versions[i]);
      install(Testbed.path(file), root.resolve(versions[i]).resolve("lib"));
      child.environment(ROOTS.get(i), root.resolve(versions[i]).toString());
    }
    child
        .environment("JCUDA_DOUBLE_DRIVER_VERSION", driver)
        .environment("JCUDA_DOUBLE_CAPABILITY_MAJOR", major)
        .environment("JCUDA_DOUBLE_CAPABILITY_MINOR", minor)
        .checksValues(false)
        .run()
        .assertPassed();
  }

  @ParameterizedTest
  @ValueSource(strings = {"CUDA_HOME", "LD_LIBRARY_PATH", "JCUDA_NVRTC_LIBRARY"})
  void anNvrtcOfCuda11IsNamed(String variable) throws IOException {
    Path folder = Files.createDirectory(root.resolve("lib64"));
    Path old = Files.createFile(folder.resolve("libnvrtc.so.11.2"));
    Probe.expectingFailure(Api.NVRTC, old + " is unusable: it is not of CUDA 12 or 13")
        .nvrtc(null)
        .environment(variable, (variable.equals("LD_LIBRARY_PATH") ? folder : root).toString())
        .run()
        .assertPassed();
  }

  @Test
  void aCompilationAsTheFirstCallOpensNoSecondDriver() throws IOException {
    Path other = install(Testbed.driverDouble(), root);
    Child child = Child.method(getClass(), "compileAndCountDrivers").nvrtc(13);
    child.loaderPath(other.getParent()).run().assertPassed();
  }

  void assertNvrtcIs(String expected) {
    int[] major = {0};
    int[] minor = {0};
    ok(nvrtcVersion(major, minor));
    assertEquals(expected, major[0] + "." + minor[0]);
  }

  void compileAndCountDrivers() throws IOException {
    assertContains(Kernels.ptx("__global__ void f() {}"), ".entry");
    ok(JCudaDriver.cuInit(0));
    String chosen = Testbed.driverDouble().toRealPath().toString();
    assertEquals(List.of(chosen), Installs.mapped("libcuda.so"));
  }
}
