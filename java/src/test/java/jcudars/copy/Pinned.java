package jcudars.copy;

import static jcuda.driver.JCudaDriver.cuMemAllocHost;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcudars.harness.Statuses.ok;

import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;

/**
 * Pinned memory is never staged, so it shows what the plain call does and what the device holds.
 */
final class Pinned {
  final Pointer pointer = new Pointer();

  Pinned(long size) {
    ok(cuMemAllocHost(pointer, size));
  }

  void write(CUdeviceptr device, byte[] bytes) {
    pointer.getByteBuffer(0, bytes.length).put(bytes);
    ok(cuMemcpyHtoD(device, pointer, bytes.length));
  }

  byte[] read(CUdeviceptr device, int size) {
    ok(cuMemcpyDtoH(pointer, device, size));
    byte[] bytes = new byte[size];
    pointer.getByteBuffer(0, size).get(bytes);
    return bytes;
  }
}
