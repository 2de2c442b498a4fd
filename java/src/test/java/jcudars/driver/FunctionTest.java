package jcudars.driver;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static jcuda.driver.CUfunc_cache.CU_FUNC_CACHE_PREFER_SHARED;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_VALUE;
import static jcuda.driver.CUsharedconfig.CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE;
import static jcuda.driver.JCudaDriver.CU_STREAM_PER_THREAD;
import static jcuda.driver.JCudaDriver.cuFuncGetAttribute;
import static jcuda.driver.JCudaDriver.cuFuncSetAttribute;
import static jcuda.driver.JCudaDriver.cuFuncSetBlockShape;
import static jcuda.driver.JCudaDriver.cuFuncSetCacheConfig;
import static jcuda.driver.JCudaDriver.cuFuncSetSharedMemConfig;
import static jcuda.driver.JCudaDriver.cuFuncSetSharedSize;
import static jcuda.driver.JCudaDriver.cuLaunch;
import static jcuda.driver.JCudaDriver.cuLaunchCooperativeKernel;
import static jcuda.driver.JCudaDriver.cuLaunchCooperativeKernelMultiDevice;
import static jcuda.driver.JCudaDriver.cuLaunchGrid;
import static jcuda.driver.JCudaDriver.cuLaunchGridAsync;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemsetD32;
import static jcuda.driver.JCudaDriver.cuOccupancyAvailableDynamicSMemPerBlock;
import static jcuda.driver.JCudaDriver.cuOccupancyMaxActiveBlocksPerMultiprocessor;
import static jcuda.driver.JCudaDriver.cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags;
import static jcuda.driver.JCudaDriver.cuOccupancyMaxPotentialBlockSize;
import static jcuda.driver.JCudaDriver.cuOccupancyMaxPotentialBlockSizeWithFlags;
import static jcuda.driver.JCudaDriver.cuParamSetSize;
import static jcuda.driver.JCudaDriver.cuParamSetf;
import static jcuda.driver.JCudaDriver.cuParamSeti;
import static jcuda.driver.JCudaDriver.cuParamSetv;
import static jcudars.driver.Gpu.ADD;
import static jcudars.driver.Gpu.intOf;
import static jcudars.driver.Gpu.kernelOf;
import static jcudars.driver.Gpu.launch;
import static jcudars.driver.Gpu.longOf;
import static jcudars.driver.Gpu.newStream;
import static jcudars.driver.Gpu.open;
import static jcudars.driver.Gpu.repeated;
import static jcudars.driver.Gpu.statusOf;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Device.allocate;
import static jcudars.harness.Device.attribute;
import static jcudars.harness.Device.downloadInts;
import static jcudars.harness.Device.upload;
import static jcudars.harness.Statuses.assertResult;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.atomic.AtomicInteger;
import jcuda.Pointer;
import jcuda.driver.CUDA_LAUNCH_PARAMS;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUoccupancyB2DSize;
import jcudars.harness.ChildTest;

@SuppressWarnings("deprecation")
class FunctionTest {
  /** No block can finish before all have started, which only a cooperative launch promises. */
  private static final String COUNT_BLOCKS =
      """
      extern "C" __global__ void run(int *arrived, int *seen) {
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x) {}
        seen[blockIdx.x] = atomicAdd(arrived, 0);
      }
      """;

  @ChildTest(on = GPU)
  void everyLaunchDimensionArrivesWithLargeSharedMemory() {
    open();
    CUfunction kernel =
        kernelOf(
            """
            extern "C" __global__ void run(int *out) {
              unsigned shared;
              asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(shared));
              dim3 grid = gridDim, block = blockDim;
              unsigned all[] = {grid.x, grid.y, grid.z, block.x, block.y, block.z, shared};
              for (int i = 0; i < 7; i++) out[i] = all[i];
            }
            """);
    int shared = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    int limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    cuFuncSetAttribute(kernel, limit, shared);
    assertEquals(shared, intOf(value -> cuFuncGetAttribute(value, limit, kernel)));
    cuFuncSetCacheConfig(kernel, CU_FUNC_CACHE_PREFER_SHARED);
    cuFuncSetSharedMemConfig(kernel, CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE);

    CUdeviceptr out = allocate(28);
    cuLaunchKernel(
        kernel, 2, 3, 4, 5, 6, 7, shared, CU_STREAM_PER_THREAD, Pointer.to(Pointer.to(out)), null);
    assertArrayEquals(new int[] {2, 3, 4, 5, 6, 7, shared}, downloadInts(out, 7));
    assertResult(CUDA_ERROR_INVALID_VALUE, statusOf(() -> launch(kernel, 4096, Pointer.to(out))));
  }

  @ChildTest(on = GPU)
  void occupancyFollowsTheSharedMemoryCallback() {
    open();
    CUfunction add = kernelOf(ADD);
    int blocks = intOf(count -> cuOccupancyMaxActiveBlocksPerMultiprocessor(count, add, 256, 0));
    assertEquals(attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR) / 256, blocks);
    long most = longOf(bytes -> cuOccupancyAvailableDynamicSMemPerBlock(bytes, add, blocks, 256));
    assertTrue(most > 0);
    assertTrue(
        intOf(
                count ->
                    cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
                        count, add, 256, most * 3 / 2, 0))
            < blocks);

    int[] grid = new int[1];
    CUoccupancyB2DSize onlySmallBlocksFit = threads -> threads > 128 ? 1 << 20 : 0;
    assertEquals(
        128,
        intOf(size -> cuOccupancyMaxPotentialBlockSize(grid, size, add, onlySmallBlocksFit, 0, 0)));
    assertEquals(2 * blocks * attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT), grid[0]);
    assertEquals(
        256,
        intOf(size -> cuOccupancyMaxPotentialBlockSizeWithFlags(grid, size, add, null, 0, 256, 0)));

    AtomicInteger calls = new AtomicInteger();
    CUoccupancyB2DSize throwing =
        threads -> {
          throw new ArithmeticException("call " + calls.incrementAndGet());
        };
    assertThrows(
        ArithmeticException.class,
        () -> cuOccupancyMaxPotentialBlockSize(grid, new int[1], add, throwing, 0, 0));
    assertEquals(1, calls.get());
  }

  @ChildTest(on = GPU)
  void blocksOfACooperativeLaunchMeet() {
    open();
    CUfunction kernel = kernelOf(COUNT_BLOCKS);
    CUdeviceptr arrived = upload(0);
    CUdeviceptr seen = allocate(32);
    Pointer parameters = Pointer.to(Pointer.to(arrived), Pointer.to(seen));
    cuLaunchCooperativeKernel(kernel, 8, 1, 1, 1, 1, 1, 0, null, parameters);
    assertArrayEquals(repeated(8, 8), downloadInts(seen, 8));

    cuMemsetD32(arrived, 0, 1);
    CUDA_LAUNCH_PARAMS launch = new CUDA_LAUNCH_PARAMS();
    launch.function = kernel;
    launch.gridDimX = 6;
    launch.gridDimY = launch.gridDimZ = launch.blockDimX = launch.blockDimY = launch.blockDimZ = 1;
    launch.hStream = newStream();
    launch.kernelParams = parameters;
    cuLaunchCooperativeKernelMultiDevice(new CUDA_LAUNCH_PARAMS[] {launch}, 1, 0);
    assertArrayEquals(repeated(6, 6), downloadInts(seen, 6));
  }

  @ChildTest(on = GPU)
  void deprecatedLaunchCallsStillWork() {
    open();
    CUfunction kernel =
        kernelOf(
            """
            extern "C" __global__ void run(int *sum, int count, float factor) {
              atomicAdd(sum, (int) (count * factor));
            }
            """);
    CUdeviceptr sum = upload(0);
    cuFuncSetBlockShape(kernel, 2, 3, 1);
    cuFuncSetSharedSize(kernel, 64);
    cuParamSetv(kernel, 0, Pointer.to(sum), 8);
    cuParamSeti(kernel, 8, 4);
    cuParamSetf(kernel, 12, 2.5f);
    cuParamSetSize(kernel, 16);
    cuLaunch(kernel);
    assertEquals(60, downloadInts(sum, 1)[0]);
    cuLaunchGrid(kernel, 2, 5);
    assertEquals(660, downloadInts(sum, 1)[0]);
    cuLaunchGridAsync(kernel, 20, 5, newStream());
    assertEquals(6660, downloadInts(sum, 1)[0]);
  }
}
