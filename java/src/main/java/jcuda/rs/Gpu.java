package jcuda.rs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static jcuda.driver.CUpointer_attribute.CU_POINTER_ATTRIBUTE_RANGE_SIZE;
import static jcuda.driver.CUpointer_attribute.CU_POINTER_ATTRIBUTE_RANGE_START_ADDR;
import static jcuda.driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuDeviceGetCount;
import static jcuda.driver.JCudaDriver.cuDeviceGetName;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuMemAllocHost;
import static jcuda.driver.JCudaDriver.cuPointerGetAttributes;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.rs.Statuses.check;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import jcuda.CudaException;
import jcuda.KernelWords;
import jcuda.Pointer;
import jcuda.driver.CUgreenCtx;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import jcuda.runtime.cudaStream_t;

/**
 * One GPU, through its primary context, which the runtime API and the siblings use too.
 *
 * <pre>{@code
 * try (Gpu gpu = Gpu.open()) {
 *   FloatArray y = gpu.upload(new float[] {1, 2, 3});
 *   gpu.compile(source, "twice").run(Launch.over(3), 3, y);
 *   float[] doubled = y.toArray();
 * }
 * }</pre>
 *
 * <p>Any thread may use it and all that it makes, and none is left with a context. A failure of
 * CUDA's is always a {@link CudaException}, and use after closing an {@link IllegalStateException}.
 */
public final class Gpu extends ArraySource implements AutoCloseable {
  private final Context context;
  private final GpuStream defaultStream;

  private Gpu(int ordinal) {
    context = new Context(this, ordinal);
    defaultStream = new GpuStream(context.defaultQueue);
  }

  /** Returns the number of GPUs that can be used, which is 0 on a machine with no driver. */
  public static int count() {
    try {
      return countOrExplain();
    } catch (CudaException none) {
      return 0;
    }
  }

  /** Opens the first GPU. */
  public static Gpu open() {
    return open(0);
  }

  /**
   * Opens a GPU by its number.
   *
   * @throws CudaException with the reason, if there is no driver or no such GPU
   */
  public static Gpu open(int ordinal) {
    int count = countOrExplain();
    if (ordinal < 0 || ordinal >= count) {
      throw new CudaException("There is no GPU " + ordinal + ": CUDA sees " + count);
    }
    try {
      JCudaDriver.class.getMethod("cuGreenCtxDestroy", CUgreenCtx.class);
    } catch (NoSuchMethodException published) {
      throw new IllegalStateException(
          "Another jar's JCudaDriver hides that of jcuda-rs.jar; remove org.jcuda:jcuda, or put it"
              + " later on the class path");
    }
    return new Gpu(ordinal);
  }

  private static int countOrExplain() {
    int[] count = {0};
    try {
      check(cuInit(0));
      check(cuDeviceGetCount(count));
    } catch (UnsatisfiedLinkError noDriver) {
      throw new CudaException(noDriver.getMessage(), noDriver);
    }
    return count[0];
  }

  /** Returns its number. */
  public int ordinal() {
    return context.ordinal;
  }

  /** Returns the name of its model. */
  public String name() {
    byte[] name = new byte[256];
    withContext(() -> check(cuDeviceGetName(name, name.length, context.device)));
    return new String(name, UTF_8).split("\0", 2)[0];
  }

  /** Returns the value of a {@link jcuda.driver.CUdevice_attribute}. */
  public int attribute(int attribute) {
    return context.make(() -> context.attribute(attribute));
  }

  /** Returns its compute capability as one number: 90 for 9.0. */
  public int computeCapability() {
    return 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        + attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  }

  /** Returns the size of its memory. */
  public long totalBytes() {
    return context.make(context.pool::freeAndTotal)[1];
  }

  /** Returns the free memory, without that of closed arrays, which is kept for new ones. */
  public long freeBytes() {
    return context.make(context.pool::freeAndTotal)[0];
  }

  /** Waits for all work, and gives the memory of closed arrays back to the system. */
  public void trim() {
    synchronize();
    withContext(context.pool::trim);
  }

  /** Waits for all work on this GPU, that of other code in the process included. */
  public void synchronize() {
    withContext(() -> check(cuCtxSynchronize()));
  }

  /**
   * Returns CUDA's default stream, which is also that of JCuda's calls when they are given none.
   */
  @Override
  public GpuStream stream() {
    return defaultStream;
  }

  /** Returns a new stream, which does not wait for the default one. */
  public GpuStream newStream() {
    return context.make(
        () -> {
          CUstream handle = new CUstream();
          check(cuStreamCreate(handle, CU_STREAM_NON_BLOCKING));
          return new GpuStream(new WorkQueue(context, handle, false));
        });
  }

  /** Returns a stream over one of this GPU's that its owner destroys. It need not be closed. */
  public GpuStream borrow(CUstream stream) {
    return borrow(new cudaStream_t(Objects.requireNonNull(stream, "stream")));
  }

  /** Does the same for a stream of the runtime API. */
  public GpuStream borrow(cudaStream_t stream) {
    CUstream own = new CUstream(Objects.requireNonNull(stream, "stream"));
    return context.make(() -> new GpuStream(new WorkQueue(context, own, true)));
  }

  /**
   * Compiles CUDA C++ for this GPU, or takes the result from the disk cache.
   *
   * @param name the kernel as C++ names it, such as {@code add} or {@code maths::scale<double>}
   * @throws CompileException with the compiler's log
   */
  public Kernel compile(String source, String name) {
    return compile(Source.of(source), name);
  }

  /** Does the same for a source with a name, options or headers. */
  public Kernel compile(Source source, String name) {
    return compileAll(source, name).get(0);
  }

  /** Compiles several kernels at once, which then share the source's variables. */
  public List<Kernel> compileAll(Source source, String... names) {
    List<String> wanted = Arrays.asList(names.clone());
    if (wanted.isEmpty() || wanted.contains(null)) {
      throw new IllegalArgumentException(
          "The kernels to compile are " + wanted + "; name one or more");
    }
    Compiled code =
        Compiler.cachedOrNew(Objects.requireNonNull(source, "source"), wanted, computeCapability());
    return context.make(() -> Kernel.load(defaultStream, code, wanted));
  }

  /**
   * Loads a kernel from PTX, a cubin or a fat binary. These keep no types, so only the number and
   * the sizes of its arguments are checked.
   *
   * @param name its symbol, which C++ changes unless the kernel is {@code extern "C"}
   */
  public Kernel load(byte[] code, String name) {
    Compiled ready =
        Compiled.readyMade(
            Objects.requireNonNull(code, "code"), Objects.requireNonNull(name, "name"));
    return context
        .make(() -> Kernel.load(defaultStream, ready, Collections.singletonList(name)))
        .get(0);
  }

  /** Does the same for the text of PTX. */
  public Kernel load(String ptx, String name) {
    return load(ptx.getBytes(UTF_8), name);
  }

  /** Does the same for a file. */
  public Kernel load(Path file, String name) throws IOException {
    return load(Files.readAllBytes(file), name);
  }

  /** Returns a new array in pinned host memory, whose elements are arbitrary. */
  public ByteArray pinnedBytes(long length) {
    return pinned(Element.BYTE, length, ByteArray::new);
  }

  /** Returns an array over memory of CUDA's that its owner frees. It need not be closed. */
  public ByteArray borrowBytes(Pointer start, long length) {
    return borrowed(Element.BYTE, start, length, ByteArray::new);
  }

  /** Returns a new array in pinned host memory, whose elements are arbitrary. */
  public ShortArray pinnedShorts(long length) {
    return pinned(Element.SHORT, length, ShortArray::new);
  }

  /** Returns an array over memory of CUDA's that its owner frees. It need not be closed. */
  public ShortArray borrowShorts(Pointer start, long length) {
    return borrowed(Element.SHORT, start, length, ShortArray::new);
  }

  /** Returns a new array in pinned host memory, whose elements are arbitrary. */
  public IntArray pinnedInts(long length) {
    return pinned(Element.INT, length, IntArray::new);
  }

  /** Returns an array over memory of CUDA's that its owner frees. It need not be closed. */
  public IntArray borrowInts(Pointer start, long length) {
    return borrowed(Element.INT, start, length, IntArray::new);
  }

  /** Returns a new array in pinned host memory, whose elements are arbitrary. */
  public LongArray pinnedLongs(long length) {
    return pinned(Element.LONG, length, LongArray::new);
  }

  /** Returns an array over memory of CUDA's that its owner frees. It need not be closed. */
  public LongArray borrowLongs(Pointer start, long length) {
    return borrowed(Element.LONG, start, length, LongArray::new);
  }

  /** Returns a new array in pinned host memory, whose elements are arbitrary. */
  public FloatArray pinnedFloats(long length) {
    return pinned(Element.FLOAT, length, FloatArray::new);
  }

  /** Returns an array over memory of CUDA's that its owner frees. It need not be closed. */
  public FloatArray borrowFloats(Pointer start, long length) {
    return borrowed(Element.FLOAT, start, length, FloatArray::new);
  }

  /** Returns a new array in pinned host memory, whose elements are arbitrary. */
  public DoubleArray pinnedDoubles(long length) {
    return pinned(Element.DOUBLE, length, DoubleArray::new);
  }

  /** Returns an array over memory of CUDA's that its owner frees. It need not be closed. */
  public DoubleArray borrowDoubles(Pointer start, long length) {
    return borrowed(Element.DOUBLE, start, length, DoubleArray::new);
  }

  /**
   * Runs calls of JCuda or its siblings with this GPU's context current, and then restores the
   * thread's own. A virtual thread keeps its carrier meanwhile.
   */
  public void withContext(Runnable calls) {
    Objects.requireNonNull(calls, "calls");
    context.lifetime.during(() -> context.run(calls));
  }

  /**
   * Closes all that it has made, the youngest first, and waits for their work.
   *
   * @throws CudaException if a kernel has failed; all is closed nonetheless
   */
  @Override
  public void close() {
    Lifetime.reportLeaks();
    context.lifetime.close();
  }

  private <A> A pinned(Element<?> element, long length, Maker<A> maker) {
    long bytes = element.bytesOf(length);
    return context.make(
        () -> {
          Pointer memory = new Pointer();
          if (bytes > 0
              && !Statuses.succeedsUnless(
                  CUDA_ERROR_OUT_OF_MEMORY, () -> cuMemAllocHost(memory, bytes))) {
            throw new OutOfGpuMemoryException(
                element.describe(length) + " needs " + bytes + " bytes, which the host cannot pin");
          }
          return over(Allocation.Kind.PINNED, KernelWords.valueOf(memory), element, length, maker);
        });
  }

  private <A> A borrowed(Element<?> element, Pointer start, long length, Maker<A> maker) {
    long address = Addresses.of(start);
    long bytes = element.bytesOf(length);
    return context.make(
        () -> {
          long has = bytes == 0 ? 0 : bytesFrom(address);
          if (has < bytes || address % element.bytes != 0) {
            throw new IllegalArgumentException(
                String.format(
                    "Cannot borrow %s at %#x: it needs %s bytes of CUDA's at a multiple of %s, and"
                        + " there are %s",
                    element.describe(length), address, bytes, element.bytes, has));
          }
          return over(Allocation.Kind.BORROWED, address, element, length, maker);
        });
  }

  /** To the end of the allocation or reservation, or 0 for an address that CUDA does not know. */
  private static long bytesFrom(long address) {
    long[] start = {0};
    long[] size = {0};
    int[] range = {CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    Pointer answers = Pointer.to(Pointer.to(start), Pointer.to(size));
    check(cuPointerGetAttributes(2, range, answers, Addresses.devicePointer(address)));
    return Math.max(0, start[0] + size[0] - address);
  }

  private <A> A over(
      Allocation.Kind kind, long address, Element<?> element, long length, Maker<A> maker) {
    long bytes = element.bytesOf(length);
    Supplier<String> name = () -> element.describe(length);
    return maker.make(length, owner -> new Allocation(owner, context, kind, address, bytes, name));
  }
}
