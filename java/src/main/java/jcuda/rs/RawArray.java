package jcuda.rs;

/**
 * An array of a {@link Type} that Java lacks, such as half or complex. Its Java array holds the
 * elements' bytes. A view reads them in a wider form: {@link #asShorts} gives the bits of halves,
 * and {@link #asFloats} the parts of complex numbers.
 */
public final class RawArray extends GpuArray<byte[]> {
  RawArray(Span span) {
    super(span, JavaArrays.BYTES);
  }

  @Override
  public RawArray slice(long from, long to) {
    return new RawArray(span.slice(from, to));
  }

  @Override
  public RawArray unordered() {
    return (RawArray) super.unordered();
  }
}
