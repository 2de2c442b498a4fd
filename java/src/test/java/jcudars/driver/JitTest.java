package jcudars.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.CUjitInputType.CU_JIT_INPUT_PTX;
import static jcuda.driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER;
import static jcuda.driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES;
import static jcuda.driver.CUjit_option.CU_JIT_INFO_LOG_BUFFER;
import static jcuda.driver.CUjit_option.CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES;
import static jcuda.driver.CUjit_option.CU_JIT_LOG_VERBOSE;
import static jcuda.driver.CUjit_option.CU_JIT_MAX_REGISTERS;
import static jcuda.driver.CUjit_option.CU_JIT_POSITION_INDEPENDENT_CODE;
import static jcuda.driver.CUjit_option.CU_JIT_TARGET_FROM_CUCONTEXT;
import static jcuda.driver.CUjit_option.CU_JIT_WALL_TIME;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_PTX;
import static jcuda.driver.CUresult.CUDA_SUCCESS;
import static jcuda.driver.JCudaDriver.cuLinkAddData;
import static jcuda.driver.JCudaDriver.cuLinkAddFile;
import static jcuda.driver.JCudaDriver.cuLinkComplete;
import static jcuda.driver.JCudaDriver.cuLinkCreate;
import static jcuda.driver.JCudaDriver.cuLinkDestroy;
import static jcuda.driver.JCudaDriver.cuModuleLoadDataEx;
import static jcuda.driver.JCudaDriver.cuModuleLoadDataJIT;
import static jcudars.driver.Gpu.ADD;
import static jcudars.driver.Gpu.addressOf;
import static jcudars.driver.Gpu.assertAdds;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.longOf;
import static jcudars.driver.Gpu.open;
import static jcudars.driver.Gpu.statusOf;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Kernels.ptx;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUlinkState;
import jcuda.driver.CUmodule;
import jcuda.driver.JITOptions;
import jcudars.harness.ChildTest;

/** The driver's cache is off, since a cached result has no log. */
class JitTest {
  private static final String NO_CACHE = "CUDA_CACHE_DISABLE=1";
  private static final int LOG_BYTES = 8192;
  private static final String CALLER =
      """
      extern "C" __device__ int sum(int a, int b);
      extern "C" __global__ void run(int *values, int amount) {
        values[threadIdx.x] = sum(values[threadIdx.x], amount);
      }
      """;
  private static final String CALLEE =
      "extern \"C\" __device__ int sum(int a, int b) { return a + b; }";

  private static JITOptions withLogs() {
    JITOptions options = new JITOptions();
    options.putBytes(CU_JIT_INFO_LOG_BUFFER, new byte[LOG_BYTES]);
    options.putInt(CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, LOG_BYTES);
    options.putBytes(CU_JIT_ERROR_LOG_BUFFER, new byte[LOG_BYTES]);
    options.putInt(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, LOG_BYTES);
    options.putInt(CU_JIT_LOG_VERBOSE, 1);
    options.putFloat(CU_JIT_WALL_TIME, -1);
    return options;
  }

  private static Pointer text(String ptx) {
    return Pointer.to(ptx.getBytes(UTF_8));
  }

  private static String broken() {
    return ptx(ADD).replace("ret;", "no_such_instruction;");
  }

  @ChildTest(on = GPU, environment = NO_CACHE)
  void compilerReportsThroughItsOptions() {
    open();
    JITOptions options = withLogs();
    options.putInt(CU_JIT_MAX_REGISTERS, 32);
    options.put(CU_JIT_TARGET_FROM_CUCONTEXT);
    options.putInt(CU_JIT_POSITION_INDEPENDENT_CODE, 1);
    CUmodule module = new CUmodule();
    assertEquals(CUDA_SUCCESS, cuModuleLoadDataJIT(module, text(ptx(ADD)), options));
    assertAdds(module);
    assertContains(options.getString(CU_JIT_INFO_LOG_BUFFER), "registers");
    int used = options.getInt(CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES);
    assertTrue(0 < used && used < LOG_BYTES, "log size " + used);
    // Read as an integer, the bits of any plausible time would be about a billion.
    float milliseconds = options.getFloat(CU_JIT_WALL_TIME);
    assertTrue(0 <= milliseconds && milliseconds < 1e8, "wall time " + milliseconds);

    JITOptions failing = withLogs();
    CudaException thrown =
        assertThrowsSaying(
            CudaException.class,
            () -> cuModuleLoadDataJIT(module, text(broken()), failing),
            "no_such_instruction");
    assertEquals(CUDA_ERROR_INVALID_PTX, thrown.getStatus());
    assertContains(failing.getString(CU_JIT_ERROR_LOG_BUFFER), "no_such_instruction");
  }

  @ChildTest(on = GPU, environment = NO_CACHE)
  void rawOptionValuesCarryALog() {
    open();
    byte[] log = new byte[LOG_BYTES];
    int[] keys = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    Pointer size = new Pointer().withByteOffset(LOG_BYTES);
    Pointer values = Pointer.to(Pointer.to(log), size);
    assertEquals(
        CUDA_ERROR_INVALID_PTX,
        statusOf(() -> cuModuleLoadDataEx(new CUmodule(), broken(), 2, keys, values)));
    assertTrue(addressOf(size) < LOG_BYTES);
    assertTrue(new String(log, UTF_8).contains("no_such_instruction"));
  }

  private static void addPtx(CUlinkState linker, String source, String name) {
    byte[] ptx = ptx(source, "-rdc=true").getBytes(UTF_8);
    cuLinkAddData(linker, CU_JIT_INPUT_PTX, Pointer.to(ptx), ptx.length, name, null);
  }

  @ChildTest(on = GPU, environment = NO_CACHE)
  void linksDataWithAFile() throws IOException {
    open();
    JITOptions options = withLogs();
    CUlinkState linker = filled(new CUlinkState(), state -> cuLinkCreate(options, state));
    System.gc();
    addPtx(linker, CALLER, null);
    Path file = Files.writeString(Files.createTempFile("sum", ".ptx"), ptx(CALLEE, "-rdc=true"));
    cuLinkAddFile(linker, CU_JIT_INPUT_PTX, file.toString(), new JITOptions());

    Pointer image = new Pointer().withByteOffset(24);
    assertTrue(longOf(size -> cuLinkComplete(linker, image, size)) > 0);
    assertContains(options.getString(CU_JIT_INFO_LOG_BUFFER), "registers");
    CUmodule module = filled(new CUmodule(), m -> cuModuleLoadDataEx(m, image, 0, null, null));
    cuLinkDestroy(linker);
    assertAdds(module);
  }

  @ChildTest(on = GPU, environment = NO_CACHE)
  void linkerNamesTheMissingSymbol() {
    open();
    JITOptions options = withLogs();
    CUlinkState linker = filled(new CUlinkState(), state -> cuLinkCreate(options, state));
    addPtx(linker, CALLER, "caller.ptx");
    Pointer image = new Pointer();
    assertNotEquals(CUDA_SUCCESS, statusOf(() -> cuLinkComplete(linker, image, null)));
    assertContains(options.getString(CU_JIT_ERROR_LOG_BUFFER), "Undefined reference to 'sum'");
    assertEquals(0, addressOf(image));
    cuLinkDestroy(linker);
  }
}
