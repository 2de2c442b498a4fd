package jcudars.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuLaunchKernelEx;
import static jcuda.driver.JCudaDriver.cuLibraryGetKernel;
import static jcuda.driver.JCudaDriver.cuLibraryLoadData;
import static jcuda.driver.JCudaDriver.cuLogsRegisterCallback;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcudars.driver.Gpu.architecture;
import static jcudars.driver.Gpu.cubin;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.kernelOf;
import static jcudars.driver.Gpu.newStream;
import static jcudars.driver.Gpu.onOwnThreads;
import static jcudars.driver.Gpu.scalar;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static jcudars.launch.CheckedLaunchTest.KEEP;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToIntFunction;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUkernel;
import jcuda.driver.CUlaunchConfig;
import jcuda.driver.CUlibrary;
import jcuda.driver.CUmodule;
import jcuda.rs.Gpu;
import jcuda.rs.Launch;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaKernel_t;
import jcuda.runtime.cudaLaunchConfig_t;
import jcuda.runtime.cudaStream_t;
import jcuda.runtime.dim3;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** Our checks make no failing call, which the driver's log and compute-sanitizer would show. */
class SilentChecksTest {
  @BeforeEach
  void makeContext() {
    Device.newContext();
  }

  @ChildTest(
      on = Backend.GPU,
      classes = Classes.OWN,
      runtimes = {12, 13})
  void theRuntimeAndALibrarysKernelsAreCheckedWithNoFailingCall() {
    List<String> failures = new CopyOnWriteArrayList<>();
    ok(cuLogsRegisterCallback((data, level, text) -> failures.add(text), null, null));
    CUlibrary library = new CUlibrary();
    ok(cuLibraryLoadData(library, cubin(KEEP), null));
    CUkernel kernel = filled(new CUkernel(), it -> ok(cuLibraryGetKernel(it, library, "keep")));
    CUdeviceptr out = Device.allocate(8);
    dim3 one = new dim3(1, 1, 1);
    CUlaunchConfig config = new CUlaunchConfig();
    config.gridDimX = config.gridDimY = config.gridDimZ = 1;
    config.blockDimX = config.blockDimY = config.blockDimZ = 1;
    List<ToIntFunction<Pointer>> ways =
        List.of(
            list -> JCuda.cudaLaunchKernel(new cudaKernel_t(kernel), one, one, list, 0, null),
            list -> cuLaunchKernelEx(config, new CUfunction(kernel), list, null));
    for (int way = 0; way < ways.size(); way++) {
      ToIntFunction<Pointer> launch = ways.get(way);
      ok(launch.applyAsInt(Pointer.to(Pointer.to(out), scalar(5 + way), scalar(9))));
      assertArrayEquals(new int[] {5 + way, 0}, Device.downloadInts(out, 2));
      assertRefused(() -> launch.applyAsInt(Pointer.to(Pointer.to(out))), "2 entries", "keep");
      assertRefused(
          () -> launch.applyAsInt(Pointer.to(Pointer.to(out), Pointer.to(new float[] {2}))),
          "float");
    }
    cudaStream_t stream = new cudaStream_t(newStream());
    for (cudaStream_t each : new cudaStream_t[] {null, stream, JCuda.cudaStreamPerThread}) {
      onOwnThreads(List.of(() -> ok(JCuda.cudaMemcpyAsync(out, scalar(1), 4, 1, each))));
    }
    assertEquals(List.of(), failures);
  }

  @ChildTest(
      on = Backend.GPU,
      classes = Classes.OWN,
      runtimes = 13,
      jvmOptions = "-Djcuda.cache.dir=cache")
  void kernelsWithAShapeOfTheirOwnAreCountedWithNoFailingCall() {
    assumeTrue(architecture() >= 90, "Clusters need Hopper");
    List<String> failures = new CopyOnWriteArrayList<>();
    ok(cuLogsRegisterCallback((data, level, text) -> failures.add(text), null, null));
    CUlibrary library = new CUlibrary();
    for (String shape : List.of(".reqntid 64, 1, 1", ".reqnctapercluster 3, 1, 1", ".maxntid 64")) {
      String ptx =
          ".version 8.0\n.target sm_90\n.address_size 64\n.entry run(.param .u32 a) %s {ret;}";
      CUmodule module =
          filled(new CUmodule(), it -> ok(cuModuleLoadData(it, ptx.formatted(shape))));
      Pointer list = Pointer.to(scalar(1), scalar(2));
      ok(cuLaunchKernel(kernelOf(module), 3, 1, 1, 64, 1, 1, 0, null, list, null));

      // These two are counted before any block is known.
      ok(cuLibraryLoadData(library, (ptx.formatted(shape) + '\0').getBytes(UTF_8), null));
      CUkernel kernel = filled(new CUkernel(), it -> ok(cuLibraryGetKernel(it, library, "run")));
      cudaLaunchConfig_t config = new cudaLaunchConfig_t();
      config.gridDim = new dim3(3, 1, 1);
      config.blockDim = new dim3(64, 1, 1);
      ok(JCuda.cudaLaunchKernelExC(config, new cudaKernel_t(kernel), list));
      try (Gpu gpu = Gpu.open()) {
        gpu.load(ptx.formatted(shape), "run").run(Launch.grid(3).block(64), 1);
      }
    }
    ok(cuCtxSynchronize());
    assertEquals(List.of(), failures);
  }
}
