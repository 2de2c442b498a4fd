package jcuda.rs.internal.calls;

import jcuda.CudaException;
import jcuda.Internals;
import jcuda.NativePointerObject;
import jcuda.Pointer;

/**
 * Marks handles and Pointers as calls make and end them. It takes Objects, so that the JVM need not
 * load every handle's class to verify the plain classes.
 */
public final class Lives {
  /** For the exception that a public class may then throw. */
  private static final ThreadLocal<CudaException> REFUSAL = new ThreadLocal<>();

  private Lives() {}

  static boolean hasEnded(Object object) {
    Life life = lifeOf(object);
    return life != null && life.hasEnded();
  }

  /** For what outlives every context. */
  static void begin(Object made) {
    set(made, new Life(null));
  }

  static void beginIn(long context, Object made) {
    set(made, new Life(context == 0 ? null : ContextLife.of(context)));
  }

  static void beginAsPartOf(Object owner, Object made) {
    set(made, new Life(Internals.sharedLife((NativePointerObject) owner)));
  }

  /** Returns the life that ends if this object is destroyed or freed, or null if none is known. */
  static Life toEnd(Object object) {
    if (object instanceof Pointer && !Internals.hasNoOffset((Pointer) object)) {
      return null;
    }
    return object instanceof NativePointerObject
        ? Internals.sharedLife((NativePointerObject) object)
        : lifeOf(object);
  }

  /** Returns true, once, for a handle whose context has gone. Its library would crash on it. */
  static boolean endOrphan(Object handle) {
    Life life = lifeOf(handle);
    boolean isOrphan = life != null && life.hasEndedWithItsOwner();
    if (isOrphan) {
      life.end();
    }
    return isOrphan;
  }

  static long valueOf(Object handle) {
    return handle == null ? 0 : Internals.valueOf((NativePointerObject) handle);
  }

  static int refusal(int status, String call, String parameter) {
    REFUSAL.set(exception(status, call, parameter));
    return status;
  }

  static CudaException exception(int status, String call, String parameter) {
    return new CudaException(
        status,
        "parameter '"
            + parameter
            + "' of "
            + call
            + " has been destroyed or freed, by itself or with its context or module");
  }

  /** Returns why this thread's last call was refused with this status, or an empty text. */
  public static String takeRefusal(int status) {
    CudaException refusal = REFUSAL.get();
    if (refusal == null) {
      return "";
    }
    REFUSAL.remove();
    return refusal.getStatus() == status ? refusal.getMessage() : "";
  }

  private static Life lifeOf(Object object) {
    if (object instanceof NativePointerObject) {
      return Internals.lifeOf((NativePointerObject) object);
    }
    return object instanceof Life.Holder ? ((Life.Holder) object).life : null;
  }

  /** An allocation of no bytes gives 0, which may be freed any number of times. */
  static void set(Object made, Life life) {
    if (made instanceof Life.Holder) {
      ((Life.Holder) made).life = life;
    } else if (made instanceof NativePointerObject && valueOf(made) != 0) {
      Internals.setLife((NativePointerObject) made, life);
    }
  }
}
