package jcudars.runtime;

import static jcuda.runtime.JCuda.cudaCreateChannelDesc;
import static jcuda.runtime.JCuda.cudaMalloc3DArray;
import static jcuda.runtime.JCuda.cudaMemcpy3D;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Random;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.runtime.cudaArray;
import jcuda.runtime.cudaExtent;
import jcuda.runtime.cudaMemcpy3DParms;
import jcuda.runtime.cudaMemcpyKind;
import jcuda.runtime.cudaPitchedPtr;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;

/** A block-compressed array is copied in squares of four by four texels. */
class CompressedArrayTest {
  private static final int BC1 = 17;
  private static final int BC3 = 21;

  private static cudaMemcpy3DParms copyOf16By16(cudaPitchedPtr host, byte[] bytes, int pitch) {
    host.ptr = Pointer.to(bytes);
    host.pitch = pitch;
    host.xsize = host.ysize = 16;
    cudaMemcpy3DParms copy = new cudaMemcpy3DParms();
    copy.extent = new cudaExtent(16, 16, 1);
    copy.kind = cudaMemcpyKind.cudaMemcpyDefault;
    return copy;
  }

  @ChildTest(
      on = Backend.GPU,
      runtimes = {12, 13})
  void itTakesItsOwnSize() {
    for (int kind : new int[] {BC1, BC3}) {
      int row = kind == BC1 ? 32 : 64;
      cudaArray array = new cudaArray();
      ok(
          cudaMalloc3DArray(
              array, cudaCreateChannelDesc(8, 8, 8, 8, kind), new cudaExtent(16, 16, 0), 0));
      byte[] bytes = new byte[4 * row];
      new Random(kind).nextBytes(bytes);
      cudaPitchedPtr source = new cudaPitchedPtr();
      cudaMemcpy3DParms up = copyOf16By16(source, bytes, row);
      up.srcPtr = source;
      up.dstArray = array;
      ok(cudaMemcpy3D(up));

      byte[] spread = new byte[7 * row];
      cudaPitchedPtr target = new cudaPitchedPtr();
      cudaMemcpy3DParms down = copyOf16By16(target, spread, 2 * row);
      down.dstPtr = target;
      down.srcArray = array;
      ok(cudaMemcpy3D(down));
      byte[] expected = new byte[spread.length];
      IntStream.range(0, 4)
          .forEach(y -> System.arraycopy(bytes, y * row, expected, 2 * y * row, row));
      assertArrayEquals(expected, spread);

      source.ptr = Pointer.to(new byte[4 * row - 1]);
      assertRefused(() -> cudaMemcpy3D(up), "needs " + 4 * row + " bytes");
    }
  }
}
