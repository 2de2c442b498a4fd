package jcudars.harness;

import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.JCudaDriver;
import jcuda.runtime.JCuda;
import org.junit.jupiter.api.Test;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** Every other test relies on the harness to notice these. */
class HarnessTest {
  @Test
  void aFailedAssertionFailsAndIsShown() {
    assertFails(child("failAssertion"), "exited with 1", "expected: <1> but was: <2>");
  }

  @Test
  void aHangFails() {
    assertFails(child("hang").timeoutSeconds(1), "ran out of time");
  }

  @Test
  void aFailedAssumptionSkips() {
    assertThrowsSaying(
        TestAbortedException.class, child("failAssumption").run()::assertPassed, "the reason");
  }

  @Test
  void aMissingLibrarySkipsOnlyIfTheRunnerFindsItAbsent() {
    String variable = MathsLibrary.all().get(0).variable();
    Child child = Child.method(HarnessTest.class, "missLibrary", variable);
    assertFails(child, "exited with 1", variable);
    child.options("-D" + ChildMain.ABSENT_LIBRARIES + "=" + variable);
    assertThrowsSaying(TestAbortedException.class, child.run()::assertPassed, variable);
  }

  @Test
  void aChildThatFellBackToStockFails() {
    assumeTrue(Files.exists(Testbed.stock().resolve(Api.RUNTIME.libraryFile())));
    Child child = child("callRuntime").natives(Testbed.target(), Testbed.stock());
    assertFails(child, "loaded none of our libraries");
  }

  /** Stock makes JNI calls inside a critical region when a kernel parameter is an array. */
  @Test
  void aJniWarningFailsOnEveryJdk() {
    assumeTrue(Files.exists(Testbed.stock().resolve(Api.DRIVER.libraryFile())));
    for (Jdk jdk : Jdk.all()) {
      assertFails(child("launch").natives(Testbed.stock()).jdk(jdk), "misused JNI");
    }
  }

  void failAssertion() {
    assertEquals(1, 2);
  }

  void hang() throws InterruptedException {
    Thread.currentThread().join();
  }

  void failAssumption() {
    abort("the reason");
  }

  void missLibrary(String variable) {
    throw new UnsatisfiedLinkError("Set " + variable);
  }

  void callRuntime() {
    ok(JCuda.cudaRuntimeGetVersion(new int[1]));
  }

  void launch() {
    Pointer parameters = Pointer.to(Pointer.to(new int[1]), Pointer.to(new int[1]));
    JCudaDriver.cuLaunchKernel(new CUfunction(), 1, 1, 1, 1, 1, 1, 0, null, parameters, null);
  }

  private static Child child(String method) {
    return Child.method(HarnessTest.class, method);
  }

  private static void assertFails(Child child, String... words) {
    assertThrowsSaying(AssertionFailedError.class, child.run()::assertPassed, words);
  }
}
