package jcuda.rs;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;
import static jcuda.driver.CUresult.CUDA_ERROR_NOT_FOUND;
import static jcuda.driver.CUresult.CUDA_SUCCESS;
import static jcuda.driver.JCudaDriver.cuFuncGetAttribute;
import static jcuda.driver.JCudaDriver.cuFuncSetAttribute;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleUnload;
import static jcuda.rs.internal.work.Statuses.check;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import jcuda.CudaException;
import jcuda.KernelWords;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.rs.internal.Reasons;
import jcuda.rs.internal.calls.LaunchBlock;
import jcuda.rs.internal.calls.Parameters;
import jcuda.rs.internal.work.Context;
import jcuda.rs.internal.work.Lifetime;
import jcuda.rs.internal.work.Mode;
import jcuda.rs.internal.work.Statuses;
import jcuda.rs.internal.work.Step;
import jcuda.rs.internal.work.WorkQueue;
import jcuda.runtime.cudaKernel_t;

/**
 * A function that runs on the GPU. It belongs to its {@link Gpu}, so it need not be closed.
 *
 * <p>Each argument must suit its parameter: a {@code float} takes a float and never a double, an
 * integer may be widened, a pointer takes a {@link GpuArray} of its type, a Pointer or null, and a
 * struct takes a {@link Struct} of its size.
 */
public final class Kernel implements AutoCloseable {
  private final GpuStream defaultStream;
  private final Context context;
  private final String name;
  private final String log;
  private final CUfunction handle = new CUfunction();
  private final long address;
  private final int mostThreads;

  /** Null if neither the compiler nor the driver has told them. */
  private final CType[] parameters;

  private final Lifetime lifetime;

  /** CUDA gives more shared memory than this only when it is asked to. */
  private volatile int sharedBytesAllowed;

  private Kernel(
      GpuStream defaultStream,
      CUmodule module,
      Lifetime code,
      String name,
      Compiled compiled,
      int index) {
    this.defaultStream = defaultStream;
    this.context = defaultStream.queue.context;
    this.name = name;
    this.log = compiled.log;
    String symbol = compiled.symbols.get(index);
    if (!Statuses.succeedsUnless(
        CUDA_ERROR_NOT_FOUND, () -> cuModuleGetFunction(handle, module, symbol))) {
      throw Reasons.exception(
          "CUDA_ERROR_NOT_FOUND", Reasons.ofLookup(CUDA_ERROR_NOT_FOUND, symbol));
    }
    address = KernelWords.valueOf(handle);
    mostThreads = attributeOf(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    parameters = merged(Mangling.parametersOf(compiled.signatures.get(index)), parameterSizes());
    code.holdAgain();
    lifetime = defaultStream.gpu.lifetime.child(null, () -> "The kernel " + name, code::drop);
  }

  /** Runs within the context. The code is unloaded with the last of its kernels. */
  static List<Kernel> load(GpuStream defaultStream, Compiled compiled, List<String> names) {
    Context context = defaultStream.queue.context;
    CUmodule module = new CUmodule();
    int status = cuModuleLoadData(module, compiled.code);
    if (status != CUDA_SUCCESS) {
      throw Reasons.exception(CUresult.stringFor(status), Reasons.ofCode(status, compiled.code));
    }
    Lifetime code =
        defaultStream.gpu.lifetime.child(
            null, () -> "The code", () -> context.cleanUp(() -> cuModuleUnload(module)));
    code.hold();
    try {
      List<Kernel> kernels = new ArrayList<>();
      for (String name : names) {
        kernels.add(new Kernel(defaultStream, module, code, name, compiled, kernels.size()));
      }
      return Collections.unmodifiableList(kernels);
    } finally {
      code.close();
      code.drop();
    }
  }

  /** Null with a driver older than CUDA 12.4. */
  private List<Integer> parameterSizes() {
    int[] sizes = Parameters.sizesOf(address);
    return sizes == null ? null : Arrays.stream(sizes).boxed().collect(Collectors.toList());
  }

  private static CType[] merged(List<CType> types, List<Integer> sizes) {
    if (sizes == null) {
      return types == null ? null : types.toArray(new CType[0]);
    }
    CType[] merged = new CType[sizes.size()];
    boolean hasTypes = types != null && types.size() == merged.length;
    for (int i = 0; i < merged.length; i++) {
      merged[i] = hasTypes ? types.get(i).withSize(sizes.get(i)) : CType.unknown(sizes.get(i));
    }
    return merged;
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
    if (parameters != null && arguments.length != parameters.length) {
      throw new IllegalArgumentException(
          this + " takes " + parameters.length + " arguments, not " + arguments.length);
    }
    GpuStream stream = launch.stream == null ? defaultStream : launch.stream;
    context.requireOwn(stream.queue.context, "The stream");
    Launch.Shape shape = launch.shapeFor(mostThreads, this);
    Step step = stream.step();
    try {
      step.holdCode(lifetime, this);
      enqueue(launch, shape, arguments, step);
    } finally {
      step.end();
    }
  }

  private void enqueue(Launch launch, Launch.Shape shape, Object[] arguments, Step step) {
    long[] words = new long[arguments.length];
    for (int i = 0; i < words.length; i++) {
      Object argument = arguments[i];
      if (!parameter(i).accepts(argument)) {
        throw mismatch(
            i, " is " + Values.describe(argument) + ", not " + parameter(i).describe(), null);
      }
      Mode mode = parameter(i).pointsToConst() ? Mode.READ : Mode.WRITE;
      if (argument instanceof GpuArray) {
        ((GpuArray<?>) argument).span.addTo(step, mode);
      } else if (argument instanceof Struct) {
        ((Struct) argument).arrays.forEach(array -> array.span.addTo(step, mode));
      }
      try {
        words[i] = Values.bitsOf(argument);
      } catch (IllegalArgumentException noAddress) {
        throw mismatch(
            i, " points to Java memory, which the GPU cannot reach; upload it", noAddress);
      }
      if (argument instanceof Pointer) {
        step.addAddress(words[i], mode);
      }
    }
    if (shape.isEmpty) {
      return;
    }
    if (launch.sharedBytes > sharedBytesAllowed) {
      allowSharedBytes(launch);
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
    for (int i = 0; i < words.length; i++) {
      if (arguments[i] instanceof Struct) {
        call.add(((Struct) arguments[i]).bytes);
      } else {
        call.add(words[i]);
      }
    }
    int status = call.launch(context.address, address, queue.address);
    if (status != CUDA_SUCCESS) {
      try {
        context.call(() -> status);
      } catch (CudaException failure) {
        throw new CudaException(failure.getMessage() + ", at " + this + " with " + launch, failure);
      }
    }
    step.queued(this);
  }

  private CType parameter(int index) {
    return parameters == null ? CType.unknown(0) : parameters[index];
  }

  private IllegalArgumentException mismatch(int index, String complaint, Throwable cause) {
    return new IllegalArgumentException(this + ": argument " + (index + 1) + complaint, cause);
  }

  private synchronized void allowSharedBytes(Launch launch) {
    if (launch.sharedBytes <= sharedBytesAllowed) {
      return;
    }
    context.run(
        () -> {
          int most =
              context.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)
                  - attributeOf(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
          if (launch.sharedBytes > most) {
            throw launch.refusal(this, "this GPU has " + most + " such bytes for it");
          }
          check(
              cuFuncSetAttribute(
                  handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, launch.sharedBytes));
        });
    sharedBytesAllowed = launch.sharedBytes;
  }

  private int attributeOf(int attribute) {
    int[] value = {0};
    check(cuFuncGetAttribute(value, attribute, handle));
    return value[0];
  }

  /** Returns the compiler's warnings, or nothing. */
  public String log() {
    return log;
  }

  /** Returns the most threads that a block can have. */
  public int maxThreadsPerBlock() {
    return mostThreads;
  }

  /** Returns the kernel for the driver API, which is valid until it is closed. */
  public CUfunction handle() {
    lifetime.requireOpen();
    lifetime.handOut();
    return new CUfunction(new cudaKernel_t(handle));
  }

  /** Unloads its code, unless a graph or another kernel still needs that. */
  @Override
  public void close() {
    lifetime.close();
  }

  /** Returns its signature, such as {@code saxpy(int, float, const float*, float*)}. */
  @Override
  public String toString() {
    String listed = parameters == null ? "[...]" : Arrays.toString(parameters);
    return name + "(" + listed.substring(1, listed.length() - 1) + ")";
  }
}
