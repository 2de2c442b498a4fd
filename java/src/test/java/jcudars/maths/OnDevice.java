package jcudars.maths;

import static jcuda.runtime.JCuda.cudaDeviceSynchronize;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaMemset;
import static jcuda.runtime.JCuda.cudaStreamCreate;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDefault;
import static jcudars.harness.Statuses.ok;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jcuda.Pointer;
import jcuda.runtime.cudaStream_t;

/** Device memory through the runtime API, as the siblings' users have it. Nothing is freed. */
final class OnDevice {
  private OnDevice() {}

  /** Zeroed. */
  static Pointer allocate(long bytes) {
    Pointer memory = new Pointer();
    ok(cudaMalloc(memory, Math.max(bytes, 16)));
    ok(cudaMemset(memory, 0, bytes));
    return memory;
  }

  static Pointer upload(Pointer from, long bytes) {
    Pointer memory = allocate(bytes);
    ok(cudaMemcpy(memory, from, bytes, cudaMemcpyDefault));
    ok(cudaDeviceSynchronize());
    return memory;
  }

  static Pointer upload(int... values) {
    return upload(Pointer.to(values), (long) values.length * Integer.BYTES);
  }

  /** A table of addresses, as batched calls take it. */
  static Pointer table(Pointer... entries) {
    return upload(Pointer.to(entries), (long) entries.length * Long.BYTES);
  }

  static byte[] bytes(Pointer from, int count) {
    byte[] bytes = new byte[count];
    ok(cudaDeviceSynchronize());
    ok(cudaMemcpy(Pointer.to(bytes), from, count, cudaMemcpyDefault));
    return bytes;
  }

  static int[] ints(Pointer from, int count) {
    int[] values = new int[count];
    ByteBuffer all = ByteBuffer.wrap(bytes(from, count * Integer.BYTES));
    all.order(ByteOrder.nativeOrder()).asIntBuffer().get(values);
    return values;
  }

  static cudaStream_t newStream() {
    cudaStream_t stream = new cudaStream_t();
    ok(cudaStreamCreate(stream));
    return stream;
  }
}
