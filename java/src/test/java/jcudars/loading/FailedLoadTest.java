package jcudars.loading;

import static jcuda.driver.CUjitInputType.CU_JIT_INPUT_PTX;
import static jcuda.driver.CUresult.CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
import static jcuda.driver.JCudaDriver.cuLinkAddData;
import static jcuda.driver.JCudaDriver.cuLinkCreate;
import static jcuda.driver.JCudaDriver.cuModuleLoad;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleLoadDataEx;
import static jcuda.driver.JCudaDriver.cuModuleLoadDataJIT;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertResult;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jcuda.Pointer;
import jcuda.driver.CUlinkState;
import jcuda.driver.CUmodule;
import jcuda.driver.JITOptions;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Device;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Code that the driver will not load comes with the reason. */
class FailedLoadTest {
  private static final String PTX =
      ".version %s\n.target %s\n.address_size 64\n.entry f() {ret;}\n";
  private static final String[] CALLS = {
    "cuModuleLoad", "cuModuleLoadData", "cuModuleLoadDataEx", "cuModuleLoadDataJIT", "cuLinkAddData"
  };

  @ParameterizedTest
  @CsvSource({"DOUBLE, this is no PTX", "GPU, SM version"})
  void debugModePrintsTheDriversLog(Backend backend, String log) {
    Child child = Child.method(getClass(), "loadInEveryWay").on(backend);
    String output = child.environment("JCUDA_DEBUG", "1").run().assertPassed().output();
    for (String call : CALLS) {
      assertContains(output, call + " failed");
    }
    assertEquals(CALLS.length, output.lines().filter(line -> line.contains(log)).count(), output);
  }

  @Test
  void otherwiseItIsSilent() {
    String output = Child.method(getClass(), "loadInEveryWay").run().assertPassed().output();
    assertFalse(output.contains("failed"), output);
  }

  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "GPU"})
  void ptxThatIsTooNewForTheDriverIsAlwaysExplained(Backend backend) {
    Child child = Child.method(getClass(), "loadTooNew").on(backend);
    String output =
        child.environment("JCUDA_DOUBLE_DRIVER_VERSION", "12080").run().assertPassed().output();
    assertContains(output, "cuModuleLoadData failed", "too new", "JCUDA_NVRTC_LIBRARY");
    assertContains(output, backend == Backend.DOUBLE ? "CUDA 12.8" : "CUDA 1");
  }

  void loadInEveryWay() throws IOException {
    Device.newContext();
    String ptx = Backend.current() == Backend.GPU ? PTX.formatted("8.8", "sm_121") : "// none\n";
    byte[] bytes = ptx.getBytes();
    CUmodule module = new CUmodule();
    assertNotEquals(0, cuModuleLoad(module, Files.write(Path.of("bad.ptx"), bytes).toString()));
    assertNotEquals(0, cuModuleLoadData(module, ptx));
    Pointer none = Pointer.to(new int[0]);
    assertNotEquals(0, cuModuleLoadDataEx(module, Pointer.to(bytes), 0, new int[0], none));
    assertNotEquals(0, cuModuleLoadDataJIT(module, Pointer.to(bytes), new JITOptions()));
    CUlinkState linker = new CUlinkState();
    ok(cuLinkCreate(new JITOptions(), linker));
    assertNotEquals(
        0,
        cuLinkAddData(
            linker, CU_JIT_INPUT_PTX, Pointer.to(bytes), bytes.length, "bad", new JITOptions()));
    assertEquals(new CUmodule(), module);
  }

  void loadTooNew() {
    Device.newContext();
    String ptx = PTX.formatted(Backend.current() == Backend.GPU ? "9.9" : "9.0", "sm_75");
    assertResult(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, cuModuleLoadData(new CUmodule(), ptx));
  }
}
