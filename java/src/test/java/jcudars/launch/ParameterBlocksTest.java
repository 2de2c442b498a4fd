package jcudars.launch;

import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuLaunchCooperativeKernelMultiDevice;
import static jcudars.callback.Waiting.eventually;
import static jcudars.driver.Gpu.onOwnThreads;
import static jcudars.driver.Gpu.repeated;
import static jcudars.driver.Gpu.scalar;
import static jcudars.harness.Backend.DOUBLE;
import static jcudars.harness.Classes.OWN;
import static jcudars.harness.Classes.PUBLISHED;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static jcudars.launch.Echo.bytesOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import jcuda.Pointer;
import jcuda.driver.CUDA_LAUNCH_PARAMS;
import jcuda.driver.CUcontext;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** The Java walk fills memory that is used again and again, by one thread after another. */
class ParameterBlocksTest {
  private static final int MOST_BLOCKS = 256;
  private static final int MOST_VALUES = 64;

  private CUcontext context;

  @BeforeEach
  void loadTheWalk() {
    context = Device.newContext();
    JavaWalk.load();
  }

  @ChildTest(classes = PUBLISHED)
  void aShortListNeverMeetsTheValuesOfALongerOne() {
    Echo echo = new Echo(4, 4, 4);
    Pointer uncommon = Pointer.to(new int[] {7, 8});
    assertArrayEquals(bytesOf(1, 2, 3), echo.run(scalar(1), scalar(2), scalar(3)));
    assertRefused(() -> echo.run(scalar(5)), "needs 4 entries");
    assertArrayEquals(bytesOf(5, 6, 7), echo.run(scalar(5), scalar(6), uncommon));
    assertRefused(echo::run, "needs 4 entries");
  }

  @ChildTest(classes = {PUBLISHED, OWN})
  void listsAroundAFullBlockArrive() {
    // The kernel's first parameter takes a place too.
    for (int given = MOST_VALUES - 2; given <= MOST_VALUES + 1; given++) {
      Echo echo = new Echo(repeated(1, given));
      Pointer[] values = Collections.nCopies(given, scalar(9)).toArray(Pointer[]::new);
      assertEquals(given < MOST_VALUES, JavaWalk.accepts(echo.list(values)));
      byte[] expected = new byte[given];
      Arrays.fill(expected, (byte) 9);
      assertArrayEquals(expected, echo.run(values));
    }
  }

  @ChildTest(classes = PUBLISHED, timeoutSeconds = 60)
  void aThreadThatEndsPassesItsBlockOn() {
    Echo echo = new Echo(4, 4);
    Runnable launches =
        () -> {
          ok(cuCtxSetCurrent(context));
          assertArrayEquals(bytesOf(1, 2), echo.run(scalar(1), scalar(2)));
        };
    onOwnThreads(List.of(launches));
    // A thread gives its block up a moment after Java has seen it end.
    eventually(
        () -> {
          int before = JavaWalk.blocks().size();
          onOwnThreads(List.of(launches));
          return JavaWalk.blocks().size() == before && before < MOST_BLOCKS;
        },
        "A new thread takes a vacant block");
  }

  @ChildTest(classes = PUBLISHED, on = DOUBLE, allJdks = false, timeoutSeconds = 120)
  void threadsBeyondTheLastBlockStillLaunch() {
    int threads = MOST_BLOCKS + 4;
    Echo echo = new Echo(4);
    AtomicInteger right = new AtomicInteger();
    Phaser allHaveLaunched = new Phaser(threads);
    Runnable launch =
        () -> {
          try {
            ok(cuCtxSetCurrent(context));
            synchronized (echo) {
              assertArrayEquals(bytesOf(right.get()), echo.run(scalar(right.get())));
              right.incrementAndGet();
            }
          } finally {
            allHaveLaunched.arriveAndAwaitAdvance();
          }
        };
    onOwnThreads(Collections.nCopies(threads, launch));
    assertEquals(threads, right.get());
    assertEquals(MOST_BLOCKS, JavaWalk.blocks().size());
  }

  /** A real driver would need two devices for this. */
  @ChildTest(classes = PUBLISHED, on = DOUBLE)
  @SuppressWarnings("deprecation")
  void twoListsOfOneCallStayApart() {
    Echo first = new Echo(4);
    Echo second = new Echo(4, 4);
    CUDA_LAUNCH_PARAMS[] launches = {
      launchOf(first, scalar(1)), launchOf(second, scalar(2), scalar(3))
    };
    ok(cuLaunchCooperativeKernelMultiDevice(launches, launches.length, 0));
    assertArrayEquals(bytesOf(1), first.received());
    assertArrayEquals(bytesOf(2, 3), second.received());
  }

  private static CUDA_LAUNCH_PARAMS launchOf(Echo echo, Pointer... values) {
    CUDA_LAUNCH_PARAMS launch = new CUDA_LAUNCH_PARAMS();
    launch.function = echo.function;
    launch.gridDimX = launch.gridDimY = launch.gridDimZ = 1;
    launch.blockDimX = launch.blockDimY = launch.blockDimZ = 1;
    launch.kernelParams = echo.list(values);
    return launch;
  }
}
