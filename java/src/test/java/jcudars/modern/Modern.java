package jcudars.modern;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static jcuda.driver.CUstream_flags.CU_STREAM_DEFAULT;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuStreamCreate;

import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import jcuda.nvrtc.JNvrtc;
import jcuda.rs.NvrtcHeaders;
import jcuda.runtime.JCuda;
import jcudars.harness.Device;
import jcudars.harness.Kernels;
import org.junit.jupiter.api.BeforeEach;

/** A context and a stream, with exceptions on so that every failure shows its reason. */
abstract class Modern {
  static final String ADD =
      "extern \"C\" __global__ void add(int *value, int amount) { *value += amount; }";

  CUcontext context;
  CUstream stream;

  @BeforeEach
  void start() {
    JCudaDriver.setExceptionsEnabled(true);
    JCuda.setExceptionsEnabled(true);
    JNvrtc.setExceptionsEnabled(true);
    context = Device.newContext();
    stream = new CUstream();
    cuStreamCreate(stream, CU_STREAM_DEFAULT);
  }

  static int capability() {
    return 10 * Device.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        + Device.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  }

  /** For this GPU, with CUDA's headers. */
  static String ptx(String source) {
    Stream<String> target = Stream.of("-arch=compute_" + capability());
    return Kernels.ptx(
        source, Stream.concat(target, Stream.of(NvrtcHeaders.options())).toArray(String[]::new));
  }

  static CUfunction function(String source, String name) {
    CUmodule module = new CUmodule();
    cuModuleLoadData(module, ptx(source));
    return Kernels.function(module, name);
  }

  static Pointer adding(Pointer value, int amount) {
    return Pointer.to(Pointer.to(value), Pointer.to(new int[] {amount}));
  }

  static void launch(CUfunction function, CUstream stream, Pointer parameters) {
    cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, parameters, null);
  }

  static int read(CUdeviceptr value) {
    cuCtxSynchronize();
    return Device.downloadInts(value, 1)[0];
  }
}
