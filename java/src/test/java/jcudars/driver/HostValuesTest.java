package jcudars.driver;

import static jcuda.driver.JCudaDriver.cuPointerGetAttribute;
import static jcudars.driver.Gpu.addressOf;
import static jcudars.driver.Gpu.pinned;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;

import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUpointer_attribute;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaMemPool;
import jcuda.runtime.cudaMemPoolAttr;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Device;

/** Device memory is refused where CUDA would use it with the processor, and end the JVM. */
class HostValuesTest {
  private static final String ON_HOST = "must point to host memory, but points to device memory";

  @ChildTest(classes = Classes.OWN)
  void anAttributeIsNeverOnTheDevice() {
    Device.newContext();
    CUdeviceptr device = Device.allocate(8);
    int type = CUpointer_attribute.CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
    assertRefused(() -> cuPointerGetAttribute(device, type, device), "'data'", ON_HOST);
    int threshold = cudaMemPoolAttr.cudaMemPoolAttrReleaseThreshold;
    assertRefused(
        () -> JCuda.cudaMemPoolGetAttribute(new cudaMemPool(), threshold, device), ON_HOST);
    assertRefused(
        () -> JCuda.cudaMemPoolSetAttribute(new cudaMemPool(), threshold, device), ON_HOST);
    Pointer bare = new Pointer().withByteOffset(addressOf(pinned(0, 0)));
    ok(cuPointerGetAttribute(bare, type, device));
  }
}
