package jcuda;

import jcuda.rs.internal.calls.Life;

/** An object that holds one value of C's: a handle or an address. */
public abstract class NativePointerObject {
  // Natives read and write these by name.
  long nativePointer;
  Life life;

  /** Starts with the value 0. */
  protected NativePointerObject() {}

  /** Starts with this value. */
  protected NativePointerObject(long nativePointer) {
    this.nativePointer = nativePointer;
  }

  /** Names what the other object names now. To destroy it through either ends both. */
  protected NativePointerObject(NativePointerObject other) {
    nativePointer = other.nativePointer;
    life = Internals.sharedLife(other);
  }

  /** Returns the value. */
  protected long getNativePointer() {
    return nativePointer;
  }

  @Override
  public String toString() {
    return "NativePointerObject[nativePointer=" + nativePointer + "]";
  }

  @Override
  public int hashCode() {
    return 31 + Long.hashCode(nativePointer);
  }

  /** Objects are equal if they have the same class and value. A byte offset does not count. */
  @Override
  public boolean equals(Object other) {
    return other != null
        && other.getClass() == getClass()
        && ((NativePointerObject) other).nativePointer == nativePointer;
  }
}
