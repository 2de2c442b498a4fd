package jcuda.rs;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Supplier;

/**
 * The time for which something of CUDA's exists: until it is closed, and nothing holds it. Each use
 * holds it, so closing on one thread cannot pull it from under another.
 */
final class Lifetime extends PhantomReference<Object> {
  private static final int CLOSED = 1;
  private static final int HOLD = 2;
  private static final AtomicIntegerFieldUpdater<Lifetime> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Lifetime.class, "state");
  private static final ReferenceQueue<Object> ABANDONED = new ReferenceQueue<>();

  /** A reference that is not itself reachable is never queued. */
  private static final Set<Lifetime> ROOTS = Collections.synchronizedSet(new HashSet<>());

  private final Lifetime parent;
  private final Supplier<String> name;
  private final Runnable release;
  private final Throwable origin = Settings.DEBUG ? new Throwable("Made here") : null;

  /** In the order of their making. */
  private Set<Lifetime> children;

  private volatile int state = HOLD;

  /**
   * @param owner the object that the user has to close, or null if it may be left open; neither the
   *     name nor the release may refer to it
   * @param parent held by the caller, or null
   */
  private Lifetime(Object owner, Lifetime parent, Supplier<String> name, Runnable release) {
    super(owner, ABANDONED);
    this.parent = parent;
    this.name = name;
    this.release = release;
  }

  static Lifetime root(Object owner, Supplier<String> name, Runnable release) {
    Lifetime root = new Lifetime(owner, null, name, release);
    ROOTS.add(root);
    reportLeaks();
    return root;
  }

  /** The caller holds this. If it has been closed meanwhile, so is the child. */
  Lifetime child(Object owner, Supplier<String> name, Runnable release) {
    Lifetime child = new Lifetime(owner, this, name, release);
    holdAgain();
    synchronized (this) {
      children = children == null ? new LinkedHashSet<>() : children;
      children.add(child);
    }
    if (isClosed()) {
      child.close();
    }
    reportLeaks();
    return child;
  }

  boolean isClosed() {
    return (state & CLOSED) != 0;
  }

  void requireOpen() {
    if (isClosed()) {
      throw new IllegalStateException(name.get() + " is closed");
    }
  }

  void hold() {
    int seen;
    do {
      seen = state;
      requireOpen();
    } while (!STATE.compareAndSet(this, seen, seen + HOLD));
  }

  /** For a caller that holds it already, whether it is closed or not. */
  void holdAgain() {
    STATE.getAndAdd(this, HOLD);
  }

  void drop() {
    if (STATE.addAndGet(this, -HOLD) == CLOSED) {
      try {
        release.run();
      } finally {
        if (parent != null) {
          parent.drop();
        }
      }
    }
  }

  void during(Runnable use) {
    hold();
    try {
      use.run();
    } finally {
      drop();
    }
  }

  /** Closes its children first, the youngest first. */
  void close() {
    if ((STATE.getAndUpdate(this, seen -> seen | CLOSED) & CLOSED) != 0) {
      return;
    }
    clear();
    if (parent == null) {
      ROOTS.remove(this);
    } else {
      parent.forget(this);
    }
    try {
      for (Iterator<Lifetime> each = openChildren().descendingIterator(); each.hasNext(); ) {
        each.next().close();
      }
    } finally {
      drop();
    }
  }

  private synchronized Deque<Lifetime> openChildren() {
    return new ArrayDeque<>(children == null ? Collections.emptySet() : children);
  }

  private synchronized void forget(Lifetime child) {
    children.remove(child);
  }

  /** Nothing is freed here: the program may still use a Pointer or a handle that it took. */
  static void reportLeaks() {
    for (Lifetime lost; (lost = (Lifetime) ABANDONED.poll()) != null; ) {
      if (lost.isClosed()) {
        continue;
      }
      String fate = lost.parent == null ? "the process ends" : "its Gpu is closed";
      String advice = lost.origin == null ? "; -Djcuda.debug=true shows where it was made" : "";
      System.err.println(
          "jcuda-rs: " + lost.name.get() + " was never closed, and is kept until " + fate + advice);
      if (lost.origin != null) {
        lost.origin.printStackTrace();
      }
    }
  }
}
