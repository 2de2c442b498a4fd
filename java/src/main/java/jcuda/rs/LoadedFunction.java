package jcuda.rs;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH;
import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;
import static jcuda.driver.CUresult.CUDA_ERROR_NOT_FOUND;
import static jcuda.rs.internal.calls.Driver.cuFuncGetAttribute;
import static jcuda.rs.internal.calls.Driver.cuFuncSetAttribute;
import static jcuda.rs.internal.calls.Driver.cuModuleGetFunction;
import static jcuda.rs.internal.calls.Driver.cuOccupancyMaxActiveBlocksPerMultiprocessor;
import static jcuda.rs.internal.work.Statuses.check;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import jcuda.CudaException;
import jcuda.Internals;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.rs.internal.calls.Parameters;
import jcuda.rs.internal.calls.Reasons;
import jcuda.rs.internal.compile.CType;
import jcuda.rs.internal.compile.Code;
import jcuda.rs.internal.work.Context;

/** A kernel in loaded code, with what is known of it. Several {@link Kernel}s may share one. */
final class LoadedFunction {
  final String name;
  final CUfunction handle = new CUfunction();
  final long address;
  final int mostThreads;

  /** What {@code __cluster_dims__} says, or null. */
  final int[] cluster;

  /** Null if neither the compiler nor the driver has told them. */
  final Parameter[] parameters;

  private final Context context;
  private final Code code;
  private final int index;
  private final AtomicReferenceArray<StructLayout> layouts;

  /** CUDA gives more shared memory than this only when it is asked to. */
  volatile int sharedBytesAllowed;

  /** Runs within the context. */
  LoadedFunction(Context context, CUmodule module, Code code, int index, String name) {
    this.context = context;
    this.code = code;
    this.index = index;
    this.name = name;
    String symbol = code.symbol(index);
    int status = cuModuleGetFunction(handle, module, symbol);
    if (status == CUDA_ERROR_NOT_FOUND) {
      throw new CudaException(status, "CUDA_ERROR_NOT_FOUND: " + Reasons.ofLookup(status, symbol));
    }
    check(status);
    address = Internals.valueOf(handle);
    mostThreads = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    cluster = ownCluster();
    CType[] types = code.parameters(index, Parameters.sizesOf(address));
    parameters = types == null ? null : new Parameter[types.length];
    for (int i = 0; types != null && i < types.length; i++) {
      parameters[i] = new Parameter(types[i]);
    }
    layouts = new AtomicReferenceArray<>(types == null ? 0 : types.length);
  }

  private int[] ownCluster() {
    boolean mayHaveOne = context.attribute(CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH) != 0;
    int width = mayHaveOne ? attribute(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH) : 0;
    return width == 0
        ? null
        : new int[] {
          width,
          attribute(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
          attribute(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH)
        };
  }

  /** The first call for a struct has NVRTC describe it, unless the disk cache knows. */
  StructLayout layoutOf(int parameter) {
    if (parameters == null) {
      return new StructLayout(Parameter.UNKNOWN, null);
    }
    if (layouts.get(parameter) == null) {
      Parameter whole = parameters[parameter];
      CType members = whole.type.kind == CType.Kind.NAMED ? code.layoutOf(index, parameter) : null;
      layouts.compareAndSet(parameter, null, new StructLayout(whole, members));
    }
    return layouts.get(parameter);
  }

  /** Lets its blocks have so much dynamic shared memory. Returns the most that they can have. */
  synchronized int allowSharedBytes(int bytes) {
    return context.get(
        () -> {
          int most =
              context.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)
                  - attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
          if (bytes > sharedBytesAllowed && bytes <= most) {
            check(
                cuFuncSetAttribute(handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes));
            sharedBytesAllowed = bytes;
          }
          return most;
        });
  }

  int residentBlocks(int threads, int sharedBytes) {
    if (threads > mostThreads || sharedBytes > allowSharedBytes(sharedBytes)) {
      return 0;
    }
    return context.get(
        () -> {
          int[] blocks = {0};
          check(cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, handle, threads, sharedBytes));
          return blocks[0] * context.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
        });
  }

  private int attribute(int attribute) {
    int[] value = {0};
    check(cuFuncGetAttribute(value, attribute, handle));
    return value[0];
  }

  @Override
  public String toString() {
    String listed = parameters == null ? "[...]" : Arrays.toString(parameters);
    return name + "(" + listed.substring(1, listed.length() - 1) + ")";
  }
}
