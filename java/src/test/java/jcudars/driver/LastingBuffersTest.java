package jcudars.driver;

import static jcuda.driver.JCudaDriver.CU_STREAM_LEGACY;
import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuGraphAddMemcpyNode;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecMemcpyNodeSetParams;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuGraphMemcpyNodeSetParams;
import static jcuda.driver.JCudaDriver.cuMemHostRegister;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static jcudars.callback.Waiting.eventually;
import static jcudars.callback.Waiting.isCollected;
import static jcudars.driver.Gpu.direct;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.newStream;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import jcuda.Pointer;
import jcuda.driver.CUDA_MEMCPY3D;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUgraphNode;
import jcuda.driver.CUmemorytype;
import jcuda.driver.CUstream;
import jcuda.driver.CUstreamCaptureMode;
import jcuda.runtime.JCuda;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** A direct buffer lives for as long as CUDA knows its address, and no longer. */
class LastingBuffersTest {
  private CUcontext context;
  private CUdeviceptr device;

  @BeforeEach
  void makeContext() {
    context = Device.newContext();
    device = Device.allocate(4);
  }

  /** Hands over a buffer that holds the value, and that nothing else refers to. */
  private static Reference<?> lend(int value, Consumer<Pointer> use) {
    ByteBuffer buffer = direct(1 << 16).putInt(0, value);
    use.accept(Pointer.to(buffer));
    return new WeakReference<>(buffer);
  }

  private static void assertReleased(Reference<?> buffer) {
    eventually(() -> isCollected(buffer), "The buffer is released");
  }

  private void assertUploads(int value, CUgraphExec executable, Reference<?> buffer) {
    assertFalse(isCollected(buffer));
    ok(cuGraphLaunch(executable, CU_STREAM_LEGACY));
    assertEquals(value, Device.downloadInts(device, 1)[0]);
  }

  private CUDA_MEMCPY3D upload(Pointer from) {
    CUDA_MEMCPY3D copy = new CUDA_MEMCPY3D();
    copy.srcMemoryType = CUmemorytype.CU_MEMORYTYPE_HOST;
    copy.srcHost = from;
    copy.dstMemoryType = CUmemorytype.CU_MEMORYTYPE_DEVICE;
    copy.dstDevice = device;
    copy.WidthInBytes = copy.srcPitch = copy.dstPitch = 4;
    copy.Height = copy.srcHeight = copy.dstHeight = copy.Depth = 1;
    return copy;
  }

  @ChildTest(classes = {Classes.PUBLISHED, Classes.OWN})
  void whileItIsRegistered() {
    Reference<?> buffer = lend(1, it -> ok(cuMemHostRegister(it, 1 << 16, 0)));
    assertFalse(isCollected(buffer));
    ok(JCuda.cudaHostUnregister(Pointer.to((Buffer) buffer.get())));
    assertReleased(buffer);

    buffer = lend(1, it -> ok(JCuda.cudaHostRegister(it, 1 << 16, 0)));
    assertFalse(isCollected(buffer));
    ok(cuCtxDestroy(context));
    assertReleased(buffer);
  }

  @ChildTest(classes = {Classes.PUBLISHED, Classes.OWN})
  void whileAGraphOrItsExecutableHasIt() {
    CUgraph graph = Graphs.newGraph();
    CUgraphNode node = new CUgraphNode();
    Reference<?> added =
        lend(1, it -> ok(cuGraphAddMemcpyNode(node, graph, null, 0, upload(it), context)));
    CUgraphExec first = Graphs.instantiate(graph);
    Reference<?> passing = lend(2, it -> ok(cuGraphMemcpyNodeSetParams(node, upload(it))));
    Reference<?> set = lend(3, it -> ok(cuGraphMemcpyNodeSetParams(node, upload(it))));
    assertReleased(passing);
    CUgraphExec second = Graphs.instantiate(graph);
    assertUploads(1, first, added);
    Reference<?> updated =
        lend(4, it -> ok(cuGraphExecMemcpyNodeSetParams(first, node, upload(it), context)));
    ok(cuGraphDestroy(graph));
    assertUploads(3, second, set);
    assertUploads(4, first, updated);
    ok(cuGraphExecDestroy(first));
    ok(cuGraphExecDestroy(second));
    ok(cuCtxSynchronize());
    List.of(added, set, updated).forEach(LastingBuffersTest::assertReleased);
  }

  @ChildTest(classes = {Classes.PUBLISHED, Classes.OWN})
  void whileACapturedCopyNamesIt() {
    CUstream stream = newStream();
    ok(cuStreamBeginCapture(stream, CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_GLOBAL));
    Reference<?> buffer = lend(5, it -> ok(cuMemcpyHtoDAsync(device, it, 4, stream)));
    CUgraph graph = filled(new CUgraph(), it -> ok(cuStreamEndCapture(stream, it)));
    CUgraphExec executable = Graphs.instantiate(graph);
    ok(cuGraphDestroy(graph));
    assertUploads(5, executable, buffer);
    ok(cuGraphExecDestroy(executable));
    ok(cuCtxSynchronize());
    assertReleased(buffer);
  }
}
