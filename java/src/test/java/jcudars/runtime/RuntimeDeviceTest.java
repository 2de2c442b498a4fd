package jcudars.runtime;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_CLOCK_RATE;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED;
import static jcuda.driver.JCudaDriver.cuDeviceGetUuid;
import static jcuda.runtime.JCuda.cudaChooseDevice;
import static jcuda.runtime.JCuda.cudaDeviceGetAttribute;
import static jcuda.runtime.JCuda.cudaDeviceGetByPCIBusId;
import static jcuda.runtime.JCuda.cudaDeviceGetLimit;
import static jcuda.runtime.JCuda.cudaDeviceGetPCIBusId;
import static jcuda.runtime.JCuda.cudaDeviceScheduleMask;
import static jcuda.runtime.JCuda.cudaDeviceScheduleSpin;
import static jcuda.runtime.JCuda.cudaDeviceScheduleYield;
import static jcuda.runtime.JCuda.cudaDeviceSetCacheConfig;
import static jcuda.runtime.JCuda.cudaDeviceSetLimit;
import static jcuda.runtime.JCuda.cudaDeviceSetSharedMemConfig;
import static jcuda.runtime.JCuda.cudaGetDeviceProperties;
import static jcuda.runtime.JCuda.cudaGetLastError;
import static jcuda.runtime.JCuda.cudaInitDevice;
import static jcuda.runtime.JCuda.cudaInitDeviceFlagsAreValid;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaProfilerStart;
import static jcuda.runtime.JCuda.cudaProfilerStop;
import static jcuda.runtime.JCuda.cudaSetDevice;
import static jcuda.runtime.JCuda.cudaSetDeviceFlags;
import static jcuda.runtime.JCuda.cudaSetValidDevices;
import static jcuda.runtime.JCuda.cudaThreadGetLimit;
import static jcuda.runtime.JCuda.cudaThreadSetCacheConfig;
import static jcuda.runtime.JCuda.cudaThreadSetLimit;
import static jcuda.runtime.JCuda.cudaThreadSynchronize;
import static jcuda.runtime.cudaDeviceAttr.cudaDevAttrL2CacheSize;
import static jcuda.runtime.cudaError.cudaErrorMemoryAllocation;
import static jcuda.runtime.cudaError.cudaSuccess;
import static jcuda.runtime.cudaFuncCache.cudaFuncCachePreferL1;
import static jcuda.runtime.cudaFuncCache.cudaFuncCachePreferShared;
import static jcuda.runtime.cudaLimit.cudaLimitMallocHeapSize;
import static jcuda.runtime.cudaSharedMemConfig.cudaSharedMemBankSizeFourByte;
import static jcudars.driver.Gpu.DEVICE;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.intOf;
import static jcudars.driver.Gpu.longOf;
import static jcudars.driver.Gpu.ramp;
import static jcudars.harness.Device.attribute;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import jcuda.Pointer;
import jcuda.driver.CUuuid;
import jcuda.driver.JCudaDriver;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaDeviceProp;
import jcudars.harness.Child;

@SuppressWarnings("deprecation")
class RuntimeDeviceTest extends RuntimeGpu {
  @OnBothRuntimes
  void propertiesAgreeWithTheDriver() {
    assertEquals(Child.runtimeVersion(), intOf(JCuda::cudaRuntimeGetVersion) / 1000);
    assertEquals(intOf(JCudaDriver::cuDriverGetVersion), intOf(JCuda::cudaDriverGetVersion));
    cudaSetValidDevices(new int[] {0}, 1);
    cudaDeviceProp device = filled(new cudaDeviceProp(), p -> cudaGetDeviceProperties(p, 0));
    assertEquals(intOf(JCudaDriver::cuDeviceGetCount), intOf(JCuda::cudaGetDeviceCount));
    assertArrayEquals(
        filled(new CUuuid(), id -> cuDeviceGetUuid(id, DEVICE)).bytes, device.uuid.bytes);
    assertEquals(attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT), device.multiProcessorCount);
    assertEquals(attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE), device.clockRate);
    assertEquals(
        attribute(CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED),
        device.streamPrioritiesSupported);
    assertEquals(
        intOf(value -> cudaDeviceGetAttribute(value, cudaDevAttrL2CacheSize, 0)),
        device.l2CacheSize);
    assertEquals(0, intOf(chosen -> cudaChooseDevice(chosen, device)));
    String busId = filled(new String[1], id -> cudaDeviceGetPCIBusId(id, 32, 0))[0];
    assertEquals(0, intOf(found -> cudaDeviceGetByPCIBusId(found, busId)));
    assertEquals(cudaSuccess, cudaGetLastError());
  }

  @OnBothRuntimes
  void settingsReadBackUnderOldAndNewNamesUntilAReset() {
    cudaInitDevice(0, cudaDeviceScheduleYield, cudaInitDeviceFlagsAreValid);
    cudaSetDevice(0);
    assertEquals(0, intOf(JCuda::cudaGetDevice));
    assertEquals(
        cudaDeviceScheduleYield, intOf(JCuda::cudaGetDeviceFlags) & cudaDeviceScheduleMask);
    cudaSetDeviceFlags(cudaDeviceScheduleSpin);
    assertEquals(cudaDeviceScheduleSpin, intOf(JCuda::cudaGetDeviceFlags) & cudaDeviceScheduleMask);

    int heap = cudaLimitMallocHeapSize;
    long usual = longOf(value -> cudaDeviceGetLimit(value, heap));
    cudaDeviceSetLimit(heap, 2 * usual);
    assertEquals(2 * usual, longOf(value -> cudaThreadGetLimit(value, heap)));
    cudaThreadSetLimit(heap, 4 * usual);
    assertEquals(4 * usual, longOf(value -> cudaDeviceGetLimit(value, heap)));
    cudaDeviceSetCacheConfig(cudaFuncCachePreferL1);
    assertEquals(cudaFuncCachePreferL1, intOf(JCuda::cudaThreadGetCacheConfig));
    cudaThreadSetCacheConfig(cudaFuncCachePreferShared);
    assertEquals(cudaFuncCachePreferShared, intOf(JCuda::cudaDeviceGetCacheConfig));
    cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeFourByte);
    assertEquals(cudaSharedMemBankSizeFourByte, intOf(JCuda::cudaDeviceGetSharedMemConfig));
    cudaThreadSynchronize();

    for (Runnable reset : List.<Runnable>of(JCuda::cudaThreadExit, JCuda::cudaDeviceReset)) {
      cudaDeviceSetLimit(heap, 2 * usual);
      reset.run();
      assertEquals(usual, longOf(value -> cudaDeviceGetLimit(value, heap)));
    }
  }

  @OnBothRuntimes
  void lastErrorStaysUntilItIsFetched() {
    assertEquals(cudaErrorMemoryAllocation, errorOf(() -> cudaMalloc(new Pointer(), 1L << 45)));
    cudaGetDeviceProperties(new cudaDeviceProp(), 0);
    cudaProfilerStart();
    int large = 1 << 20;
    assertArrayEquals(ramp(large), onHost(onDevice(ramp(large)), large));
    cudaProfilerStop();
    assertEquals(cudaErrorMemoryAllocation, errorOf(JCuda::cudaPeekAtLastError));
    assertEquals(cudaErrorMemoryAllocation, errorOf(JCuda::cudaGetLastError));
    assertEquals(cudaSuccess, cudaGetLastError());
  }
}
