package jcuda.rs.internal.calls;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntSupplier;

/**
 * The contexts of a virtual thread. CUDA keeps them by the system's thread, and a virtual thread
 * may wake on another one, so each call first puts its context back. The system's thread is never
 * left with more than one.
 */
final class VirtualThread {
  private static final Class<?> JDK_CLASS = jdkClass();
  private static final ThreadLocal<VirtualThread> STATE = new ThreadLocal<>();

  /** Until then, the runtime gives device 0 to every thread that has no context. */
  static volatile boolean isAnotherDeviceChosen;

  private final Deque<ContextLife> below = new ArrayDeque<>();
  private ContextLife current;

  /** A native frame holds the thread where it is, with a context that is only lent. */
  private boolean isHeld;

  private VirtualThread() {}

  private static Class<?> jdkClass() {
    try {
      return Class.forName("java.lang.VirtualThread", false, null);
    } catch (ClassNotFoundException beforeJava21) {
      return null;
    }
  }

  /** Lets other threads skip a lambda, whose first use takes milliseconds. */
  static boolean isRunning() {
    return Thread.currentThread().getClass() == JDK_CLASS;
  }

  /** Returns null for a thread that CUDA follows by itself. */
  private static VirtualThread state() {
    return isRunning() ? stateOfVirtual() : null;
  }

  private static VirtualThread stateOfVirtual() {
    VirtualThread state = STATE.get();
    if (state == null) {
      state = new VirtualThread();
      STATE.set(state);
    }
    return state.isHeld ? null : state;
  }

  /** Comes right before a call. If it returns true, {@link #leave} must come right after it. */
  static boolean enter() {
    VirtualThread state = state();
    if (state != null) {
      state.restore();
    }
    return state != null;
  }

  /** For the runtime, which would take the device that the system's thread last had. */
  static boolean enterWithDevice() {
    VirtualThread state = state();
    if (state != null && state.current == null && isAnotherDeviceChosen) {
      CudaRuntime.cudaSetDeviceDirectly(0);
    }
    return enter();
  }

  static void leave() {
    long address = Contexts.currentNative();
    VirtualThread state = STATE.get();
    if (address == 0) {
      state.current = state.below.poll();
    } else if (state.current == null
        || state.current.address != address
        || state.current.hasEnded()) {
      state.current = ContextLife.of(address);
    }
  }

  /** Runs a call that pushes a context, and keeps the one below it here. */
  static int pushing(IntSupplier call) {
    VirtualThread state = state();
    if (state == null) {
      return call.getAsInt();
    }
    // With nothing to push onto, the system's thread gets no second entry.
    ContextLife before = state.current;
    Deque<ContextLife> below = new ArrayDeque<>(state.below);
    state.current = null;
    state.below.clear();
    boolean isPushed = false;
    try {
      int status = call.getAsInt();
      isPushed = status == 0;
      return status;
    } finally {
      state.below.addAll(below);
      if (!isPushed) {
        state.current = before;
      } else if (before != null) {
        state.below.push(before);
      }
    }
  }

  /** The new context has a new life, though its address may be an old one. */
  static void noteCreation() {
    VirtualThread state = state();
    if (state != null && state.current != null) {
      state.current = ContextLife.of(state.current.address);
    }
  }

  /** Runs a task under a native frame that has set a context for it. */
  static int holding(long context, Runnable task) {
    VirtualThread state = state();
    if (state == null) {
      return Contexts.withinNative(context, task);
    }
    state.isHeld = true;
    try {
      return Contexts.withinNative(context, task);
    } finally {
      state.isHeld = false;
    }
  }

  private void restore() {
    long wanted = current == null || current.isDestroyed ? 0 : current.address;
    if (Contexts.currentNative() != wanted) {
      Contexts.setNative(wanted);
    }
  }
}
