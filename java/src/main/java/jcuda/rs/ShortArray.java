package jcuda.rs;

/**
 * An array that a kernel takes as a pointer to {@code short} or {@code unsigned short}, or that
 * holds halves.
 */
public final class ShortArray extends GpuArray<short[]> {
  ShortArray(Span span) {
    super(span, JavaArrays.SHORTS);
  }

  @Override
  public ShortArray slice(long from, long to) {
    return new ShortArray(span.slice(from, to));
  }

  @Override
  public ShortArray unordered() {
    return (ShortArray) super.unordered();
  }

  /** Returns one element. In device memory each is a copy of its own, so take many at once. */
  public short get(long index) {
    return (short) Elements.get(span.element(index));
  }

  /** Sets one element. */
  public void set(long index, short value) {
    Elements.set(span.element(index), value);
  }

  /** Sets every element. */
  public void fill(short value) {
    Transfers.fill(null, span, value);
  }
}
