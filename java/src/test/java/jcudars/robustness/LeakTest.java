package jcudars.robustness;

import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcudars.copy.Bytes.KIB;
import static jcudars.copy.Bytes.MIB;
import static jcudars.harness.Backend.DOUBLE;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;
import jcuda.driver.CUdeviceptr;
import jcudars.copy.Route;
import jcudars.doubles.TestDriver;
import jcudars.harness.Child;
import jcudars.harness.Device;
import jcudars.harness.Outcome;
import jcudars.harness.Platform;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;

/** Memory, references and threads stay flat. {@code -Djcuda.test.leak.calls} sets the length. */
class LeakTest {
  /** Past the change of launch path, and past the JVM's own compilations. */
  private static final int WARM_UP_ROUNDS = 3000;

  /** The JVM's own use of malloc drifts. One small block lost in each round comes to more. */
  private static final long MEMORY_DRIFT = 384 * KIB;

  @Test
  void aMillionMixedCallsLeaveNothingBehind() {
    assumeFalse(Platform.isWindows(), "Only glibc tells how much is allocated");
    String calls = Testbed.setting("leak.calls").orElse("1000000");
    int millions = (int) (Long.parseLong(calls) / 1_000_000);
    Outcome outcome =
        Child.method(LeakTest.class, "makeCalls", calls)
            .on(DOUBLE)
            .environment("JCUDA_COPY_THREADS", "1")
            .options("-XX:NativeMemoryTracking=summary")
            .checker(false)
            .checksValues(false)
            .timeoutSeconds(300 * (millions + 1))
            .run()
            .assertPassed();
    System.out.print(outcome.output());
  }

  void makeCalls(String calls) throws JMException {
    Device.newContext();
    makeAllPinnedMemory();
    MixedCalls work = new MixedCalls();
    memoryInUse();
    work.run(WARM_UP_ROUNDS);
    Holdings before = Holdings.settled();
    long threads = threadCount();
    long memory = memoryInUse();

    work.run(Long.parseLong(calls) / MixedCalls.CALLS);

    before.assertRestoredAfterALongRun();
    assertTrue(threadCount() <= threads, "There were " + threads + " threads");
    long growth = memoryInUse() - memory;
    String report = "Native memory grew by " + growth + " bytes over " + calls + " calls";
    assertTrue(growth < MEMORY_DRIFT, report);
    System.out.println(report);
  }

  /**
   * A context keeps up to four blocks, and when a queued copy calls for one is a matter of timing.
   */
  private static void makeAllPinnedMemory() {
    CUdeviceptr device = Device.allocate(32 * MIB);
    for (int size : new int[] {MIB, 8 * MIB, 16 * MIB, 32 * MIB}) {
      Route.DRIVER_ASYNC.assertRoundTrip(device, size);
    }
    assertEquals(58 * MIB, TestDriver.pageLockedBytes());
    ok(cuMemFree(device));
  }

  /** All of the process's, so those that the JVM does not know of too. */
  private static long threadCount() {
    return Path.of("/proc/self/task").toFile().list().length;
  }

  /** Without HotSpot's spare arenas, which it frees every five seconds. */
  private static long memoryInUse() throws JMException {
    System.gc();
    ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
    Object[] options = {new String[] {"summary", "scale=1"}};
    String[] types = {String[].class.getName()};
    while (true) {
      long all = TestDriver.mallocBytes();
      String summary =
          (String)
              ManagementFactory.getPlatformMBeanServer()
                  .invoke(commands, "vmNativeMemory", options, types);
      Matcher spare = Pattern.compile("Arena Chunk \\(reserved=(\\d+)").matcher(summary);
      // They may have been freed between the two questions.
      if (Math.abs(TestDriver.mallocBytes() - all) < 32 * KIB) {
        return all - (spare.find() ? Long.parseLong(spare.group(1)) : 0);
      }
    }
  }
}
