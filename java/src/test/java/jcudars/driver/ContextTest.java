package jcudars.driver;

import static jcuda.driver.CUctx_flags.CU_CTX_SCHED_BLOCKING_SYNC;
import static jcuda.driver.CUctx_flags.CU_CTX_SCHED_MASK;
import static jcuda.driver.CUctx_flags.CU_CTX_SCHED_YIELD;
import static jcuda.driver.CUfunc_cache.CU_FUNC_CACHE_PREFER_L1;
import static jcuda.driver.CUlimit.CU_LIMIT_MALLOC_HEAP_SIZE;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_CONTEXT;
import static jcuda.driver.CUsharedconfig.CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE;
import static jcuda.driver.JCudaDriver.cuCtxAttach;
import static jcuda.driver.JCudaDriver.cuCtxCreate;
import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuCtxDetach;
import static jcuda.driver.JCudaDriver.cuCtxGetApiVersion;
import static jcuda.driver.JCudaDriver.cuCtxGetId;
import static jcuda.driver.JCudaDriver.cuCtxGetLimit;
import static jcuda.driver.JCudaDriver.cuCtxGetStreamPriorityRange;
import static jcuda.driver.JCudaDriver.cuCtxPushCurrent;
import static jcuda.driver.JCudaDriver.cuCtxSetCacheConfig;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuCtxSetLimit;
import static jcuda.driver.JCudaDriver.cuCtxSetSharedMemConfig;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxGetState;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRelease;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxReset;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxSetFlags;
import static jcudars.driver.Gpu.ADD;
import static jcudars.driver.Gpu.DEVICE;
import static jcudars.driver.Gpu.assertAdds;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.intOf;
import static jcudars.driver.Gpu.longOf;
import static jcudars.driver.Gpu.open;
import static jcudars.driver.Gpu.ramp;
import static jcudars.driver.Gpu.statusOf;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Device.downloadInts;
import static jcudars.harness.Device.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.JCudaDriver;
import jcudars.harness.ChildTest;
import jcudars.harness.Kernels;

@SuppressWarnings("deprecation")
class ContextTest {
  private static CUcontext current() {
    return filled(new CUcontext(), JCudaDriver::cuCtxGetCurrent);
  }

  @ChildTest(on = GPU)
  void contextsFormAStack() {
    CUcontext primary = open();
    CUcontext own = filled(new CUcontext(), c -> cuCtxCreate(c, CU_CTX_SCHED_YIELD, DEVICE));
    assertEquals(own, current());
    assertEquals(CU_CTX_SCHED_YIELD, intOf(JCudaDriver::cuCtxGetFlags) & CU_CTX_SCHED_MASK);
    assertEquals(DEVICE, filled(new CUdevice(), JCudaDriver::cuCtxGetDevice));
    long id = longOf(value -> cuCtxGetId(own, value));
    assertEquals(id, longOf(value -> cuCtxGetId(null, value)));
    assertNotEquals(id, longOf(value -> cuCtxGetId(primary, value)));
    assertEquals(3020, intOf(version -> cuCtxGetApiVersion(null, version)));

    assertEquals(own, filled(new CUcontext(), c -> cuCtxAttach(c, 0)));
    cuCtxDetach(own);
    assertEquals(own, filled(new CUcontext(), JCudaDriver::cuCtxPopCurrent));
    assertEquals(primary, current());
    cuCtxPushCurrent(own);
    assertAdds(Kernels.module(ADD));
    cuCtxDestroy(own);
    assertEquals(primary, current());

    cuCtxSetCurrent(null);
    assertEquals(new CUcontext(), current());
    assertEquals(CUDA_ERROR_INVALID_CONTEXT, statusOf(JCudaDriver::cuCtxResetPersistingL2Cache));
  }

  @ChildTest(on = GPU)
  void primaryContextLivesUntilReleasedOrReset() {
    open();
    int[] flags = new int[1];
    cuDevicePrimaryCtxSetFlags(DEVICE, CU_CTX_SCHED_BLOCKING_SYNC);
    assertEquals(1, intOf(active -> cuDevicePrimaryCtxGetState(DEVICE, flags, active)));
    assertEquals(CU_CTX_SCHED_BLOCKING_SYNC, flags[0] & CU_CTX_SCHED_MASK);
    cuDevicePrimaryCtxRelease(DEVICE);
    assertEquals(0, intOf(active -> cuDevicePrimaryCtxGetState(DEVICE, flags, active)));

    open();
    assertArrayEquals(ramp(4), downloadInts(upload(ramp(4)), 4));
    cuDevicePrimaryCtxReset(DEVICE);
    assertEquals(0, intOf(active -> cuDevicePrimaryCtxGetState(DEVICE, flags, active)));
  }

  @ChildTest(on = GPU)
  void settingsReadBack() {
    open();
    cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, 32 << 20);
    assertEquals(32 << 20, longOf(value -> cuCtxGetLimit(value, CU_LIMIT_MALLOC_HEAP_SIZE)));
    cuCtxSetCacheConfig(CU_FUNC_CACHE_PREFER_L1);
    assertEquals(CU_FUNC_CACHE_PREFER_L1, intOf(JCudaDriver::cuCtxGetCacheConfig));
    cuCtxSetSharedMemConfig(CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE);
    assertEquals(
        CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE, intOf(JCudaDriver::cuCtxGetSharedMemConfig));
    assertEquals(0, intOf(least -> cuCtxGetStreamPriorityRange(least, null)));
    assertTrue(intOf(greatest -> cuCtxGetStreamPriorityRange(null, greatest)) > -100);
  }
}
