package jcudars.platform;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerCompile;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerCreate;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerDestroy;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerGetCompiledProgram;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerGetCompiledProgramSize;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerGetVersion;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JCudaDriver;
import jcuda.nvptxcompiler.nvPTXCompilerHandle;
import jcuda.runtime.JCuda;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Platform;
import jcudars.harness.Testbed;

/** What a linker, an operating system or a processor could break in one platform's build alone. */
class PlatformBuildTest {
  private static final String PTX =
      ".version 8.0\n.target sm_90\n.address_size 64\n.visible .entry nothing() { ret; }\n";

  @ChildTest(on = Backend.NONE)
  void findsThePackagedRuntimeBesideTheNatives() throws IOException {
    // With no driver the status differs between platforms, but any call opens the library.
    JCuda.cudaRuntimeGetVersion(new int[1]);

    Path opened = Path.of(System.getProperty("jcuda.rs.runtime.library"));
    assertTrue(Files.isSameFile(Testbed.packagedRuntime(), opened), opened.toString());
  }

  @ChildTest(on = Backend.NONE)
  void namesThisPlatformsDriverFileWhenItIsMissing() {
    assertThrowsSaying(
        UnsatisfiedLinkError.class, () -> JCudaDriver.cuInit(0), Platform.driverFile());
  }

  @ChildTest
  void copiesALargeArrayBothWays() {
    CUdevice device = new CUdevice();
    CUdeviceptr memory = new CUdeviceptr();
    byte[] sent = new byte[(16 << 20) + 3];
    byte[] received = new byte[sent.length];
    new Random(1).nextBytes(sent);
    ok(JCudaDriver.cuInit(0));
    ok(JCudaDriver.cuDeviceGet(device, 0));
    ok(JCudaDriver.cuCtxCreate(new CUcontext(), 0, device));
    ok(JCudaDriver.cuMemAlloc(memory, sent.length));

    ok(JCudaDriver.cuMemcpyHtoD(memory, Pointer.to(sent), sent.length));
    ok(JCudaDriver.cuMemcpyDtoH(Pointer.to(received), memory, sent.length));

    assertArrayEquals(sent, received);
  }

  /** Its version can be asked even when the linker has dropped the archive's constructors. */
  @ChildTest(on = Backend.NONE)
  void linksAPtxCompilerThatCompiles() {
    assumeFalse(Platform.isWindows(), "Windows builds have no PTX compiler");
    byte[] ptx = PTX.getBytes(US_ASCII);
    nvPTXCompilerHandle compiler = new nvPTXCompilerHandle();
    long[] size = {0};

    ok(nvPTXCompilerCreate(compiler, ptx.length, ptx));
    ok(nvPTXCompilerCompile(compiler, 1, new String[] {"--gpu-name=sm_90"}));
    ok(nvPTXCompilerGetCompiledProgramSize(compiler, size));
    byte[] cubin = new byte[(int) size[0]];
    ok(nvPTXCompilerGetCompiledProgram(compiler, cubin));
    ok(nvPTXCompilerDestroy(compiler));

    assertEquals("\177ELF", new String(Arrays.copyOf(cubin, 4), US_ASCII));
  }

  @ChildTest(on = Backend.NONE)
  void saysWhyWindowsHasNoPtxCompiler() {
    assumeTrue(Platform.isWindows(), "Linux builds have the PTX compiler");
    assertThrowsSaying(
        UnsatisfiedLinkError.class,
        () -> nvPTXCompilerGetVersion(new int[1], new int[1]),
        "no PTX compiler",
        "MSVC");
  }
}
