package jcudars.callback;

import static jcuda.driver.CUresult.CUDA_ERROR_ILLEGAL_ADDRESS;
import static jcuda.driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY;
import static jcuda.driver.CUstream_flags.CU_STREAM_DEFAULT;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuStreamAddCallback;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.runtime.JCuda.cudaStreamAddCallback;
import static jcudars.callback.Waiting.eventually;
import static jcudars.harness.Backend.DOUBLE;
import static jcudars.harness.Statuses.assertResult;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import jcuda.driver.CUstream;
import jcuda.runtime.cudaStream_t;
import jcudars.doubles.PortableKernels;
import jcudars.doubles.TestDriver;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** Callbacks and host functions that run once. */
class StreamCallbackTest {
  private final List<Object> seen = Collections.synchronizedList(new ArrayList<>());
  private CUstream stream;

  @BeforeEach
  void createStream() {
    Device.newContext();
    stream = Graphs.stream(CU_STREAM_DEFAULT);
  }

  @ChildTest(runtimes = {12, 13})
  void callsComeInOrderWithTheVeryUserData() {
    List<Object> given = new ArrayList<>();
    for (Enqueue way : Enqueue.values()) {
      for (Object data : Arrays.asList(new Object(), null, new int[1])) {
        given.add(data);
        ok(way.on(stream, seen::add, data));
      }
    }
    ok(cuStreamSynchronize(stream));
    assertEquals(given, seen);
  }

  @ChildTest(allJdks = false)
  void aCallbackGetsTheVeryStreamObjectAndTheStatus() {
    cudaStream_t sameStream = new cudaStream_t(stream);
    ok(cuStreamAddCallback(stream, this::note, null, 0));
    ok(cuStreamAddCallback(null, this::note, null, 0));
    ok(cudaStreamAddCallback(sameStream, this::note, null, 0));
    ok(cudaStreamAddCallback(null, this::note, null, 0));
    ok(cuCtxSynchronize());
    assertEquals(Arrays.asList(stream, 0, null, 0, sameStream, 0, null, 0), seen);
    assertSame(stream, seen.get(0));
    assertSame(sameStream, seen.get(4));
  }

  /** A real driver promises nothing about when it reports a fault, so only the double runs this. */
  @ChildTest(on = DOUBLE, allJdks = false)
  void aCallbackIsToldOfAnEarlierFault() {
    PortableKernels kernels = new PortableKernels();
    CompletableFuture<Void> gate = Waiting.block(stream);
    kernels.fault(stream);
    ok(cuStreamAddCallback(stream, this::note, null, 0));
    gate.complete(null);
    eventually(() -> seen.size() == 2, "The callback runs");
    assertEquals(List.of(stream, CUDA_ERROR_ILLEGAL_ADDRESS), seen);
  }

  @ChildTest
  void cudasThreadIsAttachedOnceAsADaemon() {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    for (int round = 0; round < 100; round++) {
      for (Enqueue way : Enqueue.values()) {
        ok(way.on(stream, unused -> threads.add(Thread.currentThread()), null));
      }
    }
    ok(cuStreamSynchronize(stream));
    assertEquals(1, threads.size(), threads::toString);
    assertTrue(threads.iterator().next().isDaemon());
  }

  @ChildTest(allJdks = false)
  void referencesLastUntilTheCallHasRun() {
    for (Enqueue way : Enqueue.values()) {
      CompletableFuture<Void> gate = Waiting.block(stream);
      Counter counter = new Counter();
      ok(counter.enqueue(way, stream));
      counter.assertHeld();
      gate.complete(null);
      counter.assertReleasedAfter(1);
    }
  }

  @ChildTest(on = DOUBLE, allJdks = false)
  void aFailedEnqueueKeepsNothing() {
    for (Enqueue way : Enqueue.values()) {
      Counter counter = new Counter();
      TestDriver.failAlways(way.call, CUDA_ERROR_OUT_OF_MEMORY);
      assertResult(CUDA_ERROR_OUT_OF_MEMORY, counter.enqueue(way, stream));
      counter.assertReleasedAfter(0);
    }
  }

  @ChildTest(allJdks = false)
  void aCallbackOutlivesItsStream() {
    CompletableFuture<Void> gate = Waiting.block(stream);
    Counter counter = new Counter();
    ok(counter.enqueue(Enqueue.DRIVER_CALLBACK, stream));
    ok(cuStreamDestroy(stream));
    gate.complete(null);
    counter.assertReleasedAfter(1);
  }

  private void note(Object from, int status, Object unused) {
    seen.add(from);
    seen.add(status);
  }
}
