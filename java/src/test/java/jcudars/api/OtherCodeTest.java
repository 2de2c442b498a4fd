package jcudars.api;

import static jcuda.driver.JCudaDriver.cuMemsetD32Async;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasHandle;
import jcuda.rs.Access;
import jcuda.rs.FloatArray;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.IntArray;
import jcuda.rs.Launch;
import jcudars.callback.Waiting;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;

class OtherCodeTest extends WithStreams {
  @ApiTest
  void anAddressIsSafeOnAnyStream() {
    CUstream theirs = mix.newStreamOfOtherCode();
    Pointer seven = ints(7).pointer();
    IntArray values = ints(0);
    mix.run(first, ints(1), values, Mix.SLOW);
    Pointer at = values.pointer();
    mix.runAsOtherCode(theirs, 1, seven, at, 0);
    assertEquals(31 + 7, values.get(0), "Other code follows our work");

    values.fill(0);
    IntArray copy = ints(0);
    mix.runAsOtherCode(theirs, 1, seven, at, Mix.SLOW);
    mix.run(second, values, copy, 0);
    assertEquals(7, copy.get(0), "Our kernel follows other code");

    values.fill(0);
    mix.kernel.run(Launch.over(1).on(first), 1, seven, at, Mix.SLOW);
    assertEquals(7, values.get(0), "An address is a kernel's argument");

    IntArray told = gpu.allocateInts(1);
    gpu.borrow(theirs).use(told);
    mix.runAsOtherCode(theirs, 1, seven, told.pointer(), Mix.SLOW);
    assertEquals(7, told.get(0), "The stream is borrowed");

    IntArray pinned = gpu.pinnedInts(1);
    Pointer kept = pinned.pointer();
    for (int round = 1; round <= 3; round++) {
      pinned.set(0, round);
      mix.runAsOtherCode(null, 1, seven, kept, Mix.SLOW);
      assertEquals(31 * round + 7, pinned.get(0), "The address is kept for a loop");
    }
  }

  @ApiTest
  void closingWaitsForOtherCode() {
    Pointer seven = ints(7).pointer();
    for (CUstream stream : List.of(mix.newStreamOfOtherCode(), first.handle())) {
      try (IntArray scratch = ints(0)) {
        mix.runAsOtherCode(stream, 1, seven, scratch.pointer(), Mix.SLOW);
      }
      IntArray unrelated = ints(1);
      gpu.synchronize();
      assertEquals(1, unrelated.get(0));
    }
  }

  @ChildTest(
      on = Backend.DOUBLE,
      classes = Classes.OWN,
      allJdks = false,
      jvmOptions = "-Djcuda.cache.dir=cache",
      environment = "JCUDA_DOUBLE_DRIVER_VERSION=12030")
  void aDriverWithoutEventsOfTheWholeContextIsSafeToo() {
    anAddressIsSafeOnAnyStream();
    closingWaitsForOtherCode();
  }

  @ApiTest
  void aBorrowedViewEndsWithItsArray() {
    IntArray raw = gpu.allocateInts(4);
    FloatArray view = gpu.borrowFloats(raw.slice(1, 4).pointer(), 3);
    assertRefused(() -> gpu.borrowFloats(raw.pointer(), 5), "there are 16");
    view.fill(2);
    assertArrayEquals(new int[] {0, 1 << 30, 1 << 30, 1 << 30}, raw.toArray());
    CUdeviceptr stale = raw.pointer();
    raw.close();
    assertClosed(() -> view.fill(1));
    assertClosed(() -> gpu.borrowInts(stale, 1));
    gpu.withContext(
        () -> assertEquals(CUresult.CUDA_ERROR_INVALID_VALUE, cuMemsetD32Async(stale, 1, 1, null)));
  }

  @ApiTest
  void aScopeIsOrderedAsALaunchIs() {
    IntArray from = ints(0);
    IntArray to = gpu.allocateInts(1);
    GpuStream unrelated = gpu.newStream();
    CompletableFuture<Void> gate = block(unrelated);
    mix.run(first, ints(7), from, Mix.SLOW);
    List<Access.Scope> ended = new ArrayList<>();
    second
        .access()
        .reads(from)
        .writes(to)
        .run(
            scope -> {
              mix.runAsOtherCode(
                  scope.stream(), 1, scope.pointer(from), scope.pointer(to), Mix.SLOW);
              assertRefused(() -> scope.pointer(second.allocateInts(3)), "IntArray[3] was not");
              ended.add(scope);
            });
    assertEquals(7, to.get(0));
    gate.complete(null);
    assertThrowsSaying(IllegalStateException.class, () -> ended.get(0).address(to), "has ended");
  }

  @ApiTest
  void aScopeUsesTheApiWhileAnotherThreadWaitsForIt() {
    IntArray values = ints(0);
    IntArray one = ints(1);
    IntArray two = ints(2);
    Thread rival = new Thread(() -> mix.run(gpu.stream(), two, values, 0));
    first
        .access()
        .writes(values)
        .run(
            scope -> {
              rival.start();
              Waiting.eventually(() -> rival.getState() == Thread.State.WAITING, "It waits");
              ok(cuMemsetD32Async(scope.pointer(values), 3, 1, scope.stream()));
              assertEquals(3, values.get(0));
              mix.run(second, one, values, Mix.SLOW);
            });
    assertEquals((3 * 31 + 1) * 31 + 2, values.get(0));
  }

  @ApiTest
  void anOutputThatFailsHoldsNoOldData() {
    first.upload(new int[] {1234567}).close();
    IntArray output = first.allocateInts(1);
    Access access = first.access().writes(output.asOutput());
    assertThrows(ArithmeticException.class, () -> access.run(scope -> Math.floorDiv(1, 0)));
    assertEquals(0, output.get(0));
  }

  @ApiTest
  void anAttachmentIsMadeOnceAndClosedBeforeTheArrays() {
    List<Object> seen = new ArrayList<>();
    class Handles implements AutoCloseable {
      final IntArray workspace;

      Handles(Gpu owner) {
        workspace = owner.upload(new int[] {4});
        seen.add(currentContext());
      }

      @Override
      public void close() {
        seen.add(currentContext());
        seen.add(workspace.get(0));
      }
    }
    assertSame(
        gpu.attachment(Handles.class, Handles::new), gpu.attachment(Handles.class, Handles::new));
    gpu.close();
    gpu.close();
    assertFalse(seen.contains(new CUcontext()));
    assertEquals(List.of(seen.get(0), seen.get(0), 4), seen);
    assertClosed(() -> gpu.attachment(Handles.class, Handles::new));
  }

  @GpuApiTest
  void cublasIsSafeOnAnotherStreamAndAfterItsEnd() {
    leavesContextToOthers = true;
    Pointer three = Pointer.to(new float[] {3});
    FloatArray values = gpu.upload(new float[] {1});
    cublasHandle blas = new cublasHandle();
    gpu.withContext(
        () -> {
          ok(JCublas2.cublasCreate(blas));
          ok(JCublas2.cublasSetStream(blas, first.runtimeHandle()));
          for (float expected : new float[] {3, 9, 27}) {
            if (expected == 27) {
              first.close();
            } else {
              mix.run(first, ints(0), ints(0), Mix.SLOW);
            }
            ok(JCublas2.cublasSscal(blas, 1, three, values.pointer(), 1));
            assertEquals(expected, values.get(0));
          }
          ok(JCublas2.cublasDestroy(blas));
        });
  }
}
