package jcuda.rs.internal.work;

/** Some bytes of a memory, counted from its start, and what a step does with them. */
final class Use {
  final Memory memory;
  final long from;
  final long to;
  final Mode mode;

  /** The use that the step named before this one. */
  final Use next;

  /** Whether the step has to drop a hold on the memory. */
  boolean holds;

  /** Whether the step stands in for the zeroes of new memory. */
  boolean replacesZeroes;

  /** The memory's, as the step began. */
  Doubts earlierDoubts;

  Use(Memory memory, long from, long to, Mode mode, Use next) {
    this.memory = memory;
    this.from = from;
    this.to = to;
    this.mode = mode;
    this.next = next;
  }

  boolean setsEveryByte() {
    return mode == Mode.OVERWRITE && to - from == memory.bytes;
  }
}
