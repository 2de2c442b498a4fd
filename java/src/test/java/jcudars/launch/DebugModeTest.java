package jcudars.launch;

import static jcuda.driver.CUresult.CUDA_ERROR_ILLEGAL_ADDRESS;
import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_GLOBAL;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuGraphInstantiate;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.launch;
import static jcudars.driver.Gpu.newStream;
import static jcudars.driver.Gpu.scalar;
import static jcudars.harness.Device.downloadInts;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertResult;
import static jcudars.harness.Statuses.ok;
import static jcudars.launch.Echo.bytesOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import jcuda.Pointer;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUstream;
import jcudars.callback.Waiting;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Device;
import jcudars.harness.Kernels;
import jcudars.harness.Outcome;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DebugModeTest {
  private static final String DEBUG = "-Djcuda.debug=true";

  /** The double's kernel of this name fails in the same way. */
  private static int launchFault() {
    String source = "extern \"C\" __global__ void fault() { *(volatile int *) 8 = 1; }";
    return launch(Kernels.function(source, "fault"), 1);
  }

  void launchReturnsItsOwnError() {
    Device.newContext();
    assertResult(CUDA_ERROR_ILLEGAL_ADDRESS, launchFault());
  }

  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "GPU"})
  void guiltyLaunchReturnsTheErrorAndNamesItsKernel(Backend backend) {
    Child child = Child.method(getClass(), "launchReturnsItsOwnError").on(backend);
    Outcome outcome = child.environment("JCUDA_DEBUG", "1").run().assertPassed();
    assertContains(
        outcome.output(), "cuLaunchKernel of kernel fault", "CUDA_ERROR_ILLEGAL_ADDRESS");
  }

  @ChildTest(classes = {Classes.PUBLISHED, Classes.OWN})
  void byDefaultALaterCallGetsTheError() {
    Device.newContext();
    ok(launchFault());
    assertResult(CUDA_ERROR_ILLEGAL_ADDRESS, cuCtxSynchronize());
  }

  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "GPU"})
  void aWorkingProgramGoesOnAndHearsOnlyOfAStreamThatIsLate(Backend backend) {
    Child child = Child.method(getClass(), "launchWithTooMuch").on(backend).options(DEBUG);
    List<String> warnings =
        child.run().assertPassed().lines().stream().filter(line -> line.contains("echo")).toList();
    assertEquals(1, warnings.size(), warnings.toString());
    assertContains(warnings.get(0), "cuLaunchKernel of kernel echo_2", "not waited for");
  }

  void launchWithTooMuch() {
    Device.newContext();
    Echo narrow = new Echo(4);
    Echo wide = new Echo(8);
    assertArrayEquals(bytesOf(5L), wide.run(scalar(5)));
    Pointer five = Pointer.to(new long[] {5});
    for (int i = 0; i < 2; i++) {
      assertArrayEquals(bytesOf(5), narrow.run(five));
      assertArrayEquals(bytesOf(5L), wide.run(five, five));
    }
    // The stream waits for what this thread does after the launches.
    Echo late = new Echo(2);
    Pointer list = late.list(Pointer.to(new short[1]));
    CUstream stream = newStream();
    CompletableFuture<Void> gate = Waiting.block(stream);
    for (int i = 0; i < 20; i++) {
      ok(cuLaunchKernel(late.function, 1, 1, 1, 1, 1, 1, 0, stream, list, null));
    }
    gate.complete(null);
    ok(cuCtxSynchronize());
  }

  @ChildTest(
      classes = {Classes.PUBLISHED, Classes.OWN},
      jvmOptions = DEBUG)
  void capturedLaunchIsNotWaitedFor() {
    Device.newContext();
    Echo echo = new Echo(4);
    CUstream stream = newStream();
    ok(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    ok(cuLaunchKernel(echo.function, 1, 1, 1, 1, 1, 1, 0, stream, echo.list(scalar(6)), null));
    CUgraph graph = filled(new CUgraph(), g -> ok(cuStreamEndCapture(stream, g)));
    ok(
        cuGraphLaunch(
            filled(new CUgraphExec(), exec -> ok(cuGraphInstantiate(exec, graph, 0))), stream));
    assertEquals(6, downloadInts(echo.out, 1)[0]);
  }
}
