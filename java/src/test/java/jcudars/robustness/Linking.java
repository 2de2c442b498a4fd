package jcudars.robustness;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static jcuda.driver.CUjitInputType.CU_JIT_INPUT_PTX;
import static jcuda.driver.CUjit_option.CU_JIT_INFO_LOG_BUFFER;
import static jcuda.driver.CUjit_option.CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES;
import static jcuda.driver.CUresult.CUDA_SUCCESS;
import static jcuda.driver.JCudaDriver.cuLinkAddData;
import static jcuda.driver.JCudaDriver.cuLinkComplete;
import static jcuda.driver.JCudaDriver.cuLinkCreate;
import static jcuda.driver.JCudaDriver.cuLinkDestroy;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jcuda.Pointer;
import jcuda.driver.CUlinkState;
import jcuda.driver.JITOptions;

/** The linker's whole life, with logs that the driver writes after the call that was given them. */
final class Linking {
  private Linking() {}

  /** Returns the first status that is a failure, or success. */
  static int link(String ptx) {
    JITOptions options = new JITOptions();
    options.putBytes(CU_JIT_INFO_LOG_BUFFER, new byte[64]);
    options.putInt(CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, 64);
    CUlinkState linker = new CUlinkState();
    int status = cuLinkCreate(options, linker);
    if (status != CUDA_SUCCESS) {
      return status;
    }
    byte[] input = ptx.getBytes(US_ASCII);
    status =
        cuLinkAddData(
            linker, CU_JIT_INPUT_PTX, Pointer.to(input), input.length, "input", new JITOptions());
    if (status == CUDA_SUCCESS) {
      status = cuLinkComplete(linker, new Pointer(), new long[1]);
    }
    ok(cuLinkDestroy(linker));
    if (status == CUDA_SUCCESS) {
      assertEquals("info: linked", options.getString(CU_JIT_INFO_LOG_BUFFER));
    }
    return status;
  }
}
