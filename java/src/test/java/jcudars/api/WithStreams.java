package jcudars.api;

import jcuda.rs.GpuStream;
import jcuda.rs.IntArray;
import org.junit.jupiter.api.BeforeEach;

/** Adds two streams and the slow kernel. */
abstract class WithStreams extends WithGpu {
  GpuStream first;
  GpuStream second;
  Mix mix;

  @BeforeEach
  void makeStreams() {
    first = gpu.newStream();
    second = gpu.newStream();
    mix = new Mix(gpu);
  }

  IntArray ints(int... values) {
    return gpu.upload(values);
  }
}
