package jcuda.jcufft;

import static jcuda.jcufft.cufftType.CUFFT_C2C;
import static jcuda.jcufft.cufftType.CUFFT_C2R;
import static jcuda.jcufft.cufftType.CUFFT_D2Z;
import static jcuda.jcufft.cufftType.CUFFT_R2C;
import static jcuda.jcufft.cufftType.CUFFT_Z2D;

import java.util.Arrays;

/** How far a plan reads and writes, in bytes. */
final class Layout {
  /** Where one side's elements lie. Without an embedding they are packed. */
  static final class Side {
    static final Side PACKED = new Side(null, 1, 0);

    private final long[] embedding;
    private final long stride;
    private final long distance;

    Side(long[] embedding, long stride, long distance) {
      this.embedding = embedding == null ? null : embedding.clone();
      this.stride = stride;
      this.distance = distance;
    }
  }

  private final int type;
  private final long[] sizes;
  private final long batch;
  private final Side input;
  private final Side output;

  Layout(int type, long batch, long... sizes) {
    this(type, batch, sizes, Side.PACKED, Side.PACKED);
  }

  Layout(int type, long batch, long[] sizes, Side input, Side output) {
    this.type = type;
    this.batch = batch;
    this.sizes = sizes;
    // cuFFT ignores the strides of both sides if either has no embedding.
    boolean isPacked = input.embedding == null || output.embedding == null;
    this.input = isPacked ? Side.PACKED : input;
    this.output = isPacked ? Side.PACKED : output;
  }

  static long[] widened(int[] values) {
    return values == null ? null : Arrays.stream(values).asLongStream().toArray();
  }

  long inputBytes() {
    return bytes(input, isFromReal(), isToReal());
  }

  long outputBytes() {
    return bytes(output, isToReal(), isFromReal());
  }

  /** Whether the output may have elements that a transform leaves alone. */
  boolean hasGaps() {
    return output != Side.PACKED;
  }

  private boolean isFromReal() {
    return type == CUFFT_R2C || type == CUFFT_D2Z;
  }

  private boolean isToReal() {
    return type == CUFFT_C2R || type == CUFFT_Z2D;
  }

  private long bytes(Side side, boolean isReal, boolean isHalved) {
    long[] extents = sizes.clone();
    int last = extents.length - 1;
    extents[last] = isHalved ? extents[last] / 2 + 1 : extents[last];
    long lastIndex = 0;
    for (int i = 0; i <= last; i++) {
      lastIndex =
          lastIndex * (side == Side.PACKED ? extents[i] : side.embedding[i]) + extents[i] - 1;
    }
    long distance = side == Side.PACKED ? lastIndex + 1 : side.distance;
    long elements = (batch - 1) * distance + lastIndex * side.stride + 1;
    boolean isSingle = type == CUFFT_C2C || type == CUFFT_R2C || type == CUFFT_C2R;
    return elements * (isReal ? 1 : 2) * (isSingle ? Float.BYTES : Double.BYTES);
  }

  @Override
  public String toString() {
    String size = Arrays.toString(sizes).replace(" ", "").replace('[', '(').replace(']', ')');
    String text = "dim=" + sizes.length + ",type=" + cufftType.stringFor(type) + ", size=" + size;
    return text + ", batch=" + batch;
  }
}
