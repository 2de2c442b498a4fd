package jcuda.rs;

/** An array that a kernel takes as a pointer to {@code int} or {@code unsigned int}. */
public final class IntArray extends GpuArray<int[]> {
  IntArray(Span span) {
    super(span, JavaArrays.INTS);
  }

  @Override
  public IntArray slice(long from, long to) {
    return new IntArray(span.slice(from, to));
  }

  @Override
  public IntArray unordered() {
    return (IntArray) super.unordered();
  }

  /** Returns one element. In device memory each is a copy of its own, so take many at once. */
  public int get(long index) {
    return (int) Elements.get(span.element(index));
  }

  /** Sets one element. */
  public void set(long index, int value) {
    Elements.set(span.element(index), value);
  }

  /** Sets every element. */
  public void fill(int value) {
    Transfers.fill(null, span, value);
  }
}
