package jcudars.siblings;

import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemAllocHost;
import static jcuda.driver.JCudaDriver.cuMemAllocManaged;
import static jcuda.jcublas.JCublas2.cublasScopy;
import static jcuda.jcublas.JCublas2.cublasSetStream;
import static jcuda.jcublas.JCublas2.cublasSetVector;
import static jcuda.runtime.JCuda.cudaHostAlloc;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaStreamCreate;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUmemAttach_flags;
import jcuda.jcublas.cublasHandle;
import jcuda.runtime.cudaStream_t;
import jcudars.differential.Recorder;
import jcudars.differential.Reflection;
import jcudars.harness.Api;

/** The child of {@link StockSiblingTest}. */
final class StockSiblingCalls {
  private static final int SIZE = 256;

  private final Recorder recorder = new Recorder();
  private final cublasHandle handle = new cublasHandle();

  /** What the recorder hands out as pinned or managed memory. */
  private final ByteBuffer hostMemory = ByteBuffer.allocateDirect(SIZE);

  private final long hostAddress = Reflection.addressOf(hostMemory);

  void all() {
    deviceMemoryFromBothApis();
    pinnedMemoryFromBothApis();
    pointerThatHeldOtherMemoryBefore();
    stream();
    assertNull(System.getProperty(Api.valueOf("cublas").property("path")), "our JCublas2");
  }

  private void deviceMemoryFromBothApis() {
    CUdeviceptr fromDriver = new CUdeviceptr();
    Pointer fromRuntime = new Pointer();
    recorder.start(List.of("* dptr 7a0000001000", "* devPtr 7a0000002000"));
    ok(cuMemAlloc(fromDriver, SIZE));
    ok(cudaMalloc(fromRuntime, SIZE));

    assertCublasReceives(0x7a0000001000L, fromDriver);
    assertCublasReceives(0x7a0000002000L, fromRuntime);
  }

  private void pinnedMemoryFromBothApis() {
    Pointer fromDriver = new Pointer();
    Pointer fromRuntime = new Pointer();
    recorder.start(List.of(hostMemoryAs("pp"), hostMemoryAs("pHost")));
    ok(cuMemAllocHost(fromDriver, SIZE));
    ok(cudaHostAlloc(fromRuntime, SIZE, 0));

    for (Pointer pinned : List.of(fromDriver, fromRuntime)) {
      assertCublasReceives(hostAddress, pinned);
      pinned.getByteBuffer().put(12, new byte[] {1, 2, 3, 4});
      recorder.start(List.of("cublasSetVector x< 4"));
      ok(cublasSetVector(1, Float.BYTES, pinned.withByteOffset(12), 1, new Pointer(), 1));
      assertEquals(hostAddress + 12, received("x"));
      assertEquals("@0:01020304", given().get("x*"));
      hostMemory.putInt(12, 0);
    }
  }

  private void pointerThatHeldOtherMemoryBefore() {
    CUdeviceptr reused = new CUdeviceptr().withByteOffset(64);
    recorder.start(List.of(hostMemoryAs("dptr")));
    ok(cuMemAllocManaged(reused, SIZE, CUmemAttach_flags.CU_MEM_ATTACH_HOST));
    assertCublasReceives(hostAddress, reused);

    recorder.start(List.of("* dptr 7a0000003000"));
    ok(cuMemAlloc(reused, SIZE));
    assertCublasReceives(0x7a0000003000L, reused);
  }

  private void stream() {
    cudaStream_t stream = new cudaStream_t();
    recorder.start(List.of("* pStream 7a0000004000"));
    ok(cudaStreamCreate(stream));

    recorder.start(List.of());
    ok(cublasSetStream(handle, stream));
    assertEquals(0x7a0000004000L, received("streamId"));
  }

  private String hostMemoryAs(String output) {
    return "* " + output + " " + Long.toHexString(hostAddress);
  }

  private void assertCublasReceives(long address, Pointer pointer) {
    recorder.start(List.of());
    ok(cublasScopy(handle, 1, pointer, 1, pointer.withByteOffset(16).withByteOffset(8), 1));
    assertEquals(address, received("x"));
    assertEquals(address + 24, received("y"));
  }

  private long received(String parameter) {
    return Long.decode(given().get(parameter));
  }

  private Map<String, String> given() {
    return recorder.entries().get(0).given();
  }
}
