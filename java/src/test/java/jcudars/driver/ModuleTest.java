package jcudars.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.CUmoduleLoadingMode.CU_MODULE_EAGER_LOADING;
import static jcuda.driver.CUmoduleLoadingMode.CU_MODULE_LAZY_LOADING;
import static jcuda.driver.CUresult.CUDA_ERROR_FILE_NOT_FOUND;
import static jcuda.driver.CUresult.CUDA_ERROR_NOT_FOUND;
import static jcuda.driver.JCudaDriver.cuFuncGetModule;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleGetGlobal;
import static jcuda.driver.JCudaDriver.cuModuleLoad;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleLoadDataEx;
import static jcuda.driver.JCudaDriver.cuModuleLoadDataJIT;
import static jcuda.driver.JCudaDriver.cuModuleLoadFatBinary;
import static jcuda.driver.JCudaDriver.cuModuleUnload;
import static jcudars.driver.Gpu.ADD;
import static jcudars.driver.Gpu.addressOf;
import static jcudars.driver.Gpu.architecture;
import static jcudars.driver.Gpu.assertAdds;
import static jcudars.driver.Gpu.cubin;
import static jcudars.driver.Gpu.direct;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.intOf;
import static jcudars.driver.Gpu.kernelOf;
import static jcudars.driver.Gpu.launch;
import static jcudars.driver.Gpu.longOf;
import static jcudars.driver.Gpu.open;
import static jcudars.driver.Gpu.ramp;
import static jcudars.driver.Gpu.statusOf;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Device.allocate;
import static jcudars.harness.Device.downloadInts;
import static jcudars.harness.Kernels.ptx;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import jcudars.harness.ChildTest;
import jcudars.harness.Kernels;

class ModuleTest {
  @ChildTest(on = GPU)
  void loadsEveryKindOfImage() throws IOException {
    open();
    String ptx = ptx(ADD);
    byte[] unterminated = ptx.getBytes(UTF_8);
    byte[] cubin = cubin(ADD);
    Path file = Files.write(Files.createTempFile("add", ".cubin"), cubin);
    List<Consumer<CUmodule>> loaders =
        List.of(
            module -> cuModuleLoadData(module, ptx),
            module -> cuModuleLoadData(module, unterminated),
            module -> cuModuleLoadData(module, ("\uFEFF" + ptx).getBytes(UTF_8)),
            module -> cuModuleLoadData(module, cubin),
            module -> cuModuleLoad(module, file.toString()),
            module -> cuModuleLoadFatBinary(module, fatBinary(cubin)),
            module -> cuModuleLoadDataEx(module, ptx, 0, null, null),
            module -> cuModuleLoadDataEx(module, Pointer.to(unterminated), 0, null, null),
            module ->
                cuModuleLoadDataJIT(module, Pointer.to(direct(cubin.length).put(cubin)), null));
    for (Consumer<CUmodule> loader : loaders) {
      CUmodule module = filled(new CUmodule(), loader);
      assertAdds(module);
      cuModuleUnload(module);
    }
  }

  /** Wraps machine code in the container that nvcc writes: a header, then one entry. */
  private static byte[] fatBinary(byte[] cubin) {
    int payload = (cubin.length + 7) & -8;
    ByteBuffer image = ByteBuffer.allocate(16 + 64 + payload).order(ByteOrder.LITTLE_ENDIAN);
    image.putInt(0xba55ed50).putShort((short) 1).putShort((short) 16).putLong(64 + payload);
    short elf = 2;
    long linux64 = 0x11;
    image.putShort(elf).putShort((short) 0x101).putInt(64).putLong(payload).putLong(0);
    image
        .putShort((short) 7)
        .putShort((short) 1)
        .putInt(architecture())
        .putLong(0)
        .putLong(linux64);
    return image.position(16 + 64).put(cubin).array();
  }

  @ChildTest(on = GPU)
  void findsGlobalsAndFunctionsByName() {
    open();
    CUmodule module =
        Kernels.module(
            """
            __constant__ int table[8];
            extern "C" __global__ void run(int *out) { out[threadIdx.x] = table[threadIdx.x] + 1; }
            """);
    CUdeviceptr table = new CUdeviceptr();
    assertEquals(32, longOf(bytes -> cuModuleGetGlobal(table, bytes, module, "table")));
    assertEquals(32, longOf(bytes -> cuModuleGetGlobal(null, bytes, module, "table")));
    cuMemcpyHtoD(table, Pointer.to(ramp(40, 8)), 32);
    CUdeviceptr out = allocate(32);
    launch(kernelOf(module), 8, Pointer.to(out));
    assertArrayEquals(ramp(41, 8), downloadInts(out, 8));

    assertEquals(module, filled(new CUmodule(), owner -> cuFuncGetModule(owner, kernelOf(module))));
    assertTrue(
        Set.of(CU_MODULE_EAGER_LOADING, CU_MODULE_LAZY_LOADING)
            .contains(intOf(JCudaDriver::cuModuleGetLoadingMode)));
    assertEquals(
        CUDA_ERROR_NOT_FOUND, statusOf(() -> cuModuleGetGlobal(table, null, module, "absent")));
    assertEquals(0, addressOf(table));
    assertEquals(
        CUDA_ERROR_NOT_FOUND,
        statusOf(() -> cuModuleGetFunction(new CUfunction(), module, "absent")));
    assertEquals(
        CUDA_ERROR_FILE_NOT_FOUND, statusOf(() -> cuModuleLoad(new CUmodule(), "absent.ptx")));
  }
}
