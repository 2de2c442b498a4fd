package jcuda.rs;

import jcuda.rs.internal.memory.Allocation;
import jcuda.rs.internal.work.Capture;
import jcuda.rs.internal.work.Memory;
import jcuda.rs.internal.work.Mode;
import jcuda.rs.internal.work.Step;

/** What an array or a view is, whatever its Java class: elements of a type within some memory. */
final class Span {
  final Gpu gpu;
  final Memory memory;
  final Type type;

  /** In bytes, from the memory's start. */
  final long offset;

  final long bytes;

  /** Null, or what the view says about all work on it. */
  private final Mode promise;

  private final Role role;
  private final Whole whole;
  private volatile boolean isClosedView;

  /** What closing it does. */
  enum Role {
    OWNER,
    BORROWER,
    VIEW
  }

  /** An array and all its views refer to this, so the memory is abandoned only with the last. */
  static final class Whole {
    private volatile boolean isGivenBack;
  }

  Span(Gpu gpu, Memory memory, Type type, long offset, long bytes, Role role, Whole whole) {
    this(gpu, memory, type, offset, bytes, null, role, whole);
  }

  private Span(
      Gpu gpu,
      Memory memory,
      Type type,
      long offset,
      long bytes,
      Mode promise,
      Role role,
      Whole whole) {
    this.gpu = gpu;
    this.memory = memory;
    this.type = type;
    this.offset = offset;
    this.bytes = bytes;
    this.promise = promise;
    this.role = role;
    this.whole = whole;
  }

  long address() {
    return memory.address + offset;
  }

  long length() {
    return bytes / type.bytes();
  }

  boolean isPinned() {
    return memory instanceof Allocation && ((Allocation) memory).isPinned();
  }

  Span slice(long from, long to) {
    if (from < 0 || to < from || to > length()) {
      throw new IndexOutOfBoundsException("No slice from " + from + " to " + to + " in " + this);
    }
    return view(type, offset + from * type.bytes(), (to - from) * type.bytes(), promise);
  }

  Span element(long index) {
    if (index < 0 || index >= length()) {
      throw new IndexOutOfBoundsException("No index " + index + " in " + this);
    }
    return view(type, offset + index * type.bytes(), type.bytes(), promise);
  }

  Span as(Type other) {
    if (bytes % other.bytes() != 0 || address() % other.bytes() != 0) {
      throw new IllegalArgumentException(
          String.format(
              "Cannot view %s as %s: its %d bytes and its offset of %d must be multiples of %d",
              this, other, bytes, offset, other.bytes()));
    }
    return view(other, offset, bytes, promise);
  }

  Span promising(Mode mode) {
    return view(type, offset, bytes, mode);
  }

  private Span view(Type type, long offset, long bytes, Mode promise) {
    requireOpen();
    memory.lifetime().requireOpen();
    return new Span(gpu, memory, type, offset, bytes, promise, Role.VIEW, whole);
  }

  /** Names it as something that the step uses. */
  void addTo(Step step, Mode mode) {
    requireOpen();
    step.add(memory, offset, offset + bytes, modeFor(mode), this);
  }

  private Mode modeFor(Mode mode) {
    return promise == Mode.UNORDERED || (promise != null && mode == Mode.WRITE) ? promise : mode;
  }

  /** Gives the address to other code, after our work so far. */
  void expose() {
    whileHeld(() -> memory.expose(offset, offset + bytes, hostMode()));
  }

  /** Waits for our work on it. */
  void awaitOurWork() {
    whileHeld(() -> memory.awaitOurWork(offset, offset + bytes, hostMode()));
  }

  private Mode hostMode() {
    return promise == Mode.UNORDERED ? promise : Mode.WRITE;
  }

  private void whileHeld(Runnable action) {
    hold();
    try {
      action.run();
    } finally {
      memory.lifetime().drop();
    }
  }

  void hold() {
    requireOpen();
    memory.lifetime().hold(this);
  }

  private void requireOpen() {
    if (isClosedView || whole.isGivenBack) {
      throw new IllegalStateException((isClosedView ? "The view " : "") + this + " is closed");
    }
  }

  void close() {
    if (role == Role.OWNER) {
      memory.lifetime().close();
    } else if (role == Role.VIEW) {
      isClosedView = true;
    } else if (!whole.isGivenBack) {
      giveBack();
    }
  }

  /** The owner may free the memory next, and knows nothing of our streams. */
  private void giveBack() {
    try {
      if (!memory.lifetime().isClosed() && Capture.current() == null) {
        awaitOurWork();
      }
    } finally {
      whole.isGivenBack = true;
    }
  }

  @Override
  public String toString() {
    return type.describe(length());
  }
}
