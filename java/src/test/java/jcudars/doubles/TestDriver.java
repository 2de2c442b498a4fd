package jcudars.doubles;

import static jcudars.harness.Statuses.ok;

import java.util.EnumMap;
import java.util.Map;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/**
 * Controls the test doubles of libcuda and libcudart from inside the process that uses them.
 *
 * <p>A call is named without its version suffix. The runtime double is built on driver calls, which
 * are counted and can fail too. Counting starts at the first use of this class.
 *
 * <p>The doubles also read these variables: {@code JCUDA_DOUBLE_DEVICES} (0 to 8, default 1),
 * {@code JCUDA_DOUBLE_DRIVER_VERSION} (default 13000), {@code JCUDA_DOUBLE_RUNTIME_VERSION}, {@code
 * JCUDA_DOUBLE_CAPABILITY_MAJOR} (default 9) and {@code _MINOR}, {@code JCUDA_DOUBLE_BRIEF_THREADS}
 * (1 ends a thread that has no more work), {@code JCUDA_DOUBLE_PAGEABLE_ACCESS} (1 queues copies of
 * pageable memory too), {@code JCUDA_DOUBLE_DRAIN_AT_EXIT} (1 waits for all streams at exit),
 * {@code CUDA_LAUNCH_BLOCKING} (for graphs), {@code CUDA_VISIBLE_DEVICES}, and {@code
 * JCUDA_DOUBLE_FAIL}, as in "cuInit 1 999": a call, which one of them fails (-1: all) and its
 * error.
 */
public final class TestDriver {
  /** Stands for every call. Those that release or poll fail only when they are named. */
  public static final String ANY_CALL = "*";

  /** What the driver hands out. */
  public enum Resource {
    CONTEXT,
    MEMORY,
    RESERVATION,
    PHYSICAL_MEMORY,
    STREAM,
    EVENT,
    MODULE,
    FUNCTION,
    LINKER,
    GRAPH,
    NODE,
    GRAPH_EXEC,
    USER_OBJECT,
    POOL
  }

  private TestDriver() {}

  /** Makes the n-th such call from now fail, counting from 1. It replaces any earlier plan. */
  public static void failNth(String call, int n, int error) {
    ask("fail " + call + " " + n + " " + error);
  }

  public static void failAlways(String call, int error) {
    failNth(call, -1, error);
  }

  /** Ends the plan, and returns how many calls it has failed. */
  public static long stopFailing() {
    long failures = ask("failures");
    failNth(ANY_CALL, 0, 0);
    return failures;
  }

  /** Counting starts with the first question, so only the difference of two answers tells. */
  public static long calls(String call) {
    return ask("calls " + call);
  }

  public static long live(Resource resource) {
    return ask("live " + resource);
  }

  public static Map<Resource, Long> liveResources() {
    Map<Resource, Long> counts = new EnumMap<>(Resource.class);
    for (Resource resource : Resource.values()) {
      counts.put(resource, live(resource));
    }
    return counts;
  }

  /** The size of all pinned and registered host memory. */
  public static long pageLockedBytes() {
    return ask("registered-bytes");
  }

  /** What the whole process holds from malloc. Not known on Windows. */
  public static long mallocBytes() {
    return ask("malloc-bytes");
  }

  /** How often a destroyed handle was used. A real driver may crash on that. */
  public static long staleHandleUses() {
    return ask("stale-handle-uses");
  }

  private static long ask(String command) {
    long[] answer = new long[1];
    ok(
        JCudaDriver.cuModuleGetGlobal(
            new CUdeviceptr(), answer, new CUmodule(), "double: " + command));
    return answer[0];
  }
}
