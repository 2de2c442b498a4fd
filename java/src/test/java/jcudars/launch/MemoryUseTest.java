package jcudars.launch;

import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcudars.driver.Gpu.onOwnThreads;
import static jcudars.driver.Gpu.scalar;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** How much of the process's memory parameters and tables take. */
@EnabledOnOs(OS.LINUX)
class MemoryUseTest {
  private static final int THREADS = 500;

  /** Later waves matter: the allocator clears memory that it hands out again, and so touches it. */
  @ChildTest(on = Backend.DOUBLE, allJdks = false, timeoutSeconds = 60)
  void aThreadThatHasLaunchedCostsUnder100KiB() {
    CUcontext context = Device.newContext();
    Echo echo = new Echo(4);
    long idle = kiBWhileThreadsLive(() -> ok(cuCtxSetCurrent(context)));
    for (int wave = 0; wave < 6; wave++) {
      long launched =
          kiBWhileThreadsLive(
              () -> {
                ok(cuCtxSetCurrent(context));
                ok(
                    cuLaunchKernel(
                        echo.function, 1, 1, 1, 1, 1, 1, 0, null, echo.list(scalar(1)), null));
              });
      long each = (launched - idle) / THREADS;
      assertTrue(each < 100, each + " KiB for each thread in wave " + wave);
    }
  }

  @ChildTest(on = Backend.DOUBLE, allJdks = false, timeoutSeconds = 120)
  void aNestedTableBeyondTheLimitIsRefusedBeforeTheMemoryIsTaken() {
    Device.newContext();
    CUdeviceptr device = Device.allocate(8);
    Pointer arrays = copies(40, copies(40, Pointer.to(new byte[1 << 20])));
    Pointer slots = copies(100, copies(100, copies(10_000, device)));
    long before = kiB("VmHWM");
    for (Pointer table : new Pointer[] {arrays, slots, copies(3000, copies(3000, scalar(1)))}) {
      assertRefused(() -> cuMemcpyHtoD(device, table, 8), "leads to more than");
    }
    long grown = kiB("VmHWM") - before;
    assertTrue(grown < 16 << 10, "The peak grew by " + grown + " KiB");
  }

  private static Pointer copies(int count, Pointer pointer) {
    return Pointer.to(Collections.nCopies(count, pointer).toArray(Pointer[]::new));
  }

  private static long kiBWhileThreadsLive(Runnable work) {
    AtomicLong resident = new AtomicLong();
    Phaser allHaveWorked =
        new Phaser(THREADS) {
          @Override
          protected boolean onAdvance(int phase, int parties) {
            resident.set(kiB("VmRSS"));
            return true;
          }
        };
    Runnable workAndWait =
        () -> {
          try {
            work.run();
          } finally {
            allHaveWorked.arriveAndAwaitAdvance();
          }
        };
    onOwnThreads(Collections.nCopies(THREADS, workAndWait));
    return resident.get();
  }

  private static long kiB(String field) {
    try {
      String status = Files.readString(Path.of("/proc/self/status"));
      return Long.parseLong(status.replaceAll("(?s).*" + field + ":\\s*(\\d+).*", "$1"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
