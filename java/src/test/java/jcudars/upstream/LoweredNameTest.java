package jcudars.upstream;

import static jcuda.nvrtc.JNvrtc.nvrtcAddNameExpression;
import static jcuda.nvrtc.JNvrtc.nvrtcDestroyProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcGetLoweredName;
import static jcuda.nvrtc.nvrtcResult.NVRTC_ERROR_INVALID_PROGRAM;
import static jcuda.nvrtc.nvrtcResult.NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
import static jcuda.nvrtc.nvrtcResult.NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jcuda.CudaException;
import jcuda.nvrtc.JNvrtc;
import jcuda.nvrtc.nvrtcProgram;
import jcudars.harness.Kernels;
import jcudars.harness.NvrtcTest;
import org.junit.jupiter.api.BeforeEach;

/** A failed nvrtcGetLoweredName has no output to read (jcuda/jcuda#66). */
class LoweredNameTest {
  private static final String SOURCE = "template <class T> __global__ void fill(T *p) { *p = 1; }";
  private static final String EXPRESSION = "fill<int>";

  private final String[] names = {"sentinel", "tail"};
  private nvrtcProgram program;

  @BeforeEach
  void registerExpression() {
    program = Kernels.program(SOURCE);
    ok(nvrtcAddNameExpression(program, EXPRESSION));
  }

  @NvrtcTest
  void failsBeforeCompilation() {
    assertFails(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION, program, EXPRESSION);
  }

  @NvrtcTest
  void failsForAnInvalidProgram() {
    assertFails(NVRTC_ERROR_INVALID_PROGRAM, new nvrtcProgram(), EXPRESSION);
  }

  @NvrtcTest
  void failsForAnExpressionNeverRegistered() {
    assertFails(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID, Kernels.compile(program), "fill<float>");
  }

  @NvrtcTest
  void throwsNvrtcsOwnErrorWhenExceptionsAreOn() {
    JNvrtc.setExceptionsEnabled(true);
    assertThrowsSaying(
        CudaException.class,
        () -> nvrtcGetLoweredName(program, EXPRESSION, names),
        "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION");
    assertUntouched();
  }

  @NvrtcTest
  void aNameOutlivesItsProgram() {
    ok(nvrtcGetLoweredName(Kernels.compile(program), EXPRESSION, names));
    ok(nvrtcDestroyProgram(program));
    assertArrayEquals(new String[] {"_Z4fillIiEvPT_", "tail"}, names);
  }

  @NvrtcTest
  void nullAndEmptyOutputsAreRefused() {
    Kernels.compile(program);
    assertThrowsSaying(
        NullPointerException.class,
        () -> nvrtcGetLoweredName(program, EXPRESSION, null),
        "Parameter 'lowered_name' is null for nvrtcGetLoweredName");
    assertRefused(() -> nvrtcGetLoweredName(program, EXPRESSION, new String[0]), "lowered_name");
  }

  private void assertFails(int status, nvrtcProgram asked, String expression) {
    assertEquals(status, nvrtcGetLoweredName(asked, expression, names));
    assertUntouched();
  }

  private void assertUntouched() {
    assertArrayEquals(new String[] {"sentinel", "tail"}, names);
  }
}
