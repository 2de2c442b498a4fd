package jcuda.rs;

/** An array that a kernel takes as a pointer to {@code double}. */
public final class DoubleArray extends GpuArray<double[]> {
  DoubleArray(long length, Origin origin) {
    super(Element.DOUBLE, length, origin);
  }

  private DoubleArray(DoubleArray whole, long from, long to) {
    super(whole, from, to);
  }

  @Override
  public DoubleArray slice(long from, long to) {
    return new DoubleArray(this, from, to);
  }

  /** Returns one element. In device memory each is a copy of its own, so take many at once. */
  public double get(long index) {
    return Double.longBitsToDouble(getBits(index));
  }

  /** Sets one element. */
  public void set(long index, double value) {
    setBits(index, Double.doubleToRawLongBits(value));
  }

  /** Sets every element. */
  public void fill(double value) {
    fillBits(Double.doubleToRawLongBits(value));
  }
}
