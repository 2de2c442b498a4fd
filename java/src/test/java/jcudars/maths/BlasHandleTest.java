package jcudars.maths;

import static jcuda.cudaDataType.CUDA_R_16F;
import static jcuda.cudaDataType.CUDA_R_32F;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.jcublas.JCublas2.cublasCreate;
import static jcuda.jcublas.JCublas2.cublasGemmEx;
import static jcuda.jcublas.JCublas2.cublasGetLoggerCallback;
import static jcuda.jcublas.JCublas2.cublasGetSmCountTarget;
import static jcuda.jcublas.JCublas2.cublasGetStatusName;
import static jcuda.jcublas.JCublas2.cublasGetStream;
import static jcuda.jcublas.JCublas2.cublasGetVersion;
import static jcuda.jcublas.JCublas2.cublasLoggerConfigure;
import static jcuda.jcublas.JCublas2.cublasScopy;
import static jcuda.jcublas.JCublas2.cublasSetLoggerCallback;
import static jcuda.jcublas.JCublas2.cublasSetPointerMode;
import static jcuda.jcublas.JCublas2.cublasSetSmCountTarget;
import static jcuda.jcublas.JCublas2.cublasSetStream;
import static jcuda.jcublas.JCublas2.cublasSetWorkspace;
import static jcuda.jcublas.JCublas2.cublasSnrm2;
import static jcuda.jcublas.JCublas2.cublasSscal;
import static jcuda.jcublas.cublasPointerMode.CUBLAS_POINTER_MODE_DEVICE;
import static jcuda.jcublas.cublasStatus.CUBLAS_STATUS_INVALID_VALUE;
import static jcuda.runtime.JCuda.cudaFree;
import static jcudars.harness.Backend.current;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static jcudars.maths.Precision.S;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import jcuda.Pointer;
import jcuda.cuComplex;
import jcuda.driver.CUstream;
import jcuda.jcublas.JCublas;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasHandle;
import jcuda.jcublas.cublasLogCallback;
import jcuda.runtime.cudaStream_t;
import jcudars.callback.Waiting;
import jcudars.copy.Bytes;
import org.junit.jupiter.api.BeforeEach;

/** What cuBLAS does around its arithmetic: modes, copies, scalars of other widths, and its log. */
class BlasHandleTest {
  private cublasHandle handle;

  @BeforeEach
  void create() {
    handle = new cublasHandle();
    ok(cublasCreate(handle));
  }

  @OnGpu
  void settingsAreReadBack() {
    cudaStream_t stream = OnDevice.newStream();
    cudaStream_t read = new cudaStream_t();
    ok(cublasSetStream(handle, stream));
    ok(cublasGetStream(handle, read));
    assertEquals(stream, read);
    ok(JCublas.cublasSetKernelStream(stream));
    int[] value = {-1};
    for (String kind : List.of("Pointer", "Atomics", "Math")) {
      ByName.call(JCublas2.class, "cublasSet" + kind + "Mode", handle, 1);
      ByName.call(JCublas2.class, "cublasGet" + kind + "Mode", handle, value);
      assertEquals(1, value[0], kind);
    }
    ok(cublasSetSmCountTarget(handle, 7));
    ok(cublasGetSmCountTarget(handle, Pointer.to(value)));
    assertEquals(7, value[0]);
    ok(cublasSetWorkspace(handle, null, 0));
    ok(cublasGetVersion(handle, value));
    assertTrue(value[0] >= 120_000);
    assertEquals("CUBLAS_STATUS_INVALID_VALUE", cublasGetStatusName(CUBLAS_STATUS_INVALID_VALUE));
  }

  @OnGpu
  void scalarsMustSuitTheModeAndTheType() {
    Pointer x = S.upload(Matrix.vector(3, 4));
    float[] results = {-1, -1, -1};
    ok(cublasSnrm2(handle, 2, x, 1, Pointer.to(results).withByteOffset(4)));
    assertArrayEquals(new float[] {-1, 5, -1}, results);
    assertRefused(() -> cublasSscal(handle, 2, Pointer.to(new double[] {2}), x, 1), "alpha");
    assertRefused(() -> cublasSscal(handle, 2, x, x, 1), "alpha", "device memory");
    assertRefused(() -> cublasScopy(handle, 2, Pointer.to(results), 1, x, 1), "cublasScopy", "'x'");
    ok(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    assertRefused(() -> cublasSnrm2(handle, 2, x, 1, Pointer.to(results)), "result", "mode");
  }

  @OnGpu
  void aResultWaitsForItsOwnStreamAlone() {
    Pointer x = S.upload(Matrix.vector(3, 4));
    ok(cublasSetStream(handle, OnDevice.newStream()));
    float[] norm = {0};
    ok(cublasSnrm2(handle, 2, x, 1, Pointer.to(norm)));
    CUstream other = new CUstream();
    ok(cuStreamCreate(other, CU_STREAM_NON_BLOCKING));
    CompletableFuture<Void> gate = Waiting.block(other);
    ok(cublasSnrm2(handle, 1, x, 1, Pointer.to(norm)));
    assertEquals(3, norm[0]);
    gate.complete(null);
  }

  /** In half precision 0x3c00 is 1, 0x4000 is 2, 0x4200 is 3 and 0x4900 is 10. */
  @OnGpu
  void halfPrecisionTakesFactorsOfItsComputeType() {
    Pointer a = OnDevice.upload(Pointer.to(new short[] {0x3c00, 0x4000}), 4);
    for (boolean inHalves : new boolean[] {true, false}) {
      Pointer alpha = inHalves ? Pointer.to(new short[] {0x4000}) : Pointer.to(new float[] {2});
      Pointer beta = inHalves ? Pointer.to(new short[1]) : Pointer.to(new float[1]);
      Pointer c = OnDevice.allocate(2);
      int half = CUDA_R_16F;
      int compute = inHalves ? half : CUDA_R_32F;
      ok(
          cublasGemmEx(
              handle, 0, 0, 1, 1, 2, alpha, a, half, 1, a, half, 2, beta, c, half, 1, compute, -1));
      assertArrayEquals(new byte[] {0, 0x49}, OnDevice.bytes(c, 2));
    }
  }

  @OnGpu
  void copiesMoveTheColumnsAndLeaveTheGaps() {
    for (Class<?> api : List.of(JCublas2.class, JCublas.class)) {
      for (String form :
          api == JCublas.class ? List.of("", "Async") : List.of("", "Async", "_64", "Async_64")) {
        Object[] stream =
            form.contains("Async") ? new Object[] {OnDevice.newStream()} : new Object[0];
        for (int columns : new int[] {4, 300, 9001}) {
          assertCopies(
              1001,
              columns,
              (from, to) ->
                  ByName.call(
                      api,
                      "cublasSetMatrix" + form,
                      1001,
                      columns,
                      4,
                      from,
                      1003,
                      to,
                      1004,
                      stream),
              (from, to) ->
                  ByName.call(
                      api,
                      "cublasGetMatrix" + form,
                      1001,
                      columns,
                      4,
                      from,
                      1004,
                      to,
                      1003,
                      stream));
          int count = 10 * columns;
          assertCopies(
              1,
              count,
              (from, to) ->
                  ByName.call(api, "cublasSetVector" + form, count, 4, from, 3, to, 4, stream),
              (from, to) ->
                  ByName.call(api, "cublasGetVector" + form, count, 4, from, 4, to, 3, stream));
        }
      }
    }
  }

  /** The host has two elements between its columns, and the device three. */
  private static void assertCopies(
      int rows, int columns, BiConsumer<Pointer, Pointer> set, BiConsumer<Pointer, Pointer> get) {
    int onHost = 4 * (rows + 2);
    int onDevice = 4 * (rows + 3);
    byte[] source = Bytes.fresh(onHost * columns);
    byte[] target = Bytes.fresh(onHost * columns);
    byte[] uploaded = new byte[onDevice * columns];
    byte[] downloaded = target.clone();
    for (int column = 0; column < columns; column++) {
      System.arraycopy(source, column * onHost, uploaded, column * onDevice, 4 * rows);
      System.arraycopy(source, column * onHost, downloaded, column * onHost, 4 * rows);
    }
    Pointer device = OnDevice.allocate(uploaded.length);
    set.accept(Pointer.to(source), device);
    Bytes.assertSameBytes(uploaded, OnDevice.bytes(device, uploaded.length), "the device");
    get.accept(device, Pointer.to(target));
    Bytes.assertSameBytes(downloaded, target, "the array");
    ok(cudaFree(device));
  }

  @OnGpu
  void theFirstApiAllocatesAndKeepsItsStatus() {
    ok(JCublas.cublasInit());
    Pointer x = new Pointer();
    ok(JCublas.cublasAlloc(2, 8, x));
    cuComplex[] values = {cuComplex.cuCmplx(3, 0), cuComplex.cuCmplx(0, 4)};
    ok(JCublas.cublasSetVector(2, values, 0, 1, x, 1));
    assertEquals(5, JCublas.cublasScnrm2(2, x, 1), 1e-6);
    assertThrows(NullPointerException.class, () -> JCublas.cublasCscal(2, null, x, 1));
    JCublas.cublasSrotm(2, x, 1, x, 1, new float[4]);
    assertEquals(0x1000_0001, JCublas.cublasGetError());
    ok(JCublas.cublasGetError());
    ok(JCublas.cublasFree(x));
  }

  @OnGpu
  void theLogReachesAJavaCallback() {
    StringBuilder log = new StringBuilder();
    cublasLogCallback callback = log::append;
    ok(cublasLoggerConfigure(1, 0, 0, null));
    ok(cublasSetLoggerCallback(callback));
    ok(cublasSetStream(handle, null));
    cublasLogCallback[] current = {null};
    ok(cublasGetLoggerCallback(current));
    assertSame(callback, current[0]);
    assertContains(log.toString(), "cublasSetStream");
  }
}
