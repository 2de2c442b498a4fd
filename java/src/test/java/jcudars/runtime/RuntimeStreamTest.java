package jcudars.runtime;

import static jcuda.driver.JCudaDriver.cuStreamGetId;
import static jcuda.runtime.JCuda.cudaCtxResetPersistingL2Cache;
import static jcuda.runtime.JCuda.cudaDeviceGetStreamPriorityRange;
import static jcuda.runtime.JCuda.cudaEventDestroy;
import static jcuda.runtime.JCuda.cudaEventElapsedTime;
import static jcuda.runtime.JCuda.cudaEventQuery;
import static jcuda.runtime.JCuda.cudaEventRecord;
import static jcuda.runtime.JCuda.cudaEventRecordDefault;
import static jcuda.runtime.JCuda.cudaEventRecordWithFlags;
import static jcuda.runtime.JCuda.cudaEventSynchronize;
import static jcuda.runtime.JCuda.cudaLaunchHostFunc;
import static jcuda.runtime.JCuda.cudaStreamAddCallback;
import static jcuda.runtime.JCuda.cudaStreamCopyAttributes;
import static jcuda.runtime.JCuda.cudaStreamCreateWithFlags;
import static jcuda.runtime.JCuda.cudaStreamCreateWithPriority;
import static jcuda.runtime.JCuda.cudaStreamDestroy;
import static jcuda.runtime.JCuda.cudaStreamGetAttribute;
import static jcuda.runtime.JCuda.cudaStreamGetFlags;
import static jcuda.runtime.JCuda.cudaStreamGetId;
import static jcuda.runtime.JCuda.cudaStreamGetPriority;
import static jcuda.runtime.JCuda.cudaStreamNonBlocking;
import static jcuda.runtime.JCuda.cudaStreamQuery;
import static jcuda.runtime.JCuda.cudaStreamSetAttribute;
import static jcuda.runtime.JCuda.cudaStreamSynchronize;
import static jcuda.runtime.JCuda.cudaStreamWaitEvent;
import static jcuda.runtime.cudaAccessProperty.cudaAccessPropertyPersisting;
import static jcuda.runtime.cudaAccessProperty.cudaAccessPropertyStreaming;
import static jcuda.runtime.cudaError.cudaErrorNotReady;
import static jcuda.runtime.cudaStreamAttrID.cudaStreamAttributeAccessPolicyWindow;
import static jcuda.runtime.cudaStreamAttrID.cudaStreamAttributeSynchronizationPolicy;
import static jcuda.runtime.cudaSynchronizationPolicy.cudaSyncPolicyYield;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.intOf;
import static jcudars.driver.Gpu.longOf;
import static jcudars.driver.Structs.assertSameFields;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.driver.CUstream;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaAccessPolicyWindow;
import jcuda.runtime.cudaEvent_t;
import jcuda.runtime.cudaStreamAttrValue;
import jcuda.runtime.cudaStream_t;

class RuntimeStreamTest extends RuntimeGpu {
  @OnBothRuntimes
  void propertiesAndAttributesReadBack() {
    int priority = intOf(greatest -> cudaDeviceGetStreamPriorityRange(null, greatest));
    cudaStream_t stream =
        filled(new cudaStream_t(), s -> cudaStreamCreateWithPriority(s, 0, priority));
    cudaStream_t other =
        filled(new cudaStream_t(), s -> cudaStreamCreateWithFlags(s, cudaStreamNonBlocking));
    assertEquals(priority, intOf(value -> cudaStreamGetPriority(stream, value)));
    assertEquals(cudaStreamNonBlocking, intOf(flags -> cudaStreamGetFlags(other, flags)));
    assertEquals(
        longOf(id -> cuStreamGetId(new CUstream(stream), id)),
        longOf(id -> cudaStreamGetId(stream, id)));

    cudaStreamAttrValue set = new cudaStreamAttrValue();
    Pointer base = onDevice(new int[4096]).withByteOffset(4096);
    set.accessPolicyWindow =
        new cudaAccessPolicyWindow(
            base, 8192, 0.5f, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming);
    set.syncPolicy = cudaSyncPolicyYield;
    int[] ids = {cudaStreamAttributeAccessPolicyWindow, cudaStreamAttributeSynchronizationPolicy};
    IntStream.of(ids).forEach(id -> cudaStreamSetAttribute(stream, id, set));
    cudaStreamCopyAttributes(other, stream);
    cudaStreamAttrValue read = new cudaStreamAttrValue();
    IntStream.of(ids).forEach(id -> cudaStreamGetAttribute(other, id, read));
    System.gc();
    assertSameFields(set, read);
    cudaCtxResetPersistingL2Cache();
    cudaStreamDestroy(stream);
  }

  @OnBothRuntimes
  void eventsOrderTwoStreams() {
    cudaStream_t gated = createStream();
    cudaStream_t follower = createStream();
    cudaEvent_t start = filled(new cudaEvent_t(), JCuda::cudaEventCreate);
    cudaEvent_t end = filled(new cudaEvent_t(), JCuda::cudaEventCreate);
    CompletableFuture<Void> gate = new CompletableFuture<>();
    List<Object> order = new CopyOnWriteArrayList<>();
    cudaEventRecord(start, gated);
    cudaLaunchHostFunc(gated, name -> order.add(gate.thenApply(opened -> name).join()), "first");
    cudaEventRecordWithFlags(end, gated, cudaEventRecordDefault);
    cudaStreamWaitEvent(follower, end, 0);
    cudaStreamAddCallback(follower, (stream, status, name) -> order.add(name), "second", 0);
    assertEquals(cudaErrorNotReady, errorOf(() -> cudaEventQuery(end)));
    assertEquals(cudaErrorNotReady, errorOf(() -> cudaStreamQuery(follower)));

    gate.complete(null);
    cudaEventSynchronize(end);
    cudaStreamSynchronize(follower);
    assertEquals(List.of("first", "second"), order);
    assertTrue(filled(new float[1], time -> cudaEventElapsedTime(time, start, end))[0] > 0);
    cudaEventDestroy(end);
  }
}
