package example;

import static jcuda.jcublas.JCublas2.cublasCreate;
import static jcuda.jcublas.JCublas2.cublasDestroy;
import static jcuda.jcublas.JCublas2.cublasSetPointerMode;
import static jcuda.jcublas.JCublas2.cublasSetStream;
import static jcuda.jcublas.JCublas2.cublasSgemv;
import static jcuda.jcublas.JCublas2.cublasSnrm2;
import static jcuda.jcublas.cublasOperation.CUBLAS_OP_N;
import static jcuda.jcublas.cublasPointerMode.CUBLAS_POINTER_MODE_DEVICE;

import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import jcuda.Pointer;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasHandle;
import jcuda.rs.Access;
import jcuda.rs.FloatArray;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.Graph;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcuda.rs.Source;

/**
 * Finds a matrix's largest eigenvalue. One step, in which a kernel feeds cuBLAS, is recorded as a
 * graph and then replayed. It needs {@code org.jcuda:jcublas} on the class path.
 */
public final class PowerIteration {
  private static final int SIZE = 512;
  private static final int STEPS = 100;

  private static final String SOURCE =
      String.join(
          "\n",
          "// All ones, and twos on the diagonal: the largest eigenvalue is n + 1.",
          "__global__ void build(int n, float *matrix) {",
          "  int row = blockIdx.x * blockDim.x + threadIdx.x;",
          "  int column = blockIdx.y * blockDim.y + threadIdx.y;",
          "  if (row < n && column < n) matrix[row + column * n] = row == column ? 2 : 1;",
          "}",
          "__global__ void divide(int n, const float *vector, const float *norm, float *unit) {",
          "  int i = blockIdx.x * blockDim.x + threadIdx.x;",
          "  if (i < n) unit[i] = vector[i] / *norm;",
          "}");

  private PowerIteration() {}

  public static void main(String[] args) {
    JCublas2.setExceptionsEnabled(true);
    float[] start = new float[SIZE];
    start[0] = 1;
    try (Gpu gpu = Gpu.open();
        GpuStream stream = gpu.newStream();
        FloatArray matrix = stream.allocateFloats(SIZE * SIZE);
        FloatArray vector = stream.upload(start);
        FloatArray unit = stream.allocateFloats(SIZE);
        FloatArray norm = stream.upload(new float[] {1});
        FloatArray oneAndZero = stream.upload(new float[] {1, 0})) {
      List<Kernel> kernels = gpu.compileAll(Source.of(SOURCE), "build", "divide");
      kernels.get(0).run(Launch.over(SIZE, SIZE).on(stream), SIZE, matrix);

      cublasHandle blas = new cublasHandle();
      gpu.withContext(
          () -> {
            cublasCreate(blas);
            // A graph cannot wait for a result, so the norm stays on the device.
            cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
          });
      Consumer<Access.Scope> multiply =
          scope -> {
            Pointer one = scope.pointer(oneAndZero);
            Pointer zero = scope.pointer(oneAndZero.slice(1, 2));
            Pointer a = scope.pointer(matrix);
            Pointer x = scope.pointer(unit);
            Pointer y = scope.pointer(vector);
            cublasSetStream(blas, scope.runtimeStream());
            cublasSgemv(blas, CUBLAS_OP_N, SIZE, SIZE, one, a, SIZE, x, 1, zero, y, 1);
            cublasSnrm2(blas, SIZE, y, 1, scope.pointer(norm));
          };
      Runnable step =
          () -> {
            kernels.get(1).run(Launch.over(SIZE), SIZE, vector, norm, unit);
            stream.access().reads(matrix, unit, oneAndZero).writes(vector, norm).run(multiply);
          };
      try (Graph graph = stream.capture(step)) {
        for (int i = 0; i < STEPS; i++) {
          graph.run(stream);
        }
        System.out.printf(Locale.ROOT, "The largest eigenvalue is %.1f.%n", norm.get(0));
      } finally {
        gpu.withContext(() -> cublasDestroy(blas));
      }
    }
  }
}
