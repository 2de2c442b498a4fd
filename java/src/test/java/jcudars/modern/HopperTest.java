package jcudars.modern;

import static jcuda.driver.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
import static jcuda.driver.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_IGNORE;
import static jcuda.driver.CUtensorMapDataType.CU_TENSOR_MAP_DATA_TYPE_INT32;
import static jcuda.driver.JCudaDriver.cuLaunchKernelEx;
import static jcuda.driver.JCudaDriver.cuOccupancyMaxActiveClusters;
import static jcuda.driver.JCudaDriver.cuOccupancyMaxPotentialClusterSize;
import static jcuda.driver.JCudaDriver.cuTensorMapEncodeTiled;
import static jcuda.driver.JCudaDriver.cuTensorMapReplaceAddress;
import static jcudars.harness.Statuses.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUlaunchAttribute;
import jcuda.driver.CUlaunchConfig;
import jcuda.driver.CUtensorMap;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** What came with compute capability 9.0. */
class HopperTest extends Modern {
  @BeforeEach
  void requireHopper() {
    assumeTrue(capability() >= 90, "This needs compute capability 9.0");
  }

  @OnGpu
  void aClusterSharesItsSharedMemory() {
    CUfunction rotate =
        function(
            """
            #include <cooperative_groups.h>
            extern "C" __global__ void rotate(int *out) {
              __shared__ int mine;
              auto cluster = cooperative_groups::this_cluster();
              mine = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
              cluster.sync();
              int next = (cluster.block_rank() + 1) % cluster.num_blocks();
              out[mine] = *cluster.map_shared_rank(&mine, next);
              cluster.sync();
            }
            """,
            "rotate");
    CUlaunchConfig config = new CUlaunchConfig();
    config.gridDimX = 4;
    config.gridDimZ = 2;
    config.gridDimY = config.blockDimX = config.blockDimY = config.blockDimZ = 1;
    config.hStream = stream;
    config.attrs = new CUlaunchAttribute[] {new CUlaunchAttribute(), new CUlaunchAttribute()};
    config.attrs[0].id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    config.attrs[0].value.clusterDim.x = config.attrs[0].value.clusterDim.z = 2;
    config.attrs[0].value.clusterDim.y = 1;
    // The second attribute is one that the short way does not know.
    config.attrs[1].id = CU_LAUNCH_ATTRIBUTE_IGNORE;
    for (config.numAttrs = 1; config.numAttrs <= 2; config.numAttrs++) {
      CUdeviceptr out = Device.upload(new int[8]);
      cuLaunchKernelEx(config, rotate, Pointer.to(Pointer.to(out)), null);
      assertArrayEquals(new int[] {1, 4, 3, 6, 5, 0, 7, 2}, Device.downloadInts(out, 8));
    }
    config.numAttrs = 1;
    int[] answer = {0};
    cuOccupancyMaxActiveClusters(answer, rotate, config);
    assertTrue(answer[0] > 0);
    cuOccupancyMaxPotentialClusterSize(answer, rotate, config);
    assertTrue(answer[0] >= 4);
    config.attrs[0].id = 99;
    assertRefused(
        () -> cuLaunchKernelEx(config, rotate, Pointer.to(Pointer.to(new CUdeviceptr())), null),
        "99");
  }

  @OnGpu
  void aTileIsLoadedThroughATensorMap() {
    CUfunction load =
        function(
            """
            struct alignas(64) Map { unsigned long long words[16]; };
            extern "C" __global__ void load(const __grid_constant__ Map map, int x, int y, int *out) {
              alignas(128) __shared__ int tile[8];
              __shared__ unsigned long long arrived;
              unsigned to = __cvta_generic_to_shared(tile), bar = __cvta_generic_to_shared(&arrived);
              asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" :: "r"(bar) : "memory");
              asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 32;" :: "r"(bar) : "memory");
              asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                  " [%0], [%1, {%2, %3}], [%4];" :: "r"(to), "l"(&map), "r"(x), "r"(y), "r"(bar) : "memory");
              for (unsigned done = 0; !done;) {
                asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0;"
                    " selp.u32 %0, 1, 0, p; }" : "=r"(done) : "r"(bar) : "memory");
              }
              for (int i = 0; i < 8; i++) out[i] = tile[i];
            }
            """,
            "load");
    CUtensorMap map = new CUtensorMap();
    long[] sizes = {16, 8};
    int[] box = {4, 2};
    int[] steps = {1, 1};
    int type = CU_TENSOR_MAP_DATA_TYPE_INT32;
    cuTensorMapEncodeTiled(
        map, type, 2, Device.upload(new int[128]), sizes, new long[] {64}, box, steps, 0, 0, 0, 0);
    cuTensorMapReplaceAddress(map, Device.upload(IntStream.range(0, 128).toArray()));
    CUdeviceptr out = Device.upload(new int[8]);
    Pointer x = Pointer.to(new int[] {4});
    Pointer y = Pointer.to(new int[] {3});
    launch(load, stream, Pointer.to(Pointer.to(map.opaque), x, y, Pointer.to(out)));
    assertArrayEquals(new int[] {52, 53, 54, 55, 68, 69, 70, 71}, Device.downloadInts(out, 8));
    assertRefused(
        () -> cuTensorMapEncodeTiled(map, type, 2, out, sizes, new long[0], box, steps, 0, 0, 0, 0),
        "globalStrides");
  }
}
