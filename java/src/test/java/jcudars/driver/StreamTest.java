package jcudars.driver;

import static jcuda.driver.CUaccessProperty.CU_ACCESS_PROPERTY_PERSISTING;
import static jcuda.driver.CUaccessProperty.CU_ACCESS_PROPERTY_STREAMING;
import static jcuda.driver.CUevent_record_flags.CU_EVENT_RECORD_DEFAULT;
import static jcuda.driver.CUresult.CUDA_ERROR_NOT_READY;
import static jcuda.driver.CUstreamAttrID.CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW;
import static jcuda.driver.CUstreamAttrID.CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY;
import static jcuda.driver.CUstreamWaitValue_flags.CU_STREAM_WAIT_VALUE_EQ;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.driver.CUsynchronizationPolicy.CU_SYNC_POLICY_YIELD;
import static jcuda.driver.JCudaDriver.cuCtxGetStreamPriorityRange;
import static jcuda.driver.JCudaDriver.cuCtxResetPersistingL2Cache;
import static jcuda.driver.JCudaDriver.cuEventDestroy;
import static jcuda.driver.JCudaDriver.cuEventElapsedTime;
import static jcuda.driver.JCudaDriver.cuEventQuery;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuEventRecordWithFlags;
import static jcuda.driver.JCudaDriver.cuEventSynchronize;
import static jcuda.driver.JCudaDriver.cuMemHostGetDevicePointer;
import static jcuda.driver.JCudaDriver.cuStreamCopyAttributes;
import static jcuda.driver.JCudaDriver.cuStreamCreateWithPriority;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamGetAttribute;
import static jcuda.driver.JCudaDriver.cuStreamGetCtx;
import static jcuda.driver.JCudaDriver.cuStreamGetFlags;
import static jcuda.driver.JCudaDriver.cuStreamGetId;
import static jcuda.driver.JCudaDriver.cuStreamGetPriority;
import static jcuda.driver.JCudaDriver.cuStreamQuery;
import static jcuda.driver.JCudaDriver.cuStreamSetAttribute;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.driver.JCudaDriver.cuStreamWaitEvent;
import static jcuda.driver.JCudaDriver.cuStreamWaitValue32;
import static jcuda.driver.JCudaDriver.cuStreamWaitValue64;
import static jcuda.driver.JCudaDriver.cuStreamWriteValue32;
import static jcuda.driver.JCudaDriver.cuStreamWriteValue64;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.intOf;
import static jcudars.driver.Gpu.intsIn;
import static jcudars.driver.Gpu.longOf;
import static jcudars.driver.Gpu.newEvent;
import static jcudars.driver.Gpu.newStream;
import static jcudars.driver.Gpu.open;
import static jcudars.driver.Gpu.pinned;
import static jcudars.driver.Gpu.statusOf;
import static jcudars.driver.Structs.assertSameFields;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Device.allocate;
import static jcudars.harness.Statuses.assertResult;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jcuda.Pointer;
import jcuda.driver.CUaccessPolicyWindow;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;
import jcuda.driver.CUstreamAttrValue;
import jcudars.harness.ChildTest;

class StreamTest {
  /** A window in which every field differs from the others and from zero. */
  static CUaccessPolicyWindow window() {
    return new CUaccessPolicyWindow(
        allocate(1 << 20).withByteOffset(4096),
        1 << 16,
        0.5f,
        CU_ACCESS_PROPERTY_PERSISTING,
        CU_ACCESS_PROPERTY_STREAMING);
  }

  @ChildTest(on = GPU)
  void propertiesAndAttributesReadBack() {
    CUcontext context = open();
    int priority = intOf(greatest -> cuCtxGetStreamPriorityRange(new int[1], greatest));
    CUstream stream =
        filled(
            new CUstream(), s -> cuStreamCreateWithPriority(s, CU_STREAM_NON_BLOCKING, priority));
    CUstream other = newStream();
    assertEquals(priority, intOf(value -> cuStreamGetPriority(stream, value)));
    assertEquals(CU_STREAM_NON_BLOCKING, intOf(flags -> cuStreamGetFlags(stream, flags)));
    assertEquals(context, filled(new CUcontext(), owner -> cuStreamGetCtx(stream, owner)));
    assertNotEquals(
        longOf(id -> cuStreamGetId(stream, id)), longOf(id -> cuStreamGetId(other, id)));

    CUstreamAttrValue set = new CUstreamAttrValue(window(), CU_SYNC_POLICY_YIELD);
    cuStreamSetAttribute(stream, CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW, set);
    cuStreamSetAttribute(stream, CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY, set);
    cuStreamCopyAttributes(other, stream);
    CUstreamAttrValue read = new CUstreamAttrValue();
    cuStreamGetAttribute(other, CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW, read);
    cuStreamGetAttribute(other, CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY, read);
    System.gc();
    assertSameFields(set, read);
    cuCtxResetPersistingL2Cache();
    cuStreamDestroy(stream);
  }

  @ChildTest(on = GPU)
  void memoryOperationsAndEventsHoldWorkBack() {
    open();
    Pointer host = pinned(0, 0, 0, 0, 0, 0);
    CUdeviceptr words = filled(new CUdeviceptr(), d -> cuMemHostGetDevicePointer(d, host, 0));
    CUstream gated = newStream();
    CUstream follower = newStream();
    CUevent start = newEvent();
    CUevent end = newEvent();
    cuEventRecord(start, gated);
    cuStreamWaitValue32(gated, words, 0x80000001, CU_STREAM_WAIT_VALUE_EQ);
    cuStreamWaitValue64(gated, words.withByteOffset(8), 5L << 32, CU_STREAM_WAIT_VALUE_EQ);
    cuStreamWriteValue32(gated, words.withByteOffset(4), -7, 0);
    cuEventRecordWithFlags(end, gated, CU_EVENT_RECORD_DEFAULT);
    cuStreamWaitEvent(follower, end, 0);
    cuStreamWriteValue64(follower, words.withByteOffset(16), 9L << 32 | 8, 0);

    float[] elapsed = {-1};
    host.getByteBuffer().putInt(0, 0x80000001);
    assertResult(CUDA_ERROR_NOT_READY, statusOf(() -> cuStreamQuery(follower)));
    assertResult(CUDA_ERROR_NOT_READY, statusOf(() -> cuEventQuery(end)));
    assertResult(CUDA_ERROR_NOT_READY, statusOf(() -> cuEventElapsedTime(elapsed, start, end)));
    assertTrue(elapsed[0] <= 0);

    host.getByteBuffer().putLong(8, 5L << 32);
    cuEventSynchronize(end);
    cuStreamSynchronize(follower);
    ok(cuStreamQuery(follower));
    assertArrayEquals(new int[] {0x80000001, -7, 0, 5, 8, 9}, intsIn(host, 6));
    cuEventElapsedTime(elapsed, start, end);
    assertTrue(elapsed[0] > 0);
    cuEventDestroy(end);
  }
}
