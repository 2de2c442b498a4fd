package jcudars.robustness;

import static jcudars.callback.Waiting.pause;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.management.ManagementFactory;
import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;
import jcudars.doubles.TestDriver;
import jcudars.doubles.TestDriver.Resource;

/** What the process holds that a native could leak, apart from memory. */
record Holdings(int globalReferences, Map<Resource, Long> driverResources) {
  private static final Pattern REFERENCES =
      Pattern.compile("JNI global refs: (\\d+), weak refs: (\\d+)");

  static Holdings now() {
    Matcher counts = REFERENCES.matcher(threadDump());
    assertTrue(counts.find(), "A thread dump counts the JNI references");
    int references = Integer.parseInt(counts.group(1)) + Integer.parseInt(counts.group(2));
    return new Holdings(references, TestDriver.liveResources());
  }

  /** Runs the work twice: what the natives look up at first use, they keep. */
  static void assertNoneLeftBy(Runnable work) {
    work.run();
    Holdings before = settled();
    work.run();
    before.assertRestored();
  }

  /** The driver's thread releases some things late, so this waits for two readings that agree. */
  static Holdings settled() {
    Holdings earlier;
    Holdings later = now();
    do {
      earlier = later;
      pause(50);
      later = now();
    } while (!later.equals(earlier));
    return later;
  }

  void assertRestored() {
    assertRestored(0);
  }

  /** Queued uploads reuse their events, but how many they need at once depends on the timing. */
  void assertRestoredAfterALongRun() {
    assertRestored(64);
  }

  private void assertRestored(int spareEvents) {
    Holdings after = settled();
    Map<Resource, Long> allowed = new EnumMap<>(driverResources);
    long events = allowed.get(Resource.EVENT);
    allowed.put(
        Resource.EVENT,
        Math.max(
            events, Math.min(events + spareEvents, after.driverResources.get(Resource.EVENT))));
    assertEquals(allowed, after.driverResources);
    assertTrue(after.globalReferences <= globalReferences, this + " became " + after);
  }

  private static String threadDump() {
    try {
      return (String)
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName("com.sun.management:type=DiagnosticCommand"),
                  "threadPrint",
                  new Object[] {new String[0]},
                  new String[] {String[].class.getName()});
    } catch (JMException e) {
      throw new IllegalStateException(e);
    }
  }
}
