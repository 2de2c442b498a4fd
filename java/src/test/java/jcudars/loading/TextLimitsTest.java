package jcudars.loading;

import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoad;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.nvrtc.JNvrtc.nvrtcAddNameExpression;
import static jcuda.nvrtc.JNvrtc.nvrtcCompileProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcCreateProgram;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.nvrtc.nvrtcProgram;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import jcudars.harness.Kernels;
import jcudars.harness.Platform;
import org.junit.jupiter.api.function.Executable;

/** Text that C cannot take whole: with a NUL in it, or too large for the memory that is left. */
class TextLimitsTest {
  private static final String SOURCE = "__global__ void f() {}";
  private static final Path PRLIMIT = Path.of("/usr/bin/prlimit");

  @ChildTest(on = Backend.DOUBLE, allJdks = false)
  void aNulIsRefusedWithItsIndexUnlessOnlyNulsFollow() {
    Device.newContext();
    nvrtcProgram program = Kernels.program(SOURCE + "\0\0");
    String cut = "\uFEFF// \uD83D\uDE80\0rest";
    String[] cuts = {cut};
    String[] names = {"a.h"};
    CUmodule module = Kernels.module(SOURCE + "\0");
    for (Executable call :
        List.<Executable>of(
            () -> nvrtcCreateProgram(new nvrtcProgram(), cut, null, 0, null, null),
            () -> nvrtcCreateProgram(new nvrtcProgram(), SOURCE, null, 1, cuts, names),
            () -> nvrtcCompileProgram(program, 1, cuts),
            () -> nvrtcAddNameExpression(program, cut),
            () -> cuModuleGetFunction(new CUfunction(), module, cut),
            () -> cuModuleLoad(new CUmodule(), cut))) {
      assertRefused(call, "has a NUL at index 6");
    }
    String ptx = Kernels.ptx(Kernels.compile(program));
    assertContains(ptx, ".entry");
    ok(cuModuleLoadData(module, ptx + "\0\0"));
    assertRefused(
        () -> cuModuleLoadData(module, ptx + "\0" + ptx), "has a NUL at index " + ptx.length());
  }

  /** Without malloc's spare arenas, the limit is all that there is. */
  @ChildTest(
      on = Backend.DOUBLE,
      allJdks = false,
      jvmOptions = "-Xmx256m",
      environment = "MALLOC_ARENA_MAX=1")
  void runningOutOfMemoryIsAnError() throws Exception {
    assumeTrue(Files.exists(PRLIMIT) && !Platform.isEmulated(), "This machine has no prlimit");
    Device.newContext();
    nvrtcProgram program = Kernels.program(SOURCE);
    // It takes 16 MiB in Java, 32 MiB as UTF-16, and then 32 MiB for each copy in UTF-8.
    String large = "\u00e9".repeat(16 << 20);
    String[] options = {large};
    for (int spareMiB : new int[] {56, 24}) {
      long pages = Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[0]);
      String limit = "--as=" + (pages * 4096 + ((long) spareMiB << 20)) + ":";
      String pid = "--pid=" + ProcessHandle.current().pid();
      assertEquals(0, new ProcessBuilder(PRLIMIT.toString(), pid, limit).start().waitFor());
      for (Executable call :
          List.<Executable>of(
              () -> nvrtcCreateProgram(new nvrtcProgram(), large, null, 0, null, null),
              () -> nvrtcCompileProgram(program, 1, options),
              () -> cuModuleLoad(new CUmodule(), large))) {
        assertThrowsSaying(OutOfMemoryError.class, call, "native memory");
      }
    }
    assertEquals("", Kernels.log(program));
  }
}
