package jcuda.rs;

/** An array that a kernel takes as a pointer to {@code int} or {@code unsigned}. */
public final class IntArray extends GpuArray<int[]> {
  IntArray(long length, Origin origin) {
    super(Element.INT, length, origin);
  }

  private IntArray(IntArray whole, long from, long to) {
    super(whole, from, to);
  }

  @Override
  public IntArray slice(long from, long to) {
    return new IntArray(this, from, to);
  }

  /** Returns one element. In device memory each is a copy of its own, so take many at once. */
  public int get(long index) {
    return (int) getBits(index);
  }

  /** Sets one element. */
  public void set(long index, int value) {
    setBits(index, value);
  }

  /** Sets every element. */
  public void fill(int value) {
    fillBits(value);
  }
}
