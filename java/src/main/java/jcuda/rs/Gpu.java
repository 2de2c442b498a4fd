package jcuda.rs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static jcuda.rs.internal.calls.Driver.cuDeviceGetCount;
import static jcuda.rs.internal.calls.Driver.cuDeviceGetName;
import static jcuda.rs.internal.calls.Driver.cuInit;
import static jcuda.rs.internal.work.Statuses.check;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import jcuda.CudaException;
import jcuda.Internals;
import jcuda.Pointer;
import jcuda.driver.CUstream;
import jcuda.rs.internal.memory.Pool;
import jcuda.rs.internal.work.Capture;
import jcuda.rs.internal.work.Context;
import jcuda.rs.internal.work.Lifetime;
import jcuda.rs.internal.work.Statuses;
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
  final Context context;
  final Pool pool;
  final Lifetime lifetime;
  final Kernels kernels;
  private final GpuStream defaultStream;
  private final Attachments attachments = new Attachments();

  private Gpu(Device device) {
    context = device.context;
    pool = device.pool;
    int ordinal = context.ordinal;
    lifetime = Lifetime.root(this, () -> "Gpu " + ordinal, device::release);
    defaultStream = GpuStream.over(this, context.defaultQueue);
    kernels = new Kernels(this);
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
   * @throws CudaException with the reason, if there is no driver or no such GPU, or it is lost
   */
  public static Gpu open(int ordinal) {
    WarmUp.begin();
    int count = countOrExplain();
    if (ordinal < 0 || ordinal >= count) {
      throw new CudaException("There is no GPU " + ordinal + ": CUDA sees " + count);
    }
    if (!Internals.HAS_OWN_CLASSES) {
      throw new IllegalStateException(
          "Another jar's JCuda classes hide those of jcuda-rs.jar; remove org.jcuda:jcuda, or put"
              + " it later on the class path");
    }
    try {
      return new Gpu(Device.acquire(ordinal));
    } catch (CudaException failure) {
      throw Statuses.explained(failure);
    }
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
    holding(() -> context.call(() -> cuDeviceGetName(name, name.length, context.device)));
    return new String(name, UTF_8).split("\0", 2)[0];
  }

  /** Returns the value of a {@link jcuda.driver.CUdevice_attribute}. */
  public int attribute(int attribute) {
    return make(() -> context.attribute(attribute));
  }

  /** Returns its compute capability as one number: 90 for 9.0. */
  public int computeCapability() {
    return 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        + attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  }

  /** Returns the size of its memory. */
  public long totalBytes() {
    return make(pool::freeAndTotal)[1];
  }

  /** Returns the free memory, without that of closed arrays, which is kept for new ones. */
  public long freeBytes() {
    return make(pool::freeAndTotal)[0];
  }

  /** Returns the device memory that arrays have now, those of other Gpu objects on it included. */
  public long liveBytes() {
    return pool.liveBytes();
  }

  /** Returns the most that {@link #liveBytes} has been. */
  public long peakBytes() {
    return pool.peakBytes();
  }

  /** Returns the device memory that is kept for new arrays, and that {@link #trim} gives back. */
  public long pooledBytes() {
    return make(pool::pooledBytes);
  }

  /** Returns its load, its power and the figures of its memory. It waits for no work. */
  public GpuUsage usage() {
    return new GpuUsage(this);
  }

  /** Starts a named range for profilers, which lasts until it is closed. */
  public GpuRange range(String name) {
    lifetime.requireOpen();
    return new GpuRange(name);
  }

  /** Waits for all work, and gives the memory of closed arrays back to the system. */
  public void trim() {
    Lifetime.closeAbandoned();
    synchronize();
    holding(pool::trim);
  }

  /** Waits for all work on this GPU, that of other code in the process included. */
  public void synchronize() {
    Capture.requireNone("wait");
    holding(context.everything::await);
    context.streams.reportFailures();
  }

  /**
   * Returns whether this can be used no more, because a kernel has failed or other code has reset
   * the device. It waits for nothing. After a kernel's fault, only a new process can use the GPU.
   */
  public boolean isLost() {
    lifetime.hold(this);
    try {
      return context.isLost();
    } finally {
      lifetime.drop();
    }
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
    return make(() -> GpuStream.open(this));
  }

  /** Returns a stream over one of this GPU's that its owner destroys. It need not be closed. */
  public GpuStream borrow(CUstream stream) {
    return borrow(new cudaStream_t(Objects.requireNonNull(stream, "stream")));
  }

  /** Does the same for a stream of the runtime API. */
  public GpuStream borrow(cudaStream_t stream) {
    CUstream own = new CUstream(Objects.requireNonNull(stream, "stream"));
    return make(() -> GpuStream.over(this, context.streams.borrow(own, lifetime)));
  }

  /**
   * Compiles CUDA C++ for this GPU, or takes the result from the disk cache. Code that is still
   * loaded is used again, unless it has variables: of those each call makes its own.
   *
   * @param name the kernel as C++ names it, such as {@code add} or {@code maths::scale<double>}
   * @throws CompileException with the compiler's log
   */
  public Kernel compile(String source, String name) {
    return compile(kernels.sourceOf(Objects.requireNonNull(source, "source")), name);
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
    return kernels.compile(Objects.requireNonNull(source, "source"), wanted);
  }

  /**
   * Loads a kernel from PTX, a cubin or a fat binary. Its arguments are checked by the types that
   * its symbol or the PTX tells, and otherwise by their number and sizes.
   *
   * @param name its symbol, which C++ changes unless the kernel is {@code extern "C"}
   */
  public Kernel load(byte[] code, String name) {
    return kernels.load(Objects.requireNonNull(code, "code"), Objects.requireNonNull(name, "name"));
  }

  /** Does the same for the text of PTX. */
  public Kernel load(String ptx, String name) {
    return load(ptx.getBytes(UTF_8), name);
  }

  /** Does the same for a file. */
  public Kernel load(Path file, String name) throws IOException {
    return load(Files.readAllBytes(file), name);
  }

  /** Returns a new array of zeroes in pinned host memory. */
  public GpuArray<?> pinned(Type type, long length) {
    return GpuArray.of(Spans.allocate(this, type, length, null));
  }

  /**
   * Returns an array over memory of CUDA's that its owner frees. It need not be closed, but closing
   * it waits for this API's work on it. As after {@link GpuArray#pointer}, that work first waits
   * for everything else on the GPU. An array over the address of another ends with that one.
   */
  public GpuArray<?> borrow(Type type, Pointer start, long length) {
    return GpuArray.of(Spans.borrow(this, type, start, length));
  }

  /**
   * Returns a new device array of zeroes that another process can open by its {@link
   * GpuArray#sharingKey}. Such arrays are slow to make and to close.
   */
  public GpuArray<?> allocateShared(Type type, long length) {
    return GpuArray.of(Spans.allocateShared(this, type, length));
  }

  /**
   * Opens an array that another process on this machine has shared. Work is ordered within each
   * process only, so let one finish before it tells the other.
   *
   * @param key as {@link GpuArray#sharingKey} gives it
   */
  public GpuArray<?> openShared(byte[] key, Type type, long length) {
    return GpuArray.of(Spans.openShared(this, Objects.requireNonNull(key, "key"), type, length));
  }

  /** Returns a new array of zeroes in pinned host memory. */
  public ByteArray pinnedBytes(long length) {
    return (ByteArray) pinned(Type.I8, length);
  }

  /** Does what {@link #borrow(Type, Pointer, long)} does. */
  public ByteArray borrowBytes(Pointer start, long length) {
    return (ByteArray) borrow(Type.I8, start, length);
  }

  /** Returns a new array of zeroes in pinned host memory. */
  public ShortArray pinnedShorts(long length) {
    return (ShortArray) pinned(Type.I16, length);
  }

  /** Does what {@link #borrow(Type, Pointer, long)} does. */
  public ShortArray borrowShorts(Pointer start, long length) {
    return (ShortArray) borrow(Type.I16, start, length);
  }

  /** Returns a new array of zeroes in pinned host memory. */
  public IntArray pinnedInts(long length) {
    return (IntArray) pinned(Type.I32, length);
  }

  /** Does what {@link #borrow(Type, Pointer, long)} does. */
  public IntArray borrowInts(Pointer start, long length) {
    return (IntArray) borrow(Type.I32, start, length);
  }

  /** Returns a new array of zeroes in pinned host memory. */
  public LongArray pinnedLongs(long length) {
    return (LongArray) pinned(Type.I64, length);
  }

  /** Does what {@link #borrow(Type, Pointer, long)} does. */
  public LongArray borrowLongs(Pointer start, long length) {
    return (LongArray) borrow(Type.I64, start, length);
  }

  /** Returns a new array of zeroes in pinned host memory. */
  public FloatArray pinnedFloats(long length) {
    return (FloatArray) pinned(Type.F32, length);
  }

  /** Does what {@link #borrow(Type, Pointer, long)} does. */
  public FloatArray borrowFloats(Pointer start, long length) {
    return (FloatArray) borrow(Type.F32, start, length);
  }

  /** Returns a new array of zeroes in pinned host memory. */
  public DoubleArray pinnedDoubles(long length) {
    return (DoubleArray) pinned(Type.F64, length);
  }

  /** Does what {@link #borrow(Type, Pointer, long)} does. */
  public DoubleArray borrowDoubles(Pointer start, long length) {
    return (DoubleArray) borrow(Type.F64, start, length);
  }

  /**
   * Runs calls of JCuda or its siblings with this GPU's context current, and then restores the
   * thread's own.
   */
  public void withContext(Runnable calls) {
    Objects.requireNonNull(calls, "calls");
    lifetime.handOut();
    holding(() -> context.lend(calls));
  }

  /**
   * Returns this Gpu's one object of a class, such as the holder of a library's handles. The first
   * call makes it. Closing the Gpu closes it after the work so far, and before any array or stream.
   * Both happen with the GPU's context current.
   */
  public <T extends AutoCloseable> T attachment(Class<T> type, Function<Gpu, T> maker) {
    lifetime.requireOpen();
    return attachments.get(this, type, Objects.requireNonNull(maker, "maker"));
  }

  /**
   * Waits for its work, and closes all that it has made, the youngest first.
   *
   * @throws CudaException if a kernel has failed; all is closed nonetheless
   */
  @Override
  public void close() {
    Lifetime.closeAbandoned();
    if (!lifetime.tryHold()) {
      return;
    }
    try {
      awaitWork();
    } finally {
      try {
        attachments.close(context);
      } finally {
        lifetime.close();
        lifetime.drop();
      }
    }
  }

  private void awaitWork() {
    if (Capture.current() == null && !context.wasReset()) {
      context.requireUsable();
      context.streams.awaitThoseOf(lifetime);
    }
  }

  /** Runs a short task within the context, and keeps the Gpu from ending meanwhile. */
  <T> T make(Supplier<T> task) {
    lifetime.hold(this);
    try {
      return context.get(task);
    } finally {
      lifetime.drop();
    }
  }

  private void holding(Runnable task) {
    lifetime.during(this, task);
  }
}
