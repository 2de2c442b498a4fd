package jcuda.rs.internal.work;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Supplier;
import jcuda.rs.internal.Settings;

/**
 * The time for which something of CUDA's exists: until it is closed, and nothing holds it. Each use
 * holds it, so closing on one thread cannot pull it from under another.
 *
 * <p>It is also closed when its owner has become unreachable, unless it was handed out.
 */
public final class Lifetime extends PhantomReference<Object> {
  private static final int CLOSED = 1;
  private static final int HOLD = 2;
  private static final long COLLECTION_MILLIS = 100;
  private static final AtomicIntegerFieldUpdater<Lifetime> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Lifetime.class, "state");
  private static final ReferenceQueue<Object> ABANDONED = new ReferenceQueue<>();
  private static final Queue<Lifetime> TO_DROP = new ConcurrentLinkedQueue<>();

  /** A reference that is not itself reachable is never queued. */
  private static final Set<Lifetime> ROOTS = ConcurrentHashMap.newKeySet();

  private static volatile Object nobody;

  private final Lifetime parent;
  private final Supplier<String> name;
  private final Runnable release;
  private final Throwable origin = Settings.DEBUG ? new Throwable("Made here") : null;

  // The open children are a list, under their parent's lock.
  private Lifetime youngest;
  private Lifetime older;
  private Lifetime younger;

  private volatile int state = HOLD;
  private volatile boolean isHandedOut;

  private Lifetime(Object owner, Lifetime parent, Supplier<String> name, Runnable release) {
    super(owner, ABANDONED);
    this.parent = parent;
    this.name = name;
    this.release = release;
  }

  /** Returns one with no parent. Neither the name nor the release may refer to the owner. */
  public static Lifetime root(Object owner, Supplier<String> name, Runnable release) {
    Lifetime root = new Lifetime(owner, null, name, release);
    ROOTS.add(root);
    closeAbandoned();
    return root;
  }

  /**
   * Returns one that is closed with this, which the caller holds.
   *
   * @param owner the object that the user has, or null for what only closing ends; neither the name
   *     nor the release may refer to it
   */
  public Lifetime child(Object owner, Supplier<String> name, Runnable release) {
    Lifetime child = new Lifetime(owner, this, name, release);
    holdAgain();
    synchronized (this) {
      child.older = youngest;
      if (youngest != null) {
        youngest.younger = child;
      }
      youngest = child;
    }
    if (isClosed()) {
      child.close();
    }
    closeAbandoned();
    return child;
  }

  /** Says that other code has its address or handle, and may use that without the owner. */
  public void handOut() {
    for (Lifetime each = this; each != null && !each.isHandedOut; each = each.parent) {
      each.isHandedOut = true;
    }
  }

  /** Returns whether it has been closed, though something may still hold it. */
  public boolean isClosed() {
    return (state & CLOSED) != 0;
  }

  /** Throws an IllegalStateException if it is closed. */
  public void requireOpen() {
    if (isClosed()) {
      throw new IllegalStateException(name.get() + " is closed");
    }
  }

  /** Holds it until {@link #drop}, or throws if it is closed. */
  public void hold() {
    if (!tryHold()) {
      requireOpen();
    }
  }

  /** Does the same, and keeps the owner from being collected before that. */
  public void hold(Object owner) {
    hold();
    keepReachable(owner);
  }

  /** Java 8 has no reachabilityFence, but no compiler may drop or move this comparison. */
  public static void keepReachable(Object object) {
    if (nobody == object) {
      nobody = null;
    }
  }

  /** Holds it unless it is closed, and returns whether it does. */
  public boolean tryHold() {
    int seen;
    do {
      seen = state;
    } while ((seen & CLOSED) == 0 && !STATE.compareAndSet(this, seen, seen + HOLD));
    return (seen & CLOSED) == 0;
  }

  /** For a caller that holds it already, whether it is closed or not. */
  public void holdAgain() {
    STATE.getAndAdd(this, HOLD);
  }

  /** Ends one hold. */
  public void drop() {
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

  /** For one of CUDA's own threads, which may not call CUDA. */
  void dropLater() {
    TO_DROP.add(this);
  }

  /** Holds it while the action runs. */
  public void during(Object owner, Runnable use) {
    hold(owner);
    try {
      use.run();
    } finally {
      drop();
    }
  }

  /** Closes its children first, the youngest first. */
  public void close() {
    if ((STATE.getAndUpdate(this, seen -> seen | CLOSED) & CLOSED) != 0) {
      return;
    }
    if (parent == null) {
      ROOTS.remove(this);
    } else {
      parent.forget(this);
    }
    try {
      for (Lifetime child; (child = takeYoungest()) != null; ) {
        child.close();
      }
    } finally {
      drop();
    }
  }

  private synchronized Lifetime takeYoungest() {
    Lifetime child = youngest;
    if (child != null) {
      forget(child);
    }
    return child;
  }

  private synchronized void forget(Lifetime child) {
    if (child.older != null) {
      child.older.younger = child.younger;
    }
    if (child.younger != null) {
      child.younger.older = child.older;
    } else if (youngest == child) {
      youngest = child.older;
    }
    child.older = child.younger = null;
  }

  /** Closes what the collector has found since the last call. */
  public static void closeAbandoned() {
    for (Lifetime lost; (lost = (Lifetime) ABANDONED.poll()) != null; ) {
      lost.abandon();
    }
    for (Lifetime held; (held = TO_DROP.poll()) != null; ) {
      held.drop();
    }
  }

  /** Runs the collector first, which knows nothing of how much CUDA's objects weigh. */
  public static void collect() {
    System.gc();
    try {
      long patience = COLLECTION_MILLIS;
      for (Lifetime lost; (lost = (Lifetime) ABANDONED.remove(patience)) != null; patience = 5) {
        lost.abandon();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    closeAbandoned();
  }

  private void abandon() {
    if (isClosed()) {
      return;
    }
    if (!isHandedOut) {
      close();
      return;
    }
    System.err.println(
        "jcuda-rs: "
            + name.get()
            + " was never closed. Other code may still use it, so it is kept until "
            + (parent == null ? "the process ends" : "its Gpu is closed")
            + (origin == null ? "; -Djcuda.debug=true shows where it was made" : ""));
    if (origin != null) {
      origin.printStackTrace();
    }
  }
}
