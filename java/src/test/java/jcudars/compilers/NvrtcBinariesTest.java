package jcudars.compilers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static jcuda.nvrtc.nvrtcResult.NVRTC_ERROR_INVALID_PROGRAM;
import static jcudars.harness.Statuses.assertContains;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import jcuda.nvrtc.JNvrtc;
import jcuda.nvrtc.nvrtcProgram;
import jcudars.harness.Kernels;
import jcudars.harness.NvrtcTest;

/** The four binary outputs of NVRTC. */
@SuppressWarnings("deprecation")
class NvrtcBinariesTest {
  private static final String SOURCE = "extern \"C\" __global__ void answer(int *p) { *p = 42; }";
  private static final int NVVM_CONTAINER_MAGIC = 0x7f4e43ed;

  private static final Output<nvrtcProgram> CUBIN =
      new Output<>(JNvrtc::nvrtcGetCUBINSize, JNvrtc::nvrtcGetCUBIN);
  private static final Output<nvrtcProgram> LTO_IR =
      new Output<>(JNvrtc::nvrtcGetLTOIRSize, JNvrtc::nvrtcGetLTOIR);
  private static final Output<nvrtcProgram> NVVM =
      new Output<>(JNvrtc::nvrtcGetNVVMSize, JNvrtc::nvrtcGetNVVM);
  private static final Output<nvrtcProgram> OPTIX_IR =
      new Output<>(JNvrtc::nvrtcGetOptiXIRSize, JNvrtc::nvrtcGetOptiXIR);

  @NvrtcTest
  void aRealArchitectureGivesACubin() {
    byte[] cubin = CUBIN.read(compiled("-arch=sm_90"));
    Output.assertCubinFor(90, cubin);
    assertContains(new String(cubin, ISO_8859_1), ".text.answer");
  }

  @NvrtcTest
  void outputsThatWereNotAskedForAreEmpty() {
    nvrtcProgram program = compiled("-arch=compute_90");
    for (Output<nvrtcProgram> output : List.of(CUBIN, LTO_IR, NVVM, OPTIX_IR)) {
      assertEquals(0, output.read(program).length);
    }
  }

  /** NVRTC 13 has dropped the two NVVM functions, which were the old name of the LTO ones. */
  @NvrtcTest
  void nvvmIsTheLinkTimeIr() {
    nvrtcProgram program = compiled("-dlto");
    byte[] ir = LTO_IR.read(program);
    assertIr(ir);
    assertArrayEquals(ir, NVVM.read(program));
  }

  @NvrtcTest
  void optixIrIsAnOutputOfItsOwn() {
    nvrtcProgram program = compiled("--optix-ir");
    assertIr(OPTIX_IR.read(program));
    assertEquals(0, CUBIN.size(program));
  }

  @NvrtcTest
  void anInvalidProgramZeroesTheSizeAndLeavesTheBytesAlone() {
    for (Output<nvrtcProgram> output : List.of(CUBIN, LTO_IR, NVVM, OPTIX_IR)) {
      output.assertFails(NVRTC_ERROR_INVALID_PROGRAM, new nvrtcProgram());
      long[] size = {-1};
      output.sizeCall().applyAsInt(new nvrtcProgram(), size);
      assertEquals(0, size[0]);
    }
  }

  private static nvrtcProgram compiled(String option) {
    return Kernels.compile(Kernels.program(SOURCE), option);
  }

  private static void assertIr(byte[] ir) {
    assertEquals(NVVM_CONTAINER_MAGIC, ByteBuffer.wrap(ir).order(ByteOrder.LITTLE_ENDIAN).getInt());
  }
}
