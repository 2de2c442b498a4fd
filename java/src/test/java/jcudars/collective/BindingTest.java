package jcudars.collective;

import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.nccl.JNccl.ncclAllGather;
import static jcuda.nccl.JNccl.ncclAllReduce;
import static jcuda.nccl.JNccl.ncclAlltoAll;
import static jcuda.nccl.JNccl.ncclBcast;
import static jcuda.nccl.JNccl.ncclBroadcast;
import static jcuda.nccl.JNccl.ncclCommAbort;
import static jcuda.nccl.JNccl.ncclCommCount;
import static jcuda.nccl.JNccl.ncclCommCuDevice;
import static jcuda.nccl.JNccl.ncclCommDeregister;
import static jcuda.nccl.JNccl.ncclCommDestroy;
import static jcuda.nccl.JNccl.ncclCommFinalize;
import static jcuda.nccl.JNccl.ncclCommGetAsyncError;
import static jcuda.nccl.JNccl.ncclCommInitAll;
import static jcuda.nccl.JNccl.ncclCommInitRank;
import static jcuda.nccl.JNccl.ncclCommInitRankConfig;
import static jcuda.nccl.JNccl.ncclCommRegister;
import static jcuda.nccl.JNccl.ncclCommRevoke;
import static jcuda.nccl.JNccl.ncclCommUserRank;
import static jcuda.nccl.JNccl.ncclGather;
import static jcuda.nccl.JNccl.ncclGetUniqueId;
import static jcuda.nccl.JNccl.ncclGetVersion;
import static jcuda.nccl.JNccl.ncclGroupEnd;
import static jcuda.nccl.JNccl.ncclGroupStart;
import static jcuda.nccl.JNccl.ncclMemAlloc;
import static jcuda.nccl.JNccl.ncclMemFree;
import static jcuda.nccl.JNccl.ncclRecv;
import static jcuda.nccl.JNccl.ncclReduce;
import static jcuda.nccl.JNccl.ncclReduceScatter;
import static jcuda.nccl.JNccl.ncclScatter;
import static jcuda.nccl.JNccl.ncclSend;
import static jcuda.nccl.ncclDataType.ncclInt32;
import static jcuda.nccl.ncclRedOp.ncclSum;
import static jcuda.nccl.ncclResult.ncclInProgress;
import static jcuda.nccl.ncclResult.ncclInvalidArgument;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.function.BiFunction;
import java.util.function.ToIntFunction;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.nccl.ncclComm_t;
import jcuda.nccl.ncclConfig_t;
import jcuda.nccl.ncclUniqueId;
import jcuda.rs.Gpu;
import jcuda.rs.IntArray;
import jcuda.rs.collective.Communicator;
import jcuda.rs.collective.Reduction;
import jcudars.harness.Backend;
import jcudars.harness.Device;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** JNccl's own calls, on a communicator of one rank. */
class BindingTest {
  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "GPU"})
  void everyCallWorks(Backend backend) {
    WithNccl.child(backend, getClass(), "callAll").run().assertPassed();
  }

  @Test
  void withoutNcclOnlyASingleRankWorks() {
    WithNccl.child(Backend.DOUBLE, getClass(), "missNccl")
        .environment("JCUDA_NCCL_LIBRARY", "nowhere")
        .run()
        .assertPassed();
  }

  void missNccl() {
    assertThrowsSaying(CudaException.class, Communicator::newId, "NCCL");
    try (Gpu gpu = Gpu.open()) {
      assertThrowsSaying(
          CudaException.class, () -> Communicator.join(gpu.stream(), new byte[128], 0, 2), "NCCL");
      IntArray values = gpu.upload(new int[] {3});
      Communicator.alone(gpu.stream()).allReduce(values, Reduction.SUM);
      assertEquals(3, values.get(0));
    }
  }

  void callAll() {
    WithNccl.newId();
    try (Gpu gpu = Gpu.open()) {
      gpu.withContext(BindingTest::callAllWithinContext);
    }
  }

  private static void callAllWithinContext() {
    int[] version = {0};
    ok(ncclGetVersion(version));
    assertTrue(version[0] > 21400);
    ncclComm_t comm = new ncclComm_t();
    ok(ncclCommInitRank(comm, 1, newId(), 0));
    assertEquals(1, answer(number -> ncclCommCount(comm, number)));
    assertEquals(0, answer(number -> ncclCommUserRank(comm, number)));

    assertCopies((from, to) -> ncclAllReduce(from, to, 2, ncclInt32, ncclSum, comm, null));
    assertCopies((from, to) -> ncclReduce(from, to, 2, ncclInt32, ncclSum, 0, comm, null));
    assertCopies((from, to) -> ncclReduceScatter(from, to, 2, ncclInt32, ncclSum, comm, null));
    assertCopies((from, to) -> ncclAllGather(from, to, 2, ncclInt32, comm, null));
    assertCopies(
        (from, to) ->
            ncclBroadcast(from, to, 2, ncclInt32, 0, comm, null)
                | ncclBcast(to, 2, ncclInt32, 0, comm, null));
    assertCopies(
        (from, to) ->
            ncclGroupStart()
                | ncclSend(from, 2, ncclInt32, 0, comm, null)
                | ncclRecv(to, 2, ncclInt32, 0, comm, null)
                | ncclGroupEnd());
    if (version[0] >= 22800) {
      assertCopies((from, to) -> ncclAlltoAll(from, to, 2, ncclInt32, comm, null));
      assertCopies((from, to) -> ncclGather(from, to, 2, ncclInt32, 0, comm, null));
      assertCopies((from, to) -> ncclScatter(from, to, 2, ncclInt32, 0, comm, null));
    }
    assertRefused(() -> ncclBcast(Pointer.to(new int[1]), 1, ncclInt32, 0, comm, null), "'buff'");
    callTheRarerOnes(comm, version[0]);
    ok(ncclCommDestroy(comm));
    assertEquals(ncclInvalidArgument, ncclCommCount(comm, new int[1]));

    ncclConfig_t config = new ncclConfig_t();
    config.blocking = 0;
    assertEquals(ncclInProgress, ncclCommInitRankConfig(comm, 2, newId(), 0, config));
    assertEquals(ncclInProgress, answer(state -> ncclCommGetAsyncError(comm, state)));
    ok(ncclCommAbort(comm));
  }

  private static void callTheRarerOnes(ncclComm_t comm, int version) {
    assertEquals(0, answer(number -> ncclCommCuDevice(comm, number)));
    CUdeviceptr memory = new CUdeviceptr();
    Pointer registration = new Pointer();
    ok(ncclMemAlloc(memory, 1 << 21));
    ok(ncclCommRegister(comm, memory, 1 << 21, registration));
    ok(ncclAllGather(Device.upload(4, 2), memory, 2, ncclInt32, comm, null));
    assertArrayEquals(new int[] {4, 2}, Device.downloadInts(memory, 2));
    ok(ncclCommDeregister(comm, registration));
    ok(ncclMemFree(memory));
    ok(ncclCommFinalize(comm));

    ncclComm_t[] all = {new ncclComm_t()};
    ok(ncclCommInitAll(all, 1, new int[] {0}));
    assertCopies((from, to) -> ncclAllGather(from, to, 2, ncclInt32, all[0], null));
    if (version >= 22807 || Backend.current() == Backend.DOUBLE) {
      ok(ncclCommRevoke(all[0], 0));
    }
    ok(ncclCommDestroy(all[0]));
  }

  private static ncclUniqueId newId() {
    ncclUniqueId id = new ncclUniqueId();
    ok(ncclGetUniqueId(id));
    return id;
  }

  private static int answer(ToIntFunction<int[]> question) {
    int[] number = {-1};
    ok(question.applyAsInt(number));
    return number[0];
  }

  private static void assertCopies(BiFunction<Pointer, Pointer, Integer> call) {
    CUdeviceptr to = Device.upload(0, 0, 9);
    ok(call.apply(Device.upload(4, 2, 1), to));
    ok(cuCtxSynchronize());
    assertArrayEquals(new int[] {4, 2, 9}, Device.downloadInts(to, 3));
  }
}
