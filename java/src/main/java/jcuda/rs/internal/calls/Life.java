package jcuda.rs.internal.calls;

/**
 * Whether a handle or an allocation still exists. CUDA gives addresses out again, so only the Java
 * objects that were made for one life can tell it from the next. They share this object.
 */
public class Life {
  /** What takes this with it when it ends, or null. */
  private final Life owner;

  private volatile boolean isOver;

  public Life(Life owner) {
    this.owner = owner;
  }

  /** The natives call this too. */
  public boolean hasEnded() {
    return isOver || owner != null && owner.hasEnded();
  }

  /** The natives ask a Pointer to a Java array at which byte they must stop. */
  public long endInArray() {
    return Long.MAX_VALUE;
  }

  final boolean hasEndedWithItsOwner() {
    return !isOver && hasEnded();
  }

  final void end() {
    isOver = true;
  }

  /** The base of a handle that is no NativePointerObject. */
  public abstract static class Holder {
    Life life;

    protected Holder() {}
  }
}
