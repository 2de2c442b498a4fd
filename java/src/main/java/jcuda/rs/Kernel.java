package jcuda.rs;

import static jcuda.driver.CUresult.CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
import static jcuda.driver.CUresult.CUDA_SUCCESS;

import java.util.Objects;
import java.util.function.Supplier;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.rs.internal.calls.LaunchBlock;
import jcuda.rs.internal.work.Lifetime;
import jcuda.rs.internal.work.Mode;
import jcuda.rs.internal.work.Step;
import jcuda.rs.internal.work.WorkQueue;
import jcuda.runtime.cudaKernel_t;

/**
 * A function that runs on the GPU. It belongs to its {@link Gpu}, so it need not be closed.
 *
 * <p>Each argument must suit its parameter: a {@code float} takes a float and never a double, an
 * integer any integer that fits, a pointer a {@link GpuArray} of its type, a Pointer or null, and a
 * struct a {@link Struct} with its members.
 */
public final class Kernel implements AutoCloseable {
  private final Gpu gpu;
  private final LoadedCode code;
  private final LoadedFunction function;

  /** Keeps code with variables from being collected, as their arrays do. Null for other code. */
  private final Span.Whole owner;

  /** Under which the Gpu remembers the code, or null. */
  private final Object key;

  private final Lifetime lifetime;

  /** A kernel's name and end, for its lifetime, which must not refer to the kernel. */
  static final class End implements Runnable, Supplier<String> {
    private final LoadedCode code;
    private final String name;

    End(LoadedCode code, String name) {
      this.code = code;
      this.name = name;
    }

    @Override
    public void run() {
      code.removeUser();
    }

    @Override
    public String get() {
      return "The kernel " + name;
    }
  }

  /** The caller holds the code's lifetime, and has counted this among its users. */
  Kernel(Gpu gpu, LoadedCode code, LoadedFunction function, Span.Whole owner, Object key) {
    this.gpu = gpu;
    this.code = code;
    this.function = function;
    this.owner = owner;
    this.key = key;
    End end = new End(code, function.name);
    lifetime = code.lifetime.child(owner == null ? this : null, end, end);
  }

  /**
   * Queues the kernel, and returns without waiting.
   *
   * @throws IllegalArgumentException with the kernel's signature, if the arguments do not suit it
   */
  public void run(Launch launch, Object... arguments) {
    if (arguments == null) {
      // That is what Java makes of a lone null.
      run(launch, new Object[1]);
      return;
    }
    Parameter[] parameters = function.parameters;
    if (parameters != null && arguments.length != parameters.length) {
      throw new IllegalArgumentException(
          this + " takes " + parameters.length + " arguments, not " + arguments.length);
    }
    GpuStream stream = launch.stream == null ? gpu.stream() : launch.stream;
    gpu.context.requireOwn(stream.queue.context, "The stream");
    Launch.Shape shape = launch.shapeFor(function);
    Step step = stream.step();
    try {
      step.holdCode(lifetime, this);
      long[] words = new long[arguments.length];
      byte[][] structs = null;
      for (int i = 0; i < words.length; i++) {
        if (arguments[i] instanceof Struct) {
          structs = structs == null ? new byte[words.length][] : structs;
          structs[i] = take(i, (Struct) arguments[i], step);
        } else {
          words[i] =
              take(i, parameters == null ? Parameter.UNKNOWN : parameters[i], arguments[i], step);
        }
      }
      if (!shape.isEmpty) {
        enqueue(launch, shape, words, structs, step);
      }
    } finally {
      step.end();
    }
  }

  private long take(int index, Parameter parameter, Object argument, Step step) {
    if (!parameter.accepts(argument)) {
      throw mismatch(index, parameter.complaintAbout(argument), null);
    }
    long word;
    try {
      word = Values.bitsOf(argument);
    } catch (IllegalArgumentException noAddress) {
      throw mismatch(
          index, "points to Java memory, which the GPU cannot reach; upload it", noAddress);
    }
    if (!parameter.isAligned(word)) {
      throw mismatch(index, parameter.complaintAbout(argument), null);
    }
    use(argument, parameter.mode, step);
    return word;
  }

  private byte[] take(int index, Struct struct, Step step) {
    StructLayout layout = function.layoutOf(index);
    StructLayout.Fit fit;
    try {
      fit = layout.fit(struct);
    } catch (IllegalArgumentException misfit) {
      throw mismatch(index, misfit.getMessage(), null);
    }
    for (int i = 0; i < fit.modes.length; i++) {
      use(struct.values.get(i).value, fit.modes[i], step);
    }
    return fit.bytes;
  }

  private static void use(Object value, Mode mode, Step step) {
    if (value instanceof GpuArray) {
      ((GpuArray<?>) value).span.addTo(step, mode);
    } else if (value instanceof Pointer) {
      step.addAddress(Values.bitsOf(value), mode);
    }
  }

  private IllegalArgumentException mismatch(int index, String complaint, Throwable cause) {
    return new IllegalArgumentException(
        this + ": argument " + (index + 1) + " " + complaint, cause);
  }

  private void enqueue(
      Launch launch, Launch.Shape shape, long[] words, byte[][] structs, Step step) {
    if (launch.sharedBytes > function.sharedBytesAllowed) {
      int most = function.allowSharedBytes(launch.sharedBytes);
      if (launch.sharedBytes > most) {
        throw launch.refusal(function, "this GPU has " + most + " such bytes for it");
      }
    }
    if (owner != null) {
      code.variables.addTo(step);
    }
    WorkQueue queue = step.begin();
    int[] grid = shape.grid;
    int[] block = shape.block;
    int[] cluster = launch.cluster;
    LaunchBlock call = LaunchBlock.take();
    call.shape(grid[0], grid[1], grid[2], block[0], block[1], block[2], launch.sharedBytes);
    if (cluster[0] != 0) {
      call.cluster(cluster[0], cluster[1], cluster[2]);
    }
    if (launch.isCooperative) {
      call.cooperative();
    }
    for (int i = 0; i < words.length; i++) {
      if (structs != null && structs[i] != null) {
        call.add(structs[i]);
      } else {
        call.add(words[i]);
      }
    }
    int status = call.launch(gpu.context.address, function.address, queue.address);
    if (status != CUDA_SUCCESS) {
      fail(status, launch, block[0] * block[1] * block[2]);
    }
    step.queued(this);
  }

  private void fail(int status, Launch launch, int threads) {
    if (status == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE) {
      int most = function.residentBlocks(threads, launch.sharedBytes);
      throw launch.refusal(function, "this GPU runs at most " + most + " such blocks at a time");
    }
    try {
      gpu.context.call(() -> status);
    } catch (CudaException failure) {
      throw new CudaException(failure.getMessage() + ", at " + this + " with " + launch, failure);
    }
  }

  /**
   * Returns a {@code __constant__} or {@code __device__} variable of its source, as an array of the
   * variable's own type: a {@link FloatArray} for {@code float weights[3][3]}, and a {@link
   * ByteArray} for a struct. The kernels of one {@link Gpu#compileAll} share it, their launches
   * keep their order with other work on it, and it ends when they are all closed.
   *
   * @param name as C++ names it, such as {@code filter::weights}
   * @throws IllegalArgumentException with the names that there are, if this is none of them
   */
  public GpuArray<?> variable(String name) {
    return variableOf(name, null);
  }

  /** Does the same, and refuses a variable that does not hold elements of this type. */
  public GpuArray<?> variable(String name, Type type) {
    return variableOf(name, Objects.requireNonNull(type, "type"));
  }

  /** Does the same for floats. */
  public FloatArray floats(String variable) {
    return (FloatArray) variable(variable, Type.F32);
  }

  /** Does the same for doubles. */
  public DoubleArray doubles(String variable) {
    return (DoubleArray) variable(variable, Type.F64);
  }

  /** Does the same for integers of 32 bits. */
  public IntArray ints(String variable) {
    return (IntArray) variable(variable, Type.I32);
  }

  /** Does the same for integers of 64 bits. */
  public LongArray longs(String variable) {
    return (LongArray) variable(variable, Type.I64);
  }

  private GpuArray<?> variableOf(String name, Type type) {
    Objects.requireNonNull(name, "name");
    lifetime.hold(this);
    try {
      return GpuArray.of(code.variables.take(gpu, name, type, owner));
    } finally {
      lifetime.drop();
    }
  }

  /** Returns the compiler's warnings, or nothing. */
  public String log() {
    return code.code.log();
  }

  /** Returns the most threads that a block can have. */
  public int maxThreadsPerBlock() {
    return function.mostThreads;
  }

  /**
   * Returns how many blocks of it the GPU runs at a time, which is the most that a {@link
   * Launch#cooperative} launch can have. It is 0 for a block that is too large.
   */
  public int residentBlocks(int threadsPerBlock, int sharedBytes) {
    if (threadsPerBlock < 1 || sharedBytes < 0) {
      throw new IllegalArgumentException(
          "No block has " + threadsPerBlock + " threads and " + sharedBytes + " shared bytes");
    }
    lifetime.hold(this);
    try {
      return function.residentBlocks(threadsPerBlock, sharedBytes);
    } finally {
      lifetime.drop();
    }
  }

  /** Returns the kernel for the driver API, which is valid until it is closed. */
  public CUfunction handle() {
    lifetime.requireOpen();
    lifetime.handOut();
    gpu.kernels.keep(this);
    return new CUfunction(new cudaKernel_t(function.handle));
  }

  /** Unloads its code, unless a graph or another kernel still needs that. */
  @Override
  public void close() {
    lifetime.close();
    gpu.kernels.closed(this, code, key);
  }

  /** Returns its signature, such as {@code saxpy(int, float, const float*, float*)}. */
  @Override
  public String toString() {
    return function.toString();
  }
}
