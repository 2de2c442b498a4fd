package jcuda.rs.internal.work;

import static jcuda.rs.internal.calls.Driver.cuMemsetD8Async;
import static jcuda.rs.internal.work.Statuses.check;

import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;

/** The bytes behind an array and its views, as steps know them. */
public class Memory {
  public final Context context;
  public final long address;
  public final long bytes;
  protected final History history;

  /** Set once, by whoever makes it. */
  protected Lifetime lifetime;

  /** Whether other code has the address, and so may use it on any stream at any time. */
  volatile boolean isExposed;

  /**
   * New memory gets its zeroes from the first step that uses it, which saves them if that step sets
   * every byte. It is cleared under the context's lock, as that step takes its place.
   */
  volatile boolean needsZeroes;

  /** What its values rest on. It is set under the context's lock. */
  volatile Doubts doubts;

  /** For a new array, whose block brings the steps of the last one along. */
  protected Memory(Context context, long address, long bytes, History history) {
    this.context = context;
    this.address = address;
    this.bytes = bytes;
    this.history = history;
    needsZeroes = bytes > 0;
    Capture capture = Capture.current();
    if (capture != null) {
      capture.noteNew(this);
    }
  }

  /** For memory that has its values already, and that only this API uses. */
  public Memory(Context context, long address, long bytes, Lifetime lifetime) {
    this.context = context;
    this.address = address;
    this.bytes = bytes;
    this.history = new History();
    this.lifetime = lifetime;
  }

  /** Returns memory that other code has made, and goes on using. */
  public static Memory foreign(Context context, long address, long bytes, Lifetime lifetime) {
    Memory memory = new Memory(context, address, bytes, lifetime);
    memory.isExposed = true;
    return memory;
  }

  /** Returns a Pointer to an address, for one call of the driver. */
  public static CUdeviceptr at(long address) {
    return new CUdeviceptr().withByteOffset(address);
  }

  /** Returns the time for which the address is valid. */
  public final Lifetime lifetime() {
    return lifetime;
  }

  /** Returns whether the host may read and write it at once. The caller holds it. */
  public final boolean isQuiet() {
    synchronized (context.lock) {
      return !isExposed && !needsZeroes && doubts == null && history.isQuiet();
    }
  }

  /**
   * Gives the address to other code for good, and waits for our work on some of the bytes. In a
   * capture, that code's work becomes a step of the graph. The caller holds it.
   */
  public final void expose(long from, long to, Mode mode) {
    if (!isExposed && bytes > 0) {
      lifetime.handOut();
      context.exposed.put(address, this);
      isExposed = true;
    }
    Capture capture = Capture.current();
    if (capture == null || needsZeroes) {
      awaitOurWork(from, to, mode);
    }
    if (capture != null && capture.context == context) {
      Step step = Step.onStream(context.defaultQueue);
      step.addHeld(this, from, to, mode);
      step.run(stream -> {});
    }
  }

  /** Waits for the steps that conflict with such a use, and for no other code's work. */
  public final void awaitOurWork(long from, long to, Mode mode) {
    Step step = Step.besideOtherCode(context);
    step.addHeld(this, from, to, mode);
    step.runOnHost(() -> {});
  }

  /** Comes before the block passes on, and makes that wait for other code too. */
  protected final void retire() {
    if (isExposed) {
      context.exposed.remove(address, this);
      context.cleanUp(() -> history.addAllWork(context.everything));
    }
  }

  /** Throws if the culprit, whose work is done, has written outside the memory. */
  protected void checkBounds(Object culprit) {}

  /** Runs within the context. */
  final void zero(CUstream stream) {
    check(cuMemsetD8Async(at(address), (byte) 0, bytes, stream));
  }
}
