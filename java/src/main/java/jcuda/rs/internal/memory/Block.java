package jcuda.rs.internal.memory;

import jcuda.Internals;
import jcuda.Pointer;
import jcuda.rs.internal.work.History;

/** One of the driver's allocations, which serves one array after another. */
final class Block {
  final Pointer start;
  final long address;
  final long bytes;

  /** It passes on with the block, so that the next array's work follows the last one's. */
  final History history = new History();

  Block(Pointer start, long bytes) {
    this.start = start;
    this.address = Internals.valueOf(start);
    this.bytes = bytes;
  }
}
