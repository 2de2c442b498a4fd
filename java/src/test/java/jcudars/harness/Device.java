package jcudars.harness;

import static jcuda.driver.JCudaDriver.cuCtxCreate;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDeviceGetAttribute;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcudars.harness.Statuses.ok;

import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;

/** The first device, as a child's test needs it. What it makes lives until the child exits. */
public final class Device {
  private Device() {}

  /** Initializes the driver if need be. */
  public static CUdevice first() {
    ok(cuInit(0));
    CUdevice device = new CUdevice();
    ok(cuDeviceGet(device, 0));
    return device;
  }

  /** A new context, current on the calling thread. */
  public static CUcontext newContext() {
    CUcontext context = new CUcontext();
    ok(cuCtxCreate(context, 0, first()));
    return context;
  }

  public static int attribute(int attribute) {
    int[] value = {-1};
    ok(cuDeviceGetAttribute(value, attribute, first()));
    return value[0];
  }

  public static CUdeviceptr allocate(long bytes) {
    CUdeviceptr memory = new CUdeviceptr();
    ok(cuMemAlloc(memory, bytes));
    return memory;
  }

  public static CUdeviceptr upload(int... values) {
    long bytes = (long) values.length * Sizeof.INT;
    CUdeviceptr memory = allocate(bytes);
    ok(cuMemcpyHtoD(memory, Pointer.to(values), bytes));
    return memory;
  }

  public static int[] downloadInts(CUdeviceptr memory, int count) {
    int[] values = new int[count];
    ok(cuMemcpyDtoH(Pointer.to(values), memory, (long) count * Sizeof.INT));
    return values;
  }
}
