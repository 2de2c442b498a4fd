package jcudars.api;

import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcudars.harness.Statuses.ok;

import jcuda.Pointer;
import jcuda.driver.CUstream;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.IntArray;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;

/** A slow kernel whose result shows the order of all work before it. The test driver has it too. */
final class Mix {
  private static final String SOURCE =
      """
      __device__ long long now() {
        long long nanos;
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanos));
        return nanos;
      }
      extern "C" __global__ void mix(int n, const int *from, int *to, int micros) {
        for (long long start = now(); now() - start < micros * 1000LL;) {}
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) to[i] = 31u * to[i] + from[i];
      }
      """;

  /** Long enough that work which does not wait for it is done first. */
  static final int SLOW = 50_000;

  final Kernel kernel;
  private final Gpu gpu;

  Mix(Gpu gpu) {
    this.gpu = gpu;
    kernel = gpu.compile(SOURCE, "mix");
  }

  void run(GpuStream stream, IntArray from, IntArray to, int micros) {
    int n = (int) to.length();
    kernel.run(Launch.over(n).on(stream), n, from, to, micros);
  }

  /** Launches it as other code would. */
  void runAsOtherCode(CUstream stream, int n, Pointer from, Pointer to, int micros) {
    Pointer parameters =
        Pointer.to(
            Pointer.to(new int[] {n}),
            Pointer.to(from),
            Pointer.to(to),
            Pointer.to(new int[] {micros}));
    gpu.withContext(
        () -> ok(cuLaunchKernel(kernel.handle(), n, 1, 1, 1, 1, 1, 0, stream, parameters, null)));
  }

  /** Returns a stream that the API knows nothing of. It ends with the context. */
  CUstream newStreamOfOtherCode() {
    CUstream stream = new CUstream();
    gpu.withContext(() -> ok(cuStreamCreate(stream, CU_STREAM_NON_BLOCKING)));
    return stream;
  }
}
