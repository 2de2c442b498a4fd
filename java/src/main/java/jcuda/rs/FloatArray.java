package jcuda.rs;

/** An array that a kernel takes as a pointer to {@code float}. */
public final class FloatArray extends GpuArray<float[]> {
  FloatArray(Span span) {
    super(span, JavaArrays.FLOATS);
  }

  @Override
  public FloatArray slice(long from, long to) {
    return new FloatArray(span.slice(from, to));
  }

  @Override
  public FloatArray unordered() {
    return (FloatArray) super.unordered();
  }

  /** Returns one element. In device memory each is a copy of its own, so take many at once. */
  public float get(long index) {
    return Float.intBitsToFloat((int) Elements.get(span.element(index)));
  }

  /** Sets one element. */
  public void set(long index, float value) {
    Elements.set(span.element(index), Float.floatToRawIntBits(value));
  }

  /** Sets every element. */
  public void fill(float value) {
    Transfers.fill(null, span, Float.floatToRawIntBits(value));
  }
}
