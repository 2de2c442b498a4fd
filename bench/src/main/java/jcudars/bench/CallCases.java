package jcudars.bench;

import static jcuda.driver.CUevent_flags.CU_EVENT_DISABLE_TIMING;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.jcublas.JCublas2.cublasCreate;
import static jcuda.jcublas.JCublas2.cublasSaxpy;
import static jcuda.jcublas.JCublas2.cublasSetStream;
import static jcuda.jcublas.JCublas2.cublasSgemm;
import static jcudars.bench.Checks.check;
import static jcudars.bench.Checks.require;

import java.util.Arrays;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import jcuda.jcublas.cublasHandle;
import jcuda.runtime.cudaStream_t;
import jcudars.bench.Sampler.Timing;

/** Short calls that only JCuda's contenders are asked for. A failed driver call throws. */
final class CallCases {
  private static final int BATCH = 200;
  private static final int SIDE = 16;
  private static final int SQUARE = SIDE * SIDE;

  private final boolean kernelsRun;
  private final CUcontext context = new CUcontext();
  private final CUstream stream = new CUstream();
  private final CUevent event = new CUevent();
  private final CUdeviceptr squares = new CUdeviceptr();
  private cublasHandle blas;

  CallCases(boolean kernelsRun) {
    this.kernelsRun = kernelsRun;
    JCudaDriver.cuCtxGetCurrent(context);
    JCudaDriver.cuStreamCreate(stream, CU_STREAM_NON_BLOCKING);
    JCudaDriver.cuEventCreate(event, CU_EVENT_DISABLE_TIMING);
    JCudaDriver.cuMemAlloc(squares, 2 * SQUARE * Float.BYTES);
  }

  /** The words are the milliseconds, "CALL" and the case. */
  double[] answer(String[] words) {
    int millis = Integer.parseInt(words[0]);
    double nanoseconds =
        switch (words[2]) {
          case "SAXPY", "SGEMM" -> blas(millis, words[2].equals("SGEMM"));
          case "MEMORY" -> sample(millis, CallCases::allocateAndFree).nanoseconds();
          case "EVENT" -> sample(millis, CallCases::createAndDestroyEvent).nanoseconds();
          case "STREAM" -> sample(millis, CallCases::createAndDestroyStream).nanoseconds();
          case "CONTEXT" -> sample(millis, this::pushAndPop).nanoseconds();
          case "RECORD" ->
              sample(millis, () -> JCudaDriver.cuEventRecord(event, stream)).nanoseconds();
          default -> throw new IllegalArgumentException("unknown case " + words[2]);
        };
    return new double[] {nanoseconds};
  }

  private Timing sample(int millis, Runnable call) {
    return Sampler.sample(millis, BATCH, call, () -> JCudaDriver.cuStreamSynchronize(stream));
  }

  private static void allocateAndFree() {
    CUdeviceptr memory = new CUdeviceptr();
    JCudaDriver.cuMemAlloc(memory, 4096);
    JCudaDriver.cuMemFree(memory);
  }

  private static void createAndDestroyEvent() {
    CUevent made = new CUevent();
    JCudaDriver.cuEventCreate(made, CU_EVENT_DISABLE_TIMING);
    JCudaDriver.cuEventDestroy(made);
  }

  private static void createAndDestroyStream() {
    CUstream made = new CUstream();
    JCudaDriver.cuStreamCreate(made, CU_STREAM_NON_BLOCKING);
    JCudaDriver.cuStreamDestroy(made);
  }

  private void pushAndPop() {
    JCudaDriver.cuCtxPushCurrent(context);
    JCudaDriver.cuCtxPopCurrent(context);
  }

  /** Each call adds to a sum, with its factors in Java arrays. plain.c does the same. */
  private double blas(int millis, boolean product) {
    if (blas == null) {
      blas = new cublasHandle();
      check(cublasCreate(blas));
      check(cublasSetStream(blas, new cudaStream_t(stream)));
    }
    float[] values = new float[2 * SQUARE];
    Arrays.fill(values, 0, SQUARE, 1);
    JCudaDriver.cuMemcpyHtoD(squares, Pointer.to(values), values.length * Float.BYTES);
    JCudaDriver.cuCtxSynchronize();
    Pointer one = Pointer.to(new float[] {1});
    Pointer x = squares;
    Pointer y = squares.withByteOffset(SQUARE * Float.BYTES);
    Runnable call =
        product
            ? () ->
                check(
                    cublasSgemm(blas, 0, 0, SIDE, SIDE, SIDE, one, x, SIDE, x, SIDE, one, y, SIDE))
            : () -> check(cublasSaxpy(blas, SQUARE, one, x, 1, y, 1));
    Timing timing = sample(millis, call);
    JCudaDriver.cuMemcpyDtoH(Pointer.to(values), squares, values.length * Float.BYTES);
    require(
        !kernelsRun || values[SQUARE] == timing.runs() * (product ? SIDE : 1), "a sum is wrong");
    return timing.nanoseconds();
  }
}
