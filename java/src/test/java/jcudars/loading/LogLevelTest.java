package jcudars.loading;

import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerDestroy;
import static jcuda.nvrtc.JNvrtc.nvrtcDestroyProgram;
import static jcuda.runtime.JCuda.cudaSetDevice;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import jcuda.LogLevel;
import jcuda.driver.CUdevice;
import jcuda.driver.JCudaDriver;
import jcuda.nvptxcompiler.nvPTXCompilerHandle;
import jcuda.nvrtc.nvrtcProgram;
import jcudars.harness.Api;
import jcudars.harness.Child;
import jcudars.harness.Platform;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code setLogLevel}, and the line that each call prints at trace level. */
class LogLevelTest {
  private static final String DURATION = " in \\d+\\.\\d us";

  @ParameterizedTest
  @CsvSource({
    "DRIVER, cuInit, CUDA_SUCCESS",
    "RUNTIME, cudaSetDevice, cudaSuccess",
    "NVRTC, nvrtcDestroyProgram, NVRTC_ERROR_INVALID_PROGRAM",
    "NVPTX, nvPTXCompilerDestroy, NVPTXCOMPILE_ERROR_INVALID_COMPILER_HANDLE"
  })
  void eachLibraryHasItsOwnLevel(Api api, String call, String result) {
    assertLinesMatch(
        List.of("Executing " + call + "\\(.+\\) -> " + result + DURATION),
        linesOf("callEveryLibrary", api.name(), LogLevel.LOG_TRACE.name()));
  }

  @ParameterizedTest
  @EnumSource(names = {"LOG_QUIET", "LOG_ERROR", "LOG_WARNING", "LOG_INFO", "LOG_DEBUG"})
  void callsAreSilentBelowTraceLevel(LogLevel level) {
    assertEquals(List.of(), linesOf("callEveryLibrary", Api.DRIVER.name(), level.name()));
  }

  /** So a call that never returns has still been named. */
  @Test
  void theHighestLevelAlsoAnnouncesACall() {
    assertLinesMatch(
        List.of("Entering cuInit", "Executing cuInit.*"),
        linesOf("callEveryLibrary", Api.DRIVER.name(), LogLevel.LOG_DEBUGTRACE.name()));
  }

  @Test
  void aTraceShowsArgumentsResultAndDurationUntilTheLevelIsLowered() {
    assertLinesMatch(
        List.of(
            "Loaded the CUDA driver from " + Platform.spell(Testbed.driverDouble()),
            "Executing cuInit\\(Flags=0\\) -> CUDA_SUCCESS" + DURATION,
            "Executing cuDeviceGet\\(device=.+, ordinal=77\\) -> CUDA_ERROR_INVALID_DEVICE"
                + DURATION,
            "Executing cuDeviceGet\\(.*\\) -> threw: .*'device' is null.*" + DURATION),
        linesOf("traceSuccessFailureAndRefusal"));
  }

  void callEveryLibrary(String api, String level) throws ReflectiveOperationException {
    // The first round loads CUDA's libraries, which is logged too.
    callEachOnce();
    Api.valueOf(api)
        .type()
        .getMethod("setLogLevel", LogLevel.class)
        .invoke(null, LogLevel.valueOf(level));
    callEachOnce();
  }

  void traceSuccessFailureAndRefusal() {
    JCudaDriver.setLogLevel(LogLevel.LOG_TRACE);
    ok(cuInit(0));
    cuDeviceGet(new CUdevice(), 77);
    assertThrows(NullPointerException.class, () -> cuDeviceGet(null, 0));
    JCudaDriver.setLogLevel(LogLevel.LOG_ERROR);
    ok(cuInit(0));
  }

  private static void callEachOnce() {
    ok(cuInit(0));
    ok(cudaSetDevice(0));
    nvrtcDestroyProgram(new nvrtcProgram());
    nvPTXCompilerDestroy(new nvPTXCompilerHandle());
  }

  private static List<String> linesOf(String method, String... arguments) {
    return Child.method(LogLevelTest.class, method, arguments).run().assertPassed().lines();
  }
}
