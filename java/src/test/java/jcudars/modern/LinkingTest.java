package jcudars.modern;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.nvjitlink.JNvJitLink.nvJitLinkAddData;
import static jcuda.nvjitlink.JNvJitLink.nvJitLinkComplete;
import static jcuda.nvjitlink.JNvJitLink.nvJitLinkCreate;
import static jcuda.nvjitlink.JNvJitLink.nvJitLinkDestroy;
import static jcuda.nvjitlink.JNvJitLink.nvJitLinkGetErrorLog;
import static jcuda.nvjitlink.JNvJitLink.nvJitLinkGetLinkedCubin;
import static jcuda.nvjitlink.JNvJitLink.nvJitLinkGetLinkedCubinSize;
import static jcuda.nvjitlink.nvJitLinkInputType.NVJITLINK_INPUT_LTOIR;
import static jcuda.nvjitlink.nvJitLinkInputType.NVJITLINK_INPUT_PTX;
import static jcuda.nvrtc.JNvrtc.nvrtcGetLTOIR;
import static jcuda.nvrtc.JNvrtc.nvrtcGetLTOIRSize;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static jcudars.harness.Testbed.nvrtc;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUmodule;
import jcuda.nvjitlink.JNvJitLink;
import jcuda.nvjitlink.nvJitLinkHandle;
import jcuda.nvrtc.JNvrtc;
import jcuda.nvrtc.nvrtcProgram;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Device;
import jcudars.harness.Kernels;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LinkingTest {
  private static final String CALLER =
      "extern __device__ int twice(int); extern \"C\" __global__ void run(int *value) { *value ="
          + " twice(*value); }";
  private static final String CALLED = "__device__ int twice(int x) { return 2 * x; }";

  private static byte[] link(int capability, String... sources) {
    JNvJitLink.setExceptionsEnabled(true);
    nvJitLinkHandle linker = new nvJitLinkHandle();
    nvJitLinkCreate(linker, 2, new String[] {"-lto", "-arch=sm_" + capability});
    long[] size = {0};
    for (String source : sources) {
      nvrtcProgram program =
          Kernels.compile(
              Kernels.program(source), "-dlto", "-rdc=true", "-arch=compute_" + capability);
      ok(nvrtcGetLTOIRSize(program, size));
      byte[] object = new byte[(int) size[0]];
      ok(nvrtcGetLTOIR(program, object));
      nvJitLinkAddData(linker, NVJITLINK_INPUT_LTOIR, Pointer.to(object), object.length, "part");
    }
    nvJitLinkComplete(linker);
    nvJitLinkGetLinkedCubinSize(linker, size);
    byte[] cubin = new byte[(int) size[0]];
    assertRefused(() -> nvJitLinkGetLinkedCubin(linker, new byte[1]), "cubin");
    nvJitLinkGetLinkedCubin(linker, cubin);
    nvJitLinkDestroy(linker);
    return cubin;
  }

  @OnGpu
  void twoLtoObjectsAreLinkedAndRun() {
    Device.newContext();
    CUmodule module = new CUmodule();
    ok(cuModuleLoadData(module, link(Modern.capability(), CALLER, CALLED)));
    CUdeviceptr value = Device.upload(21);
    Modern.launch(Kernels.function(module, "run"), null, Pointer.to(Pointer.to(value)));
    assertEquals(42, Modern.read(value));
  }

  @ChildTest(
      on = Backend.NONE,
      classes = Classes.OWN,
      maths = 12,
      nvrtc = 12,
      allJdks = false,
      timeoutSeconds = 120)
  void linkingNeedsNoGpuAndAFailureHasItsLog() {
    assertEquals("\177ELF", new String(link(90, CALLER, CALLED), 0, 4, UTF_8));
    assertThrowsSaying(CudaException.class, () -> link(90, CALLER), "NVJITLINK_ERROR", "twice");
  }

  @ChildTest(
      on = Backend.NONE,
      classes = Classes.OWN,
      maths = 12,
      nvrtc = 12,
      allJdks = false,
      timeoutSeconds = 120)
  void filesAreLinkedToPtx() throws IOException {
    int[] major = {0};
    ok(JNvJitLink.nvJitLinkVersion(major, new int[1]));
    assertEquals(12, major[0]);

    nvJitLinkHandle linker = new nvJitLinkHandle();
    ok(nvJitLinkCreate(linker, 4, new String[] {"-lto", "-ptx", "-verbose", "-arch=sm_90"}));
    nvrtcProgram program =
        Kernels.compile(Kernels.program(CALLED + CALLER), "-dlto", "-rdc=true", "-arch=compute_90");
    long[] size = {0};
    ok(nvrtcGetLTOIRSize(program, size));
    byte[] object = new byte[(int) size[0]];
    ok(nvrtcGetLTOIR(program, object));
    ok(
        JNvJitLink.nvJitLinkAddFile(
            linker, NVJITLINK_INPUT_LTOIR, Files.write(Path.of("part.ltoir"), object).toString()));
    ok(nvJitLinkComplete(linker));

    String[] text = {null};
    ok(JNvJitLink.nvJitLinkGetLinkedPtx(linker, text));
    assertContains(text[0], ".entry run");
    ok(JNvJitLink.nvJitLinkGetLinkedPtxSize(linker, size));
    assertEquals(text[0].length(), size[0], 1);
    ok(JNvJitLink.nvJitLinkGetInfoLog(linker, text));
    ok(JNvJitLink.nvJitLinkGetInfoLogSize(linker, size));
    assertEquals(text[0].length(), size[0], 1);
    ok(JNvJitLink.nvJitLinkGetErrorLog(linker, text));
    ok(JNvJitLink.nvJitLinkGetErrorLogSize(linker, size));
    assertEquals(text[0].length(), size[0], 1);
    ok(nvJitLinkDestroy(linker));
  }

  @ChildTest(
      on = Backend.NONE,
      classes = Classes.OWN,
      nvrtc = 13,
      allJdks = false,
      timeoutSeconds = 120)
  void aHeaderIsPrecompiled() throws IOException {
    long[] size = {0};
    ok(JNvrtc.nvrtcSetPCHHeapSize(64 << 20));
    ok(JNvrtc.nvrtcGetPCHHeapSize(size));
    assertEquals(64 << 20, size[0]);
    Files.writeString(Path.of("twice.h"), CALLED);
    nvrtcProgram program =
        Kernels.compile(Kernels.program("#include \"twice.h\"\n" + CALLER), "-pch", "-I.");
    ok(JNvrtc.nvrtcGetPCHCreateStatus(program));
    ok(JNvrtc.nvrtcGetPCHHeapSizeRequired(program, size));
    assertTrue(size[0] > 0 && size[0] <= 64 << 20, size[0] + " bytes");
  }

  /** The library keeps the name's address, and reads it only when it links. */
  @ParameterizedTest
  @EnumSource(names = {"NONE", "GPU"})
  void theLogNamesItsInput(Backend backend) {
    Child child = Child.method(getClass(), "linkWithoutTheCalled").on(backend).classes(Classes.OWN);
    Child withLinker = backend == Backend.NONE ? child.maths(12) : child;
    assertContains(withLinker.run().assertPassed().output(), "caller.ptx");
  }

  /** CUDA 12's library prints its complaint, and 13's has it in the log. */
  void linkWithoutTheCalled() {
    byte[] ptx = Kernels.ptx(CALLER, "-rdc=true").getBytes(UTF_8);
    nvJitLinkHandle linker = new nvJitLinkHandle();
    ok(nvJitLinkCreate(linker, 1, new String[] {"-arch=sm_90"}));
    ok(nvJitLinkAddData(linker, NVJITLINK_INPUT_PTX, Pointer.to(ptx), ptx.length, "caller.ptx"));
    assertNotEquals(0, nvJitLinkComplete(linker));
    String[] log = {""};
    ok(nvJitLinkGetErrorLog(linker, log));
    System.out.println(log[0]);
    ok(nvJitLinkDestroy(linker));
  }
}
