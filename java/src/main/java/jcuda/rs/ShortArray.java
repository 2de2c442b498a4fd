package jcuda.rs;

/**
 * An array that a kernel takes as a pointer to {@code short} or {@code unsigned short}, or holds
 * halves.
 */
public final class ShortArray extends GpuArray<short[]> {
  ShortArray(long length, Origin origin) {
    super(Element.SHORT, length, origin);
  }

  private ShortArray(ShortArray whole, long from, long to) {
    super(whole, from, to);
  }

  @Override
  public ShortArray slice(long from, long to) {
    return new ShortArray(this, from, to);
  }

  /** Returns one element. In device memory each is a copy of its own, so take many at once. */
  public short get(long index) {
    return (short) getBits(index);
  }

  /** Sets one element. */
  public void set(long index, short value) {
    setBits(index, value);
  }

  /** Sets every element. */
  public void fill(short value) {
    fillBits(value);
  }
}
