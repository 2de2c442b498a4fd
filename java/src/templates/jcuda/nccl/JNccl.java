package jcuda.nccl;

import jcuda.rs.internal.calls.Nccl;

/**
 * NCCL, which exchanges data between GPUs. Each method returns an {@link ncclResult}. These calls
 * wait for ever for a rank that has died, while those of {@code jcuda.rs.collective.Communicator}
 * have a deadline.
 */
public class JNccl {
  /**
   * Calls C's {@code ncclCommInitRankConfig}. For a communicator that does not block, it fills
   * {@code comm} and may return {@link ncclResult#ncclInProgress}, which is never thrown here.
   *
   * @param config may be null
   */
  public static int ncclCommInitRankConfig(
      ncclComm_t comm, int nranks, ncclUniqueId commId, int rank, ncclConfig_t config) {
    int[] state = {Nccl.ncclCommInitRankConfig(comm, nranks, commId, rank, config)};
    if (state[0] == ncclResult.ncclSuccess && config != null && config.blocking == 0) {
      Nccl.ncclCommGetAsyncError(comm, state);
    }
    return state[0] == ncclResult.ncclInProgress ? state[0] : checkResult(state[0]);
  }

  // The generator adds its members here.
}
