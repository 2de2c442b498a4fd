package jcuda.rs;

/**
 * An array that a kernel takes as a pointer to {@code long long}, signed or not, or holds
 * addresses.
 */
public final class LongArray extends GpuArray<long[]> {
  LongArray(long length, Origin origin) {
    super(Element.LONG, length, origin);
  }

  private LongArray(LongArray whole, long from, long to) {
    super(whole, from, to);
  }

  @Override
  public LongArray slice(long from, long to) {
    return new LongArray(this, from, to);
  }

  /** Returns one element. In device memory each is a copy of its own, so take many at once. */
  public long get(long index) {
    return getBits(index);
  }

  /** Sets one element. */
  public void set(long index, long value) {
    setBits(index, value);
  }

  /** Sets every element. */
  public void fill(long value) {
    fillBits(value);
  }
}
