package jcudars.modern;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.CUjitInputType.CU_JIT_INPUT_PTX;
import static jcuda.driver.JCudaDriver.cuGreenCtxDestroy;
import static jcuda.driver.JCudaDriver.cuLinkAddData;
import static jcuda.driver.JCudaDriver.cuLinkCreate;
import static jcuda.driver.JCudaDriver.cuLinkDestroy;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoad;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuStreamBatchMemOp;
import static jcuda.nvrtc.JNvrtc.nvrtcCompileProgram;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUdevice;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgreenCtx;
import jcuda.driver.CUlinkState;
import jcuda.driver.CUlogsCallbackHandle;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import jcuda.driver.JITOptions;
import jcuda.nvrtc.nvrtcProgram;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Kernels;
import org.junit.jupiter.api.function.Executable;

/** An exception of our classes starts as JCuda's does, and goes on with CUDA's reason. */
class ReasonsTest extends Modern {
  @ChildTest(classes = Classes.OWN, allJdks = false)
  void logsAndNamesFollowTheStatus() {
    CUmodule module = new CUmodule();
    String message = failureOf(() -> cuModuleLoadData(module, "nonsense"));
    assertTrue(message.matches("(?s)CUDA_ERROR_INVALID_\\w+(:.*)?"), message);
    assertContains(
        failureOf(() -> cuModuleLoad(module, "absent.ptx")),
        "CUDA_ERROR_FILE_NOT_FOUND: ",
        "absent.ptx");
    cuModuleLoadData(module, Kernels.ptx(ADD));
    assertContains(
        failureOf(() -> cuModuleGetFunction(new CUfunction(), module, "missing")),
        "CUDA_ERROR_NOT_FOUND: ",
        "'missing'",
        "extern \"C\"");
    nvrtcProgram program = Kernels.program("\nundeclared x;");
    assertContains(
        failureOf(() -> nvrtcCompileProgram(program, 0, null)),
        "NVRTC_ERROR_COMPILATION:\n",
        "test.cu(2): error");

    CUlinkState linker = new CUlinkState();
    cuLinkCreate(new JITOptions(), linker);
    byte[] broken = "not PTX\0".getBytes(UTF_8);
    assertContains(
        failureOf(
            () ->
                cuLinkAddData(
                    linker,
                    CU_JIT_INPUT_PTX,
                    Pointer.to(broken),
                    broken.length,
                    "broken",
                    new JITOptions())),
        Backend.current() == Backend.GPU ? "is not recognized" : "this is no PTX");
    cuLinkDestroy(linker);
  }

  @OnGpu
  void theDriversLogReachesACallback() {
    int[] version = {0};
    JCudaDriver.cuDriverGetVersion(version);
    assumeTrue(version[0] >= 12090, "The log came with CUDA 12.9");
    List<String> lines = new CopyOnWriteArrayList<>();
    CUlogsCallbackHandle handle = new CUlogsCallbackHandle();
    JCudaDriver.cuLogsRegisterCallback(
        (data, level, text) -> lines.add(data + text), "mine: ", handle);
    failureOf(() -> JCudaDriver.cuDeviceGet(new CUdevice(), 1000));
    JCudaDriver.cuLogsUnregisterCallback(handle);
    assertContains(String.join("\n", lines), "mine: ", "cuDeviceGet");
    int count = lines.size();
    failureOf(() -> JCudaDriver.cuDeviceGet(new CUdevice(), 1000));
    assertEquals(count, lines.size());
  }

  @OnGpu
  void ptxForAnotherGpuGivesTheDriversLog() {
    String tooNew = ptx(ADD).replaceFirst("\\.target sm_\\d+", ".target sm_121");
    assumeTrue(capability() < 121, "This GPU could run it");
    assertContains(
        failureOf(() -> cuModuleLoadData(new CUmodule(), tooNew)),
        "CUDA_ERROR_INVALID_PTX:",
        "target");
  }

  @ChildTest(on = Backend.DOUBLE, classes = Classes.OWN, allJdks = false)
  void aCallThatCannotWorkSaysWhatWill() {
    assertThrowsSaying(
        UnsatisfiedLinkError.class,
        () -> cuGreenCtxDestroy(new CUgreenCtx()),
        "cuGreenCtxDestroy",
        "CUDA 12.4");
    assertThrowsSaying(
        UnsupportedOperationException.class,
        () -> cuStreamBatchMemOp(stream, 0, null, 0),
        "cuStreamWaitValue32");
    assertEquals("CUDA_ERROR_KEY_ROTATION", CUresult.stringFor(916));
  }

  private static String failureOf(Executable call) {
    return assertThrows(CudaException.class, call).getMessage();
  }
}
