package jcuda.rs;

/** An array that a kernel takes as a pointer to an integer of 8 bytes. */
public final class LongArray extends GpuArray<long[]> {
  LongArray(Span span) {
    super(span, JavaArrays.LONGS);
  }

  @Override
  public LongArray slice(long from, long to) {
    return new LongArray(span.slice(from, to));
  }

  @Override
  public LongArray unordered() {
    return (LongArray) super.unordered();
  }

  /** Returns one element. In device memory each is a copy of its own, so take many at once. */
  public long get(long index) {
    return Elements.get(span.element(index));
  }

  /** Sets one element. */
  public void set(long index, long value) {
    Elements.set(span.element(index), value);
  }

  /** Sets every element. */
  public void fill(long value) {
    Transfers.fill(null, span, value);
  }
}
