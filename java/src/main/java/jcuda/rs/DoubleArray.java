package jcuda.rs;

/** An array that a kernel takes as a pointer to {@code double}. */
public final class DoubleArray extends GpuArray<double[]> {
  DoubleArray(Span span) {
    super(span, JavaArrays.DOUBLES);
  }

  @Override
  public DoubleArray slice(long from, long to) {
    return new DoubleArray(span.slice(from, to));
  }

  @Override
  public DoubleArray unordered() {
    return (DoubleArray) super.unordered();
  }

  /** Returns one element. In device memory each is a copy of its own, so take many at once. */
  public double get(long index) {
    return Double.longBitsToDouble(Elements.get(span.element(index)));
  }

  /** Sets one element. */
  public void set(long index, double value) {
    Elements.set(span.element(index), Double.doubleToRawLongBits(value));
  }

  /** Sets every element. */
  public void fill(double value) {
    Transfers.fill(null, span, Double.doubleToRawLongBits(value));
  }
}
