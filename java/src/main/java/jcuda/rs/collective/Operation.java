package jcuda.rs.collective;

import jcuda.Pointer;
import jcuda.nccl.ncclComm_t;
import jcuda.rs.Access;
import jcuda.rs.GpuArray;
import jcuda.runtime.cudaStream_t;

/** One rank's part in a collective, a send or a receive. */
final class Operation {
  final Communicator owner;
  final String name;

  /** Null if it reads nothing. */
  final GpuArray<?> from;

  /** Null if it writes nothing. */
  final GpuArray<?> to;

  private final Call call;

  /** Returns NCCL's status. */
  interface Call {
    int queue(Pointer from, Pointer to, ncclComm_t comm, cudaStream_t stream);
  }

  Operation(Communicator owner, String name, GpuArray<?> from, GpuArray<?> to, Call call) {
    this.owner = owner;
    this.name = name;
    this.from = from;
    this.to = to;
    this.call = call;
  }

  void addTo(Access access) {
    if (from != null) {
      access.reads(from);
    }
    if (to != null) {
      access.writes(to.asOutput());
    }
  }

  int queue(Access.Scope scope, ncclComm_t comm) {
    return call.queue(pointer(scope, from), pointer(scope, to), comm, scope.runtimeStream());
  }

  private static Pointer pointer(Access.Scope scope, GpuArray<?> array) {
    return array == null ? new Pointer() : scope.pointer(array);
  }

  boolean writesWhatIsUsedBy(Operation other) {
    return to != null
        && ((other.from != null && to.overlaps(other.from))
            || (other.to != null && to.overlaps(other.to)));
  }
}
