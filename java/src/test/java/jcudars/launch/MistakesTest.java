package jcudars.launch;

import static jcuda.driver.JCudaDriver.CU_LAUNCH_PARAM_BUFFER_POINTER;
import static jcuda.driver.JCudaDriver.CU_LAUNCH_PARAM_BUFFER_SIZE;
import static jcuda.driver.JCudaDriver.cuGraphAddKernelNode;
import static jcuda.driver.JCudaDriver.cuGraphCreate;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAllocAsync;
import static jcudars.driver.Gpu.addressOf;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.pinned;
import static jcudars.driver.Gpu.scalar;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static jcudars.launch.Echo.bytesOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jcuda.Pointer;
import jcuda.driver.CUDA_KERNEL_NODE_PARAMS;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphNode;
import jcudars.doubles.TestDriver;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** The driver reads each parameter on the host, and would crash where a Pointer.to is missing. */
class MistakesTest {
  private static final String WRAP = "wrap it in Pointer.to";

  private Echo echo;

  @BeforeEach
  void makeKernel() {
    Device.newContext();
    echo = new Echo(4, 8);
  }

  @ChildTest(classes = {Classes.PUBLISHED, Classes.OWN})
  void aMissingPointerToIsRefused() {
    CUdeviceptr pooled = filled(new CUdeviceptr(), p -> ok(cuMemAllocAsync(p, 64, null)));
    Pointer likeATexture = new Pointer().withByteOffset(1);
    for (Pointer bare : new Pointer[] {echo.out, pooled.withByteOffset(8), likeATexture}) {
      assertRefused(() -> echo.run(scalar(1), bare), "'kernelParams'", "entry 2", WRAP);
      assertRefused(() -> echo.launch(bare, null), "'kernelParams'", WRAP);
    }
    assertRefused(() -> echo.launch(Pointer.to(new long[] {100, 100, 100}), null), "entry 0", WRAP);
    Pointer size = Pointer.to(new long[] {24});
    Pointer extra =
        Pointer.to(CU_LAUNCH_PARAM_BUFFER_POINTER, echo.out, CU_LAUNCH_PARAM_BUFFER_SIZE, size);
    assertRefused(() -> echo.launch(null, extra), "'extra'", "entry 1");

    CUDA_KERNEL_NODE_PARAMS node = new CUDA_KERNEL_NODE_PARAMS();
    node.func = echo.function;
    node.kernelParams = echo.list(scalar(1), echo.out);
    CUgraph graph = filled(new CUgraph(), empty -> ok(cuGraphCreate(empty, 0)));
    assertRefused(() -> cuGraphAddKernelNode(new CUgraphNode(), graph, null, 0, node), WRAP);
  }

  @ChildTest(classes = {Classes.PUBLISHED, Classes.OWN})
  void anEntryMayBeTheAddressOfHostMemoryAndAnUnreadOneMayBeAnything() {
    Pointer host = new Pointer().withByteOffset(addressOf(pinned(7, 0)));
    assertArrayEquals(bytesOf(7, 7L), echo.run(host, host));
    assertArrayEquals(bytesOf(1, 7L), echo.run(scalar(1), host, echo.out));
  }

  @ChildTest(on = Backend.DOUBLE, allJdks = false)
  void aRightLaunchAsksTheDriverNothing() {
    TestDriver.calls("cuPointerGetAttributes");
    Pointer list = echo.list(scalar(1), Pointer.to(echo.out));
    ok(cuLaunchKernel(echo.function, 1, 1, 1, 1, 1, 1, 0, null, list, null));
    assertEquals(0, TestDriver.calls("cuPointerGetAttributes"));
  }
}
