package jcudars.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.CUarray_format.CU_AD_FORMAT_FLOAT;
import static jcuda.driver.CUdevice_P2PAttribute.CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_PCI_BUS_ID;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_WARP_SIZE;
import static jcuda.driver.CUoutput_mode.CU_OUT_CSV;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_DEVICE;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_VALUE;
import static jcuda.driver.CUresult.CUDA_ERROR_NOT_INITIALIZED;
import static jcuda.driver.CUresult.CUDA_ERROR_NOT_SUPPORTED;
import static jcuda.driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY;
import static jcuda.driver.CUresult.CUDA_ERROR_PEER_ACCESS_NOT_ENABLED;
import static jcuda.driver.CUresult.CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
import static jcuda.driver.JCudaDriver.cuCtxDisablePeerAccess;
import static jcuda.driver.JCudaDriver.cuCtxEnablePeerAccess;
import static jcuda.driver.JCudaDriver.cuCtxResetPersistingL2Cache;
import static jcuda.driver.JCudaDriver.cuDeviceCanAccessPeer;
import static jcuda.driver.JCudaDriver.cuDeviceComputeCapability;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDeviceGetByPCIBusId;
import static jcuda.driver.JCudaDriver.cuDeviceGetName;
import static jcuda.driver.JCudaDriver.cuDeviceGetP2PAttribute;
import static jcuda.driver.JCudaDriver.cuDeviceGetPCIBusId;
import static jcuda.driver.JCudaDriver.cuDeviceGetProperties;
import static jcuda.driver.JCudaDriver.cuDeviceGetTexture1DLinearMaxWidth;
import static jcuda.driver.JCudaDriver.cuDeviceGetUuid;
import static jcuda.driver.JCudaDriver.cuDeviceTotalMem;
import static jcuda.driver.JCudaDriver.cuEventCreate;
import static jcuda.driver.JCudaDriver.cuGetErrorName;
import static jcuda.driver.JCudaDriver.cuGetErrorString;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemGetInfo;
import static jcuda.driver.JCudaDriver.cuProfilerInitialize;
import static jcuda.driver.JCudaDriver.cuProfilerStart;
import static jcuda.driver.JCudaDriver.cuProfilerStop;
import static jcudars.driver.Gpu.ADD;
import static jcudars.driver.Gpu.DEVICE;
import static jcudars.driver.Gpu.addressOf;
import static jcudars.driver.Gpu.architecture;
import static jcudars.driver.Gpu.assertAdds;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.intOf;
import static jcudars.driver.Gpu.longOf;
import static jcudars.driver.Gpu.open;
import static jcudars.driver.Gpu.statusOf;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Device.attribute;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUdevprop;
import jcuda.driver.CUevent;
import jcuda.driver.CUuuid;
import jcuda.driver.JCudaDriver;
import jcudars.harness.ChildTest;
import jcudars.harness.Kernels;

@SuppressWarnings("deprecation")
class DeviceTest {
  @ChildTest(on = GPU)
  void identifiesItself() {
    open();
    assertTrue(intOf(JCudaDriver::cuDriverGetVersion) >= 12000);
    int count = intOf(JCudaDriver::cuDeviceGetCount);
    assertEquals(DEVICE, filled(new CUdevice(), device -> cuDeviceGet(device, 0)));
    assertEquals(CUDA_ERROR_INVALID_DEVICE, statusOf(() -> cuDeviceGet(new CUdevice(), count)));

    byte[] name = filled(new byte[256], bytes -> cuDeviceGetName(bytes, 256, DEVICE));
    assertTrue(new String(name, UTF_8).matches("(?s)\\p{Print}{4,}\0.*"));
    CUuuid uuid = filled(new CUuuid(), id -> cuDeviceGetUuid(id, DEVICE));
    assertFalse(Arrays.equals(new byte[16], uuid.bytes));

    String busId = filled(new String[1], id -> cuDeviceGetPCIBusId(id, 32, DEVICE))[0];
    assertEquals(
        attribute(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID), Integer.parseInt(busId.split(":")[1], 16));
    assertEquals(DEVICE, filled(new CUdevice(), device -> cuDeviceGetByPCIBusId(device, busId)));
  }

  @ChildTest(on = GPU)
  void limitsAgreeWithTheAttributes() {
    open();
    int[] major = new int[1];
    int[] minor = new int[1];
    cuDeviceComputeCapability(major, minor, DEVICE);
    assertEquals(architecture(), 10 * major[0] + minor[0]);

    CUdevprop properties = filled(new CUdevprop(), p -> cuDeviceGetProperties(p, DEVICE));
    assertEquals(
        attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK), properties.maxThreadsPerBlock);
    assertEquals(attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z), properties.maxThreadsDim[2]);
    assertEquals(attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y), properties.maxGridSize[1]);
    assertEquals(attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE), properties.SIMDWidth);
    assertEquals(attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT), properties.textureAlign);

    long[] free = new long[1];
    long total = longOf(bytes -> cuMemGetInfo(free, bytes));
    assertEquals(total, longOf(bytes -> cuDeviceTotalMem(bytes, DEVICE)));
    assertTrue(0 < free[0] && free[0] < total);
    assertTrue(
        longOf(w -> cuDeviceGetTexture1DLinearMaxWidth(w, CU_AD_FORMAT_FLOAT, 1, DEVICE))
            >= 1 << 27);
  }

  @ChildTest(on = GPU)
  void isNoPeerOfItself() {
    CUcontext context = open();
    assertEquals(0, intOf(can -> cuDeviceCanAccessPeer(can, DEVICE, DEVICE)));
    assertEquals(
        CUDA_ERROR_INVALID_DEVICE,
        statusOf(
            () ->
                cuDeviceGetP2PAttribute(
                    new int[1], CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, DEVICE, DEVICE)));
    assertEquals(
        CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, statusOf(() -> cuCtxEnablePeerAccess(context, 0)));
    assertEquals(
        CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, statusOf(() -> cuCtxDisablePeerAccess(context)));
  }

  @ChildTest(on = GPU)
  void callsBeforeInitFailAndLeaveNoJunk() {
    CUdeviceptr memory = new CUdeviceptr();
    CUevent event = new CUevent();
    String[] busId = new String[1];
    assertEquals(CUDA_ERROR_NOT_INITIALIZED, cuMemAlloc(memory, 16));
    assertEquals(CUDA_ERROR_NOT_INITIALIZED, cuEventCreate(event, 0));
    assertEquals(CUDA_ERROR_NOT_INITIALIZED, cuDeviceGetPCIBusId(busId, 32, DEVICE));
    assertEquals(CUDA_ERROR_NOT_INITIALIZED, cuCtxResetPersistingL2Cache());
    assertEquals(0, addressOf(memory));
    assertEquals(new CUevent(), event);
    assertNull(busId[0]);

    String[] text = new String[1];
    cuGetErrorName(CUDA_ERROR_NOT_INITIALIZED, text);
    assertEquals("CUDA_ERROR_NOT_INITIALIZED", text[0]);
    cuGetErrorString(CUDA_ERROR_OUT_OF_MEMORY, text);
    assertEquals("out of memory", text[0]);
    assertEquals(CUDA_ERROR_INVALID_VALUE, cuGetErrorName(123456, text));
    assertNull(text[0]);
  }

  @ChildTest(on = GPU)
  void workRunsBetweenProfilerMarks() {
    open();
    assertEquals(
        CUDA_ERROR_NOT_SUPPORTED, statusOf(() -> cuProfilerInitialize("in", "out", CU_OUT_CSV)));
    cuProfilerStart();
    assertAdds(Kernels.module(ADD));
    cuProfilerStop();
  }
}
