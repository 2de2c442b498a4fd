package jcudars.launch;

import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuGraphAddKernelNode;
import static jcuda.driver.JCudaDriver.cuGraphCreate;
import static jcuda.driver.JCudaDriver.cuGraphKernelNodeSetParams;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleUnload;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.onOwnThreads;
import static jcudars.driver.Gpu.ramp;
import static jcudars.driver.Gpu.scalar;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static jcudars.launch.Echo.bytesOf;
import static jcudars.launch.JavaWalk.withBothWalks;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.IntSupplier;
import jcuda.Pointer;
import jcuda.driver.CUDA_KERNEL_NODE_PARAMS;
import jcuda.driver.CUcontext;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphNode;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.runtime.JCuda;
import jcudars.doubles.TestDriver;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Device;
import jcudars.harness.Kernels;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Every launch is compared with its kernel, by default. */
class CheckedLaunchTest {
  static final String KEEP = "extern \"C\" __global__ void keep(long *out, long v) { *out = v; }";

  private CUcontext context;

  @BeforeEach
  void makeContext() {
    context = Device.newContext();
  }

  private static Pointer floats(float... values) {
    return Pointer.to(values);
  }

  private static Pointer longs(long... values) {
    return Pointer.to(values);
  }

  @ChildTest(classes = {Classes.PUBLISHED, Classes.OWN})
  void theMessageNamesTheKernelTheParameterAndBothSizes() {
    Echo wide = new Echo(8);
    Echo narrow = new Echo(4);
    withBothWalks(
        () -> {
          assertRefused(
              wide::run, "cuLaunchKernel", "needs 2 entries for kernel echo_8, but has 1");
          assertRefused(
              () -> wide.run(floats(2)),
              "needs 8 bytes in entry 1 for kernel echo_8, but has a float of 4 bytes");
          assertRefused(() -> narrow.run(Pointer.to(new double[] {2})), "4 bytes", "a double of 8");
          assertRefused(
              () -> narrow.run(Pointer.to(new double[] {2, 3})), "4 bytes", "a double of 8");
          assertRefused(() -> wide.run(scalar(-1)), "8 bytes", "the integer -1 in 4 bytes");
          assertRefused(() -> narrow.run(longs(1L << 32)), "4 bytes", "4294967296 in 8 bytes");
          assertRefused(() -> narrow.run(Pointer.to(new int[0])), "4 bytes", "has 0 bytes");
        });
  }

  @ChildTest(classes = {Classes.PUBLISHED, Classes.OWN})
  void aStructMayLackItsPaddingButNoMember() {
    Echo echo = new Echo(16);
    assertArrayEquals(bytesOf(1, 2, 3, 0), echo.run(Pointer.to(ramp(1, 3))));
    assertRefused(() -> echo.run(Pointer.to(ramp(1, 2))), "needs 16 bytes", "has 8 bytes");
    assertRefused(() -> new Echo(12).run(Pointer.to(ramp(1, 2))), "needs 12 bytes", "has 8 bytes");
  }

  @ChildTest(classes = {Classes.PUBLISHED, Classes.OWN})
  void kernelNodesAreChecked() {
    Echo echo = new Echo(8);
    CUDA_KERNEL_NODE_PARAMS params = new CUDA_KERNEL_NODE_PARAMS();
    params.func = echo.function;
    params.gridDimX = params.gridDimY = params.gridDimZ = 1;
    params.blockDimX = params.blockDimY = params.blockDimZ = 1;
    CUgraph graph = filled(new CUgraph(), empty -> ok(cuGraphCreate(empty, 0)));
    CUgraphNode node = new CUgraphNode();
    params.kernelParams = echo.list();
    assertRefused(() -> cuGraphAddKernelNode(node, graph, null, 0, params), "needs 2 entries");
    params.kernelParams = echo.list(scalar(3));
    ok(cuGraphAddKernelNode(node, graph, null, 0, params));
    params.kernelParams = echo.list(floats(2));
    assertRefused(
        () -> cuGraphKernelNodeSetParams(node, params), "nodeParams.kernelParams", "float");
  }

  @ChildTest(
      on = Backend.DOUBLE,
      classes = {Classes.PUBLISHED, Classes.OWN},
      allJdks = false)
  @EnabledOnOs(OS.LINUX)
  void eachSizeIsAskedOnceAndNeverPastTheLast() {
    Echo echo = new Echo(4, 8);
    long before = TestDriver.calls("cuFuncGetParamInfo");
    for (int i = 0; i < 3; i++) {
      assertArrayEquals(bytesOf(1, 2L), echo.run(scalar(1), scalar(2), scalar(3), scalar(4)));
    }
    assertEquals(3, TestDriver.calls("cuFuncGetParamInfo") - before);
  }

  @ChildTest(
      on = Backend.DOUBLE,
      classes = {Classes.PUBLISHED, Classes.OWN},
      allJdks = false)
  void whereTheCountCannotBeLearntBeforehandTheDriverFindsTheGap() {
    Echo echo = new Echo(4, 4);
    TestDriver.failAlways("cuGraphCreate", CUresult.CUDA_ERROR_NOT_SUPPORTED);
    assertRefused(() -> echo.run(scalar(1)), "needs 3 entries", "has 2");
    assertArrayEquals(bytesOf(1, 2), echo.run(scalar(1), scalar(2), scalar(3)));
  }

  @ChildTest(
      on = Backend.DOUBLE,
      classes = {Classes.PUBLISHED, Classes.OWN},
      allJdks = false,
      environment = "JCUDA_DOUBLE_DRIVER_VERSION=12030")
  void aDriverThatTellsNoSizesStillHasTheCountChecked() {
    Echo echo = new Echo(4, 8);
    assertRefused(() -> echo.run(scalar(1)), "needs 3 entries");
    assertArrayEquals(bytesOf(1, 2L), echo.run(scalar(1), scalar(2)));
  }

  @ChildTest(
      on = Backend.DOUBLE,
      classes = {Classes.PUBLISHED, Classes.OWN},
      allJdks = false)
  void aKernelIsForgottenWithAModuleOrAContextOfEitherApi() {
    Echo echo = new Echo(4);
    List<Runnable> ends =
        List.of(
            () -> ok(cuModuleUnload(Kernels.module(KEEP))),
            () -> ok(cuCtxDestroy(Device.newContext())),
            () -> onOwnThreads(List.of(() -> ok(JCuda.cudaDeviceReset()))));
    for (Runnable end : ends) {
      echo.run(scalar(1));
      end.run();
      ok(cuCtxSetCurrent(context));
      long before = TestDriver.calls("cuFuncGetParamInfo");
      echo.run(scalar(1));
      assertEquals(2, TestDriver.calls("cuFuncGetParamInfo") - before);
    }
  }

  /** The driver soon gives a new kernel the handle of an unloaded one. */
  @ChildTest(
      on = Backend.GPU,
      classes = {Classes.PUBLISHED, Classes.OWN})
  void aReusedHandleHasItsNewKernelsParameters() {
    String[] codes = {Kernels.ptx(KEEP.replace("long v", "float v")), Kernels.ptx(KEEP)};
    Pointer list = Pointer.to(Pointer.to(Device.allocate(8)), floats(2));
    for (int i = 0; i < 12; i++) {
      CUmodule module = new CUmodule();
      ok(cuModuleLoadData(module, codes[i % 2]));
      CUfunction keep = Kernels.function(module, "keep");
      IntSupplier launch = () -> cuLaunchKernel(keep, 1, 1, 1, 1, 1, 1, 0, null, list, null);
      if (i % 2 == 0) {
        ok(launch.getAsInt());
      } else {
        assertRefused(launch::getAsInt, "a float");
      }
      ok(cuModuleUnload(module));
    }
  }
}
