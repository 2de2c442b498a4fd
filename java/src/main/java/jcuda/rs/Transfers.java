package jcuda.rs;

import static jcuda.driver.JCudaDriver.cuMemcpyAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD16Async;
import static jcuda.driver.JCudaDriver.cuMemsetD32Async;
import static jcuda.driver.JCudaDriver.cuMemsetD8Async;
import static jcuda.rs.Statuses.check;

import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;

/**
 * The driver's calls for copies and fills. They run within the context, on arrays that are held.
 */
final class Transfers {
  private Transfers() {}

  static void upload(Pointer from, GpuArray<?> to, CUstream stream) {
    if (to.length() > 0) {
      check(cuMemcpyHtoDAsync(at(to, 0), from, to.byteSize(), stream));
    }
  }

  static void download(GpuArray<?> from, Pointer to, CUstream stream) {
    if (from.length() > 0) {
      check(cuMemcpyDtoHAsync(to, at(from, 0), from.byteSize(), stream));
    }
  }

  static void copy(GpuArray<?> from, GpuArray<?> to, CUstream stream) {
    if (from.length() > 0) {
      check(cuMemcpyAsync(at(to, 0), at(from, 0), from.byteSize(), stream));
    }
  }

  static void fill(GpuArray<?> array, long bits, CUstream stream) {
    long size = array.byteSize();
    int width = array.element.bytes;
    if (size == 0) {
      return;
    } else if (width == 1) {
      check(cuMemsetD8Async(at(array, 0), (byte) bits, size, stream));
    } else if (width == 2) {
      check(cuMemsetD16Async(at(array, 0), (short) bits, size / 2, stream));
    } else if (width == 4 || (int) bits == (int) (bits >> 32)) {
      check(cuMemsetD32Async(at(array, 0), (int) bits, size / 4, stream));
    } else {
      // CUDA has no fill of eight bytes, so one element is set and then doubled.
      check(cuMemsetD32Async(at(array, 0), (int) bits, 1, stream));
      check(cuMemsetD32Async(at(array, 4), (int) (bits >> 32), 1, stream));
      for (long done = 8; done < size; done *= 2) {
        check(cuMemcpyAsync(at(array, done), at(array, 0), Math.min(done, size - done), stream));
      }
    }
  }

  private static CUdeviceptr at(GpuArray<?> array, long offset) {
    return new CUdeviceptr().withByteOffset(array.address + offset);
  }
}
