package jcuda.rs;

/**
 * An array that a kernel takes as a pointer to {@code char}, {@code unsigned char} or {@code bool}.
 */
public final class ByteArray extends GpuArray<byte[]> {
  ByteArray(long length, Origin origin) {
    super(Element.BYTE, length, origin);
  }

  private ByteArray(ByteArray whole, long from, long to) {
    super(whole, from, to);
  }

  @Override
  public ByteArray slice(long from, long to) {
    return new ByteArray(this, from, to);
  }

  /** Returns one element. In device memory each is a copy of its own, so take many at once. */
  public byte get(long index) {
    return (byte) getBits(index);
  }

  /** Sets one element. */
  public void set(long index, byte value) {
    setBits(index, value);
  }

  /** Sets every element. */
  public void fill(byte value) {
    fillBits(value);
  }
}
