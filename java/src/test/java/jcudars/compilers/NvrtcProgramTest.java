package jcudars.compilers;

import static jcuda.nvrtc.JNvrtc.nvrtcAddNameExpression;
import static jcuda.nvrtc.JNvrtc.nvrtcCompileProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcCreateProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcDestroyProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcGetErrorString;
import static jcuda.nvrtc.JNvrtc.nvrtcGetNumSupportedArchs;
import static jcuda.nvrtc.JNvrtc.nvrtcGetPTX;
import static jcuda.nvrtc.JNvrtc.nvrtcGetPTXSize;
import static jcuda.nvrtc.JNvrtc.nvrtcGetProgramLog;
import static jcuda.nvrtc.JNvrtc.nvrtcGetProgramLogSize;
import static jcuda.nvrtc.JNvrtc.nvrtcGetSupportedArchs;
import static jcuda.nvrtc.JNvrtc.nvrtcVersion;
import static jcuda.nvrtc.nvrtcResult.NVRTC_ERROR_COMPILATION;
import static jcuda.nvrtc.nvrtcResult.NVRTC_ERROR_INVALID_INPUT;
import static jcuda.nvrtc.nvrtcResult.NVRTC_ERROR_INVALID_OPTION;
import static jcuda.nvrtc.nvrtcResult.NVRTC_ERROR_INVALID_PROGRAM;
import static jcuda.nvrtc.nvrtcResult.NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
import static jcuda.nvrtc.nvrtcResult.NVRTC_SUCCESS;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import jcuda.nvrtc.nvrtcProgram;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Kernels;
import jcudars.harness.NvrtcTest;

/** NVRTC's queries, and a program from its creation to its PTX and log. */
class NvrtcProgramTest {
  private static final String EMPTY_KERNEL = "extern \"C\" __global__ void nothing() {}";

  private final nvrtcProgram program = new nvrtcProgram();

  @NvrtcTest
  void reportsTheVersionOfTheLoadedLibrary() {
    int[] major = {-1, -1};
    int[] minor = {-1, -1};
    ok(nvrtcVersion(major, minor));
    assertEquals(-1, major[1] & minor[1]);
    // The compiler signs its PTX.
    assertContains(Kernels.ptx(EMPTY_KERNEL), "release " + major[0] + "." + minor[0] + ",");
    assertThrows(ArrayIndexOutOfBoundsException.class, () -> nvrtcVersion(major, new int[0]));
  }

  @NvrtcTest
  void namesItsErrors() {
    assertEquals("NVRTC_SUCCESS", nvrtcGetErrorString(NVRTC_SUCCESS));
    assertEquals("NVRTC_ERROR_COMPILATION", nvrtcGetErrorString(NVRTC_ERROR_COMPILATION));
    assertEquals("NVRTC_ERROR unknown", nvrtcGetErrorString(-5));
  }

  @NvrtcTest
  void listsItsArchitecturesAndLeavesSpareSlotsAlone() {
    int[] count = {-1};
    ok(nvrtcGetNumSupportedArchs(count));
    int[] architectures = new int[count[0] + 1];
    Arrays.fill(architectures, Integer.MAX_VALUE);
    ok(nvrtcGetSupportedArchs(architectures));

    assertArrayEquals(Arrays.stream(architectures).sorted().distinct().toArray(), architectures);
    assertTrue(Arrays.binarySearch(architectures, 90) >= 0);
    assertEquals(Integer.MAX_VALUE, architectures[count[0]]);
    assertRefused(() -> nvrtcGetSupportedArchs(new int[count[0] - 1]), "nvrtcGetSupportedArchs");
  }

  @NvrtcTest
  void compilesWithHeadersAndOptions() {
    String source =
        """
        #include "first.h"
        #include "second.h"
        extern "C" __global__ void sum(int *out) { *out = FIRST + SECOND + THIRD; }
        """;
    String[] headers = {"#define FIRST 40000", "#define SECOND 300"};
    String[] names = {"first.h", "second.h"};
    ok(nvrtcCreateProgram(program, source, "sum.cu", 2, headers, names));
    String ptx = Kernels.ptx(Kernels.compile(program, "-DTHIRD=21", "-arch=compute_90"));

    assertContains(ptx, ".entry sum(", ".target sm_90", "40321");
    long[] size = {-1};
    ok(nvrtcGetPTXSize(program, size));
    assertEquals(ptx.length() + 1, size[0]);
  }

  @NvrtcTest
  void logsWhyCompilationFailed() {
    ok(nvrtcCreateProgram(program, "\nint f() { return absent; }", "named.cu", 0, null, null));
    assertEquals(NVRTC_ERROR_COMPILATION, nvrtcCompileProgram(program, 0, null));
    String log = Kernels.log(program);

    assertContains(log, "named.cu(2)", "error");
    long[] size = {-1};
    ok(nvrtcGetProgramLogSize(program, size));
    assertEquals(log.length() + 1, size[0]);
  }

  @NvrtcTest
  void ptxAndLogAreEmptyBeforeCompilation() {
    ok(nvrtcCreateProgram(program, EMPTY_KERNEL, null, 0, null, null));
    assertEquals("", Kernels.ptx(program));
    assertEquals("", Kernels.log(program));
    assertRefused(() -> nvrtcGetPTX(program, new String[0]), "nvrtcGetPTX");
    assertRefused(() -> nvrtcGetProgramLog(program, new String[0]), "nvrtcGetProgramLog");
  }

  @NvrtcTest
  void anInvalidProgramZeroesSizesAndLeavesTextAlone() {
    long[] ptxSize = {-1};
    long[] logSize = {-1};
    String[] text = {"sentinel"};
    assertEquals(NVRTC_ERROR_INVALID_PROGRAM, nvrtcGetPTXSize(program, ptxSize));
    assertEquals(NVRTC_ERROR_INVALID_PROGRAM, nvrtcGetProgramLogSize(program, logSize));
    assertEquals(NVRTC_ERROR_INVALID_PROGRAM, nvrtcGetPTX(program, text));
    assertEquals(NVRTC_ERROR_INVALID_PROGRAM, nvrtcGetProgramLog(program, text));
    assertEquals(0, ptxSize[0] | logSize[0]);
    assertEquals("sentinel", text[0]);
  }

  @NvrtcTest
  void destroyingClearsTheHandle() {
    nvrtcProgram created = Kernels.program(EMPTY_KERNEL);
    assertNotEquals(new nvrtcProgram(), created);
    ok(nvrtcDestroyProgram(created));
    assertEquals(new nvrtcProgram(), created);
    assertEquals(NVRTC_ERROR_INVALID_PROGRAM, nvrtcDestroyProgram(created));
  }

  @NvrtcTest
  void nullListsAndElementsGetNvrtcsOwnCodes() {
    String[] one = {"one"};
    for (String[] missing : new String[][] {null, {null}}) {
      assertEquals(NVRTC_ERROR_INVALID_INPUT, createWithHeaders(1, missing, one));
      assertEquals(NVRTC_ERROR_INVALID_INPUT, createWithHeaders(1, one, missing));
      assertEquals(
          NVRTC_ERROR_INVALID_OPTION,
          nvrtcCompileProgram(Kernels.program(EMPTY_KERNEL), 1, missing));
    }
  }

  @NvrtcTest
  void aListMustBeExactlyAsLongAsItsCount() {
    String[] one = {"-DONE"};
    String[] two = {"-DONE", "-DTWO"};
    assertRefused(() -> createWithHeaders(1, two, one), "headers");
    assertRefused(() -> createWithHeaders(2, two, one), "includeNames");
    assertEquals(new nvrtcProgram(), program);

    nvrtcProgram created = Kernels.program(EMPTY_KERNEL);
    for (int count : new int[] {-1, 1, 3}) {
      assertRefused(() -> nvrtcCompileProgram(created, count, two), "options");
    }
  }

  @NvrtcTest
  void nullArgumentsAreNamed() {
    assertThrowsSaying(
        NullPointerException.class,
        () -> nvrtcCreateProgram(null, null, null, 0, null, null),
        "Parameter 'prog' is null for nvrtcCreateProgram");
    assertThrowsSaying(
        NullPointerException.class,
        () -> nvrtcCreateProgram(program, null, null, 0, null, null),
        "Parameter 'src' is null for nvrtcCreateProgram");
  }

  @NvrtcTest
  void nameExpressionsComeBeforeCompilation() {
    nvrtcProgram compiled = Kernels.compile(Kernels.program(EMPTY_KERNEL));
    assertEquals(
        NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION,
        nvrtcAddNameExpression(compiled, "nothing"));
  }

  @ChildTest(on = Backend.NONE, nvrtc = 12)
  void nvrtc12StillCompilesForVolta() {
    assertContains(Kernels.ptx(EMPTY_KERNEL, "-arch=compute_70"), ".target sm_70");
  }

  private int createWithHeaders(int count, String[] headers, String[] names) {
    return nvrtcCreateProgram(program, EMPTY_KERNEL, null, count, headers, names);
  }
}
