package jcudars.callback;

import static jcudars.callback.Waiting.eventually;
import static jcudars.callback.Waiting.pause;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicInteger;
import jcuda.driver.CUDA_HOST_NODE_PARAMS;
import jcuda.driver.CUhostFn;
import jcuda.driver.CUstream;

/** Counts calls through user data that only the natives keep alive. */
public final class Counter {
  private static final CUhostFn COUNT = data -> ((Token) data).counter().calls.incrementAndGet();

  private record Token(Counter counter) {}

  private final AtomicInteger calls = new AtomicInteger();
  private WeakReference<Token> token;

  public int enqueue(Enqueue way, CUstream stream) {
    return way.on(stream, COUNT::call, newToken());
  }

  public CUDA_HOST_NODE_PARAMS parameters() {
    return Graphs.calling(COUNT, newToken());
  }

  public int calls() {
    return calls.get();
  }

  public void assertHeld() {
    // CUDA runs a user object's destructor a little later, on a thread of its own.
    pause(20);
    assertFalse(Waiting.isCollected(token), "The natives still hold the user data");
  }

  public void assertReleasedAfter(int expectedCalls) {
    eventually(() -> Waiting.isCollected(token), "The natives release the user data");
    assertEquals(expectedCalls, calls());
  }

  private Token newToken() {
    Token fresh = new Token(this);
    token = new WeakReference<>(fresh);
    return fresh;
  }
}
