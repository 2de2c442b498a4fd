package jcuda.rs;

/**
 * An array that a kernel takes as a pointer to {@code char}, {@code unsigned char} or {@code bool}.
 */
public final class ByteArray extends GpuArray<byte[]> {
  ByteArray(Span span) {
    super(span, JavaArrays.BYTES);
  }

  @Override
  public ByteArray slice(long from, long to) {
    return new ByteArray(span.slice(from, to));
  }

  @Override
  public ByteArray unordered() {
    return (ByteArray) super.unordered();
  }

  /** Returns one element. In device memory each is a copy of its own, so take many at once. */
  public byte get(long index) {
    return (byte) Elements.get(span.element(index));
  }

  /** Sets one element. */
  public void set(long index, byte value) {
    Elements.set(span.element(index), value);
  }

  /** Sets every element. */
  public void fill(byte value) {
    Transfers.fill(null, span, value);
  }
}
