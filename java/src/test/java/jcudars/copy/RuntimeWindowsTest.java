package jcudars.copy;

import static jcuda.runtime.JCuda.cudaCreateChannelDesc;
import static jcuda.runtime.JCuda.cudaMalloc3D;
import static jcuda.runtime.JCuda.cudaMalloc3DArray;
import static jcuda.runtime.JCuda.cudaMemcpy2DFromArray;
import static jcuda.runtime.JCuda.cudaMemcpy2DToArray;
import static jcuda.runtime.JCuda.cudaMemcpy3D;
import static jcuda.runtime.cudaChannelFormatKind.cudaChannelFormatKindFloat;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Statuses.ok;

import java.util.function.ToIntFunction;
import jcuda.Pointer;
import jcuda.runtime.cudaArray;
import jcuda.runtime.cudaExtent;
import jcuda.runtime.cudaMemcpy3DParms;
import jcuda.runtime.cudaPitchedPtr;
import jcuda.runtime.cudaPos;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;

/** A pipeline finds the window of the runtime's pitched calls where the plain call finds it. */
class RuntimeWindowsTest {
  private static final int WIDTH = 1001;
  private static final int ROW = WIDTH * Float.BYTES;
  private static final int HEIGHT = 600;
  private static final int DEPTH = 2;

  @ChildTest(on = GPU, allJdks = false, timeoutSeconds = 120)
  void inArraysAndInPitchedMemory() {
    Device.newContext();
    cudaArray flat = floats(0);
    check(
        ROW * HEIGHT,
        host -> cudaMemcpy2DToArray(flat, 20, 3, host, ROW, ROW, HEIGHT, cudaMemcpyHostToDevice),
        host -> cudaMemcpy2DFromArray(host, ROW, flat, 20, 3, ROW, HEIGHT, cudaMemcpyDeviceToHost));
    check3D(floats(DEPTH + 1), new cudaPitchedPtr(), WIDTH);
    cudaPitchedPtr pitched = new cudaPitchedPtr();
    ok(cudaMalloc3D(pitched, new cudaExtent(ROW + 9, HEIGHT + 7, DEPTH + 1)));
    check3D(new cudaArray(), pitched, ROW);
  }

  private static cudaArray floats(int depth) {
    cudaArray array = new cudaArray();
    var format = cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindFloat);
    ok(cudaMalloc3DArray(array, format, new cudaExtent(WIDTH + 9, HEIGHT + 7, depth)));
    return array;
  }

  private static void check3D(cudaArray array, cudaPitchedPtr pitched, int width) {
    cudaMemcpy3DParms up = new cudaMemcpy3DParms();
    cudaMemcpy3DParms down = new cudaMemcpy3DParms();
    cudaPitchedPtr rows = up.srcPtr = down.dstPtr = new cudaPitchedPtr();
    rows.pitch = rows.xsize = ROW;
    rows.ysize = HEIGHT;
    up.dstArray = down.srcArray = array;
    up.dstPtr = down.srcPtr = pitched;
    up.dstPos = down.srcPos = new cudaPos(5, 3, 1);
    up.extent = down.extent = new cudaExtent(width, HEIGHT, DEPTH);
    up.kind = cudaMemcpyHostToDevice;
    down.kind = cudaMemcpyDeviceToHost;
    check(ROW * HEIGHT * DEPTH, host -> copy(up, rows, host), host -> copy(down, rows, host));
  }

  private static int copy(cudaMemcpy3DParms copy, cudaPitchedPtr rows, Pointer host) {
    rows.ptr = host;
    return cudaMemcpy3D(copy);
  }

  /** Each direction is checked by the opposite call on pinned memory. */
  private static void check(int size, ToIntFunction<Pointer> up, ToIntFunction<Pointer> down) {
    Pointer pinned = new Pinned(size).pointer;
    byte[] received = new byte[size];
    byte[] sent = Bytes.fresh(size);
    ok(up.applyAsInt(Pointer.to(sent)));
    ok(down.applyAsInt(pinned));
    pinned.getByteBuffer(0, size).get(received);
    Bytes.assertSameBytes(sent, received, "the upload");
    sent = Bytes.fresh(size);
    pinned.getByteBuffer(0, size).put(sent);
    ok(up.applyAsInt(pinned));
    ok(down.applyAsInt(Pointer.to(received)));
    Bytes.assertSameBytes(sent, received, "the download");
  }
}
