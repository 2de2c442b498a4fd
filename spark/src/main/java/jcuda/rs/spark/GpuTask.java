package jcuda.rs.spark;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcuda.rs.maths.Ops;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.util.TaskCompletionListener;

/**
 * A Spark task's GPU, with a stream and a scope of tensors that end with the task.
 *
 * <pre>{@code
 * rdd.map(values -> {
 *   GpuTask task = GpuTask.current();
 *   try (FloatArray x = task.stream().upload(values)) {
 *     task.launch(TWICE, Launch.over(values.length), values.length, x);
 *     return x.toArray();
 *   }
 * });
 * }</pre>
 *
 * <p>A task ends only when its stream's work has, and fails if that work does.
 */
public final class GpuTask {
  private static final Map<Long, GpuTask> RUNNING = new ConcurrentHashMap<>();

  private final Gpu gpu;
  private final GpuStream stream;
  private final Ops ops;
  private final Map<KernelSpec, Kernel> kernels = new ConcurrentHashMap<>();
  private final Deque<AutoCloseable> youngestFirst = new ArrayDeque<>();

  private GpuTask(Gpu gpu) {
    this.gpu = gpu;
    stream = closeWithTask(gpu.newStream());
    youngestFirst.push(stream::synchronize);
    ops = closeWithTask(Ops.on(stream));
  }

  /**
   * Returns that of the task which this thread runs. Its GPU is the first that Spark gave the task.
   * Where Spark gives none, as in local mode, the partitions take the machine's GPUs in turn.
   *
   * @throws IllegalStateException outside a task
   */
  public static GpuTask current() {
    TaskContext context = TaskContext.get();
    if (context == null || context.isCompleted()) {
      throw new IllegalStateException(
          "GpuTask.current() must be called within a Spark task, as in the function of a map");
    }
    long id = context.taskAttemptId();
    GpuTask task = RUNNING.get(id);
    if (task == null) {
      task = new GpuTask(gpuOf(context));
      RUNNING.put(id, task);
      context.addTaskCompletionListener((TaskCompletionListener) done -> RUNNING.remove(id).end());
    }
    return task;
  }

  private static Gpu gpuOf(TaskContext context) {
    ResourceInformation given = context.resourcesJMap().get(ExecutorGpus.RESOURCE);
    return given == null || given.addresses().length == 0
        ? ExecutorGpus.numbered(context.partitionId() % ExecutorGpus.count())
        : ExecutorGpus.at(given.addresses()[0]);
  }

  /** Returns the GPU. The executor's other tasks share this object, so do not close it. */
  public Gpu gpu() {
    return gpu;
  }

  /** Returns the task's own stream. */
  public GpuStream stream() {
    return stream;
  }

  /** Returns operations on that stream, whose tensors are freed when the task ends. */
  public Ops ops() {
    return ops;
  }

  /** Returns a kernel, which is compiled only if this executor has not done so yet. */
  public Kernel kernel(KernelSpec kernel) {
    return kernels.computeIfAbsent(kernel, spec -> spec.compileFor(gpu));
  }

  /** Queues a kernel on the task's stream, as {@link Kernel#run} does. */
  public void launch(KernelSpec kernel, Launch launch, Object... arguments) {
    kernel(kernel).run(launch.on(stream), arguments);
  }

  /** Has something closed when the task ends, however it does, and returns it. */
  public synchronized <T extends AutoCloseable> T closeWithTask(T resource) {
    youngestFirst.push(Objects.requireNonNull(resource, "resource"));
    return resource;
  }

  private synchronized void end() {
    RuntimeException first = null;
    while (!youngestFirst.isEmpty()) {
      try {
        youngestFirst.pop().close();
      } catch (Exception failure) {
        if (first == null) {
          first = new IllegalStateException("The task's GPU work has failed: " + failure, failure);
        }
      }
    }
    if (first != null) {
      throw first;
    }
  }
}
