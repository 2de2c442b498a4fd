package jcuda.rs;

/** An array that a kernel takes as a pointer to {@code float}. */
public final class FloatArray extends GpuArray<float[]> {
  FloatArray(long length, Origin origin) {
    super(Element.FLOAT, length, origin);
  }

  private FloatArray(FloatArray whole, long from, long to) {
    super(whole, from, to);
  }

  @Override
  public FloatArray slice(long from, long to) {
    return new FloatArray(this, from, to);
  }

  /** Returns one element. In device memory each is a copy of its own, so take many at once. */
  public float get(long index) {
    return Float.intBitsToFloat((int) getBits(index));
  }

  /** Sets one element. */
  public void set(long index, float value) {
    setBits(index, Float.floatToRawIntBits(value));
  }

  /** Sets every element. */
  public void fill(float value) {
    fillBits(Float.floatToRawIntBits(value));
  }
}
