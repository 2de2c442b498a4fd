package jcudars.maths;

import static jcuda.jcublas.JCublas2.cublasCreate;
import static jcuda.jcublas.JCublas2.cublasDgeam;
import static jcuda.jcublas.JCublas2.cublasDgelsBatched;
import static jcuda.jcublas.JCublas2.cublasDgeqrfBatched;
import static jcuda.jcublas.JCublas2.cublasDgetrsBatched;
import static jcuda.jcublas.JCublas2.cublasIsamax;
import static jcuda.jcublas.JCublas2.cublasIsamin;
import static jcuda.jcublas.JCublas2.cublasSasum;
import static jcuda.jcublas.JCublas2.cublasSdot;
import static jcuda.jcublas.JCublas2.cublasSetPointerMode;
import static jcuda.jcublas.JCublas2.cublasSgeam;
import static jcuda.jcublas.JCublas2.cublasSnrm2;
import static jcuda.jcublas.JCublas2.cublasSscal;
import static jcuda.jcublas.JCublas2.cublasZscal;
import static jcuda.jcudnn.JCudnn.cudnnCreate;
import static jcuda.jcudnn.JCudnn.cudnnCreateTensorDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetTensor;
import static jcuda.jcudnn.JCudnn.cudnnSetTensor4dDescriptor;
import static jcuda.jcudnn.cudnnDataType.CUDNN_DATA_BFLOAT16;
import static jcuda.jcudnn.cudnnDataType.CUDNN_DATA_HALF;
import static jcuda.jcudnn.cudnnDataType.CUDNN_DATA_INT8;
import static jcuda.jcudnn.cudnnTensorFormat.CUDNN_TENSOR_NCHW;
import static jcuda.jcusparse.JCusparse.cusparseCreate;
import static jcuda.jcusparse.JCusparse.cusparseCreateCsrilu02Info;
import static jcuda.jcusparse.JCusparse.cusparseCreateMatDescr;
import static jcuda.jcusparse.JCusparse.cusparseScsrgeam2_bufferSizeExt;
import static jcuda.jcusparse.JCusparse.cusparseScsrilu02_numericBoost;
import static jcuda.jcusparse.JCusparse.cusparseSnnz;
import static jcuda.jcusparse.JCusparse.cusparseXcsrgeam2Nnz;
import static jcuda.jcusparse.JCusparse.cusparseXcsrilu02_zeroPivot;
import static jcudars.driver.Gpu.addressOf;
import static jcudars.driver.Gpu.direct;
import static jcudars.driver.Gpu.filled;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import jcuda.Pointer;
import jcuda.driver.CUdevice_attribute;
import jcuda.jcublas.cublasHandle;
import jcuda.jcublas.cublasPointerMode;
import jcuda.jcublas.cublasStatus;
import jcuda.jcudnn.cudnnHandle;
import jcuda.jcudnn.cudnnTensorDescriptor;
import jcuda.jcusparse.csrilu02Info;
import jcuda.jcusparse.cusparseHandle;
import jcuda.jcusparse.cusparseMatDescr;
import jcuda.runtime.JCuda;
import jcudars.harness.Device;

/** Where each library reads and writes single values, as seen on the real ones. */
class ScalarsTest {
  private static final String ON_HOST = "must point to host memory";

  private static Pointer floats(float... values) {
    return Pointer.to(values);
  }

  private static Pointer doubles(double... values) {
    return Pointer.to(values);
  }

  private static Pointer up(float... values) {
    return OnDevice.upload(floats(values), 4L * values.length);
  }

  private static ByteBuffer down(Pointer device, int bytes) {
    return ByteBuffer.wrap(OnDevice.bytes(device, bytes)).order(ByteOrder.nativeOrder());
  }

  private static cublasHandle blas() {
    return filled(new cublasHandle(), it -> ok(cublasCreate(it)));
  }

  @OnGpu
  void cublasTakesWhatArrivesRightAndNothingElse() {
    cublasHandle blas = blas();
    Pointer a = up(3, 4);
    ok(cublasSgeam(blas, 0, 0, 2, 1, floats(2), a, 2, doubles(0), a, 2, a, 2));
    assertEquals(8, down(a, 8).getFloat(4));
    // The first four bytes of this double are zero too.
    assertRefused(() -> cublasSscal(blas, 2, doubles(1), a, 1), "alpha", "4 bytes");
    Pointer wide = OnDevice.upload(doubles(3, 4), 16);
    ok(cublasDgeam(blas, 0, 0, 2, 1, doubles(2), wide, 2, floats(0), wide, 2, wide, 2));
    assertEquals(8, down(wide, 16).getDouble(8));
    long[] index = {-1};
    ok(cublasIsamax(blas, 2, a, 1, Pointer.to(index)));
    assertEquals(2, index[0]);

    ByteBuffer twice = direct(48).alignedSlice(16).order(ByteOrder.nativeOrder()).putDouble(8, 2);
    ok(cublasZscal(blas, 1, Pointer.to(twice).withByteOffset(8), wide, 1));
    Pointer pinned = filled(new Pointer(), it -> ok(JCuda.cudaMallocHost(it, 32)));
    pinned.getByteBuffer().putDouble(8, 2).putDouble(16, 0);
    ok(cublasZscal(blas, 1, new Pointer().withByteOffset(addressOf(pinned) + 8), wide, 1));
    assertEquals(32, down(wide, 16).getDouble(8));
  }

  @OnGpu
  void cublasIsNeverGivenAnAddressThatItCannotUse() {
    cublasHandle blas = blas();
    Pointer x = up(3, 4);
    Pointer result = OnDevice.allocate(8);
    assertRefused(() -> cublasSnrm2(blas, 2, x, 1, result), "result", ON_HOST);
    assertRefused(() -> cublasSasum(blas, 2, x, 1, result), "result", ON_HOST);
    assertRefused(() -> cublasIsamin(blas, 2, x, 1, result), "result", ON_HOST);
    assertRefused(() -> cublasSdot(blas, 0, x, 1, x, 1, result), "result", ON_HOST);
    assertRefused(() -> cublasSscal(blas, 2, new Pointer(), x, 1), "alpha", "nothing");
    ok(cublasSdot(blas, 2, x, 1, x, 1, result));
    assertEquals(25, down(result, 4).getFloat());

    ok(cublasSetPointerMode(blas, cublasPointerMode.CUBLAS_POINTER_MODE_DEVICE));
    Pointer two = Pointer.to(direct(4096).putFloat(0, 2));
    if (Device.attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS) == 0) {
      assertRefused(() -> cublasSscal(blas, 2, two, x, 1), "alpha", "pointer mode");
    }
    ok(JCuda.cudaHostRegister(two, 4096, 0));
    ok(cublasSscal(blas, 2, two, x, 1));
    assertEquals(8, down(x, 8).getFloat(4));
  }

  @OnGpu
  void batchedCallsSayWhichArgumentIsWrong() {
    cublasHandle blas = blas();
    Pointer table = OnDevice.table(OnDevice.allocate(64));
    int[] info = {0};
    Pointer into = Pointer.to(info);
    int invalid = cublasStatus.CUBLAS_STATUS_INVALID_VALUE;
    Pointer pivots = OnDevice.upload(1, 2);
    assertEquals(invalid, cublasDgetrsBatched(blas, 0, 2, 1, table, 1, pivots, table, 2, into, 1));
    assertEquals(-5, info[0]);
    assertEquals(invalid, cublasDgeqrfBatched(blas, 2, 2, table, 1, table, into, 1));
    assertEquals(-4, info[0]);
    assertEquals(invalid, cublasDgelsBatched(blas, 0, 2, 2, 1, table, 1, table, 2, into, null, 1));
    assertEquals(-5, info[0]);
  }

  @OnGpu
  void cusparseCopiesItsTotalsButStoresItsPivots() {
    cusparseHandle sparse = filled(new cusparseHandle(), it -> ok(cusparseCreate(it)));
    cusparseMatDescr plain = filled(new cusparseMatDescr(), it -> ok(cusparseCreateMatDescr(it)));
    Pointer total = OnDevice.allocate(4);
    Pointer perRow = OnDevice.allocate(8);
    ok(cusparseSnnz(sparse, 0, 2, 2, plain, up(1, 0, 2, 3), 2, perRow, total));
    assertEquals(3, OnDevice.ints(total, 1)[0]);
    ok(cusparseSnnz(sparse, 0, 2, 2, plain, up(1, 0, 2, 3), 2, perRow, new Pointer()));
    Pointer rows = OnDevice.upload(0, 1, 2);
    Pointer columns = OnDevice.upload(0, 1);
    Pointer rowsOfSum = OnDevice.allocate(12);
    ok(
        cusparseXcsrgeam2Nnz(
            sparse,
            2,
            2,
            plain,
            2,
            rows,
            columns,
            plain,
            2,
            rows,
            columns,
            plain,
            rowsOfSum,
            total,
            OnDevice.allocate(1 << 20)));
    assertEquals(2, OnDevice.ints(total, 1)[0]);

    csrilu02Info info = filled(new csrilu02Info(), it -> ok(cusparseCreateCsrilu02Info(it)));
    assertRefused(() -> cusparseXcsrilu02_zeroPivot(sparse, info, total), "position", ON_HOST);
    ok(cusparseScsrilu02_numericBoost(sparse, info, 0, new Pointer(), new Pointer()));
    long[] size = {-1};
    Pointer none = new Pointer();
    Pointer values = up(1, 2);
    ok(
        cusparseScsrgeam2_bufferSizeExt(
            sparse,
            2,
            2,
            doubles(1),
            plain,
            2,
            values,
            rows,
            columns,
            floats(1),
            plain,
            2,
            values,
            rows,
            columns,
            plain,
            floats(0, 0),
            rowsOfSum,
            none,
            size));
    assertTrue(size[0] >= 0);
  }

  private static cudnnTensorDescriptor tensor(int type) {
    cudnnTensorDescriptor tensor = new cudnnTensorDescriptor();
    ok(cudnnCreateTensorDescriptor(tensor));
    ok(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, type, 1, 4, 2, 2));
    return tensor;
  }

  @OnGpu
  @SuppressWarnings("deprecation")
  void cudnnSetsANarrowTensorFromAFloat() {
    cudnnHandle dnn = filled(new cudnnHandle(), it -> ok(cudnnCreate(it)));
    Pointer y = OnDevice.allocate(128);
    Map.of(CUDNN_DATA_HALF, 0x4200, CUDNN_DATA_BFLOAT16, 0x4040, CUDNN_DATA_INT8, 0x0303)
        .forEach(
            (type, three) -> {
              ok(cudnnSetTensor(dnn, tensor(type), y, floats(3)));
              assertEquals(three, down(y, 2).getShort());
            });
    Pointer half = Pointer.to(new short[] {0x4200});
    assertRefused(() -> cudnnSetTensor(dnn, tensor(CUDNN_DATA_HALF), y, half), "valuePtr");
  }
}
