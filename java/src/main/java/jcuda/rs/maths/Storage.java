package jcuda.rs.maths;

import jcuda.rs.GpuArray;

/** The array that a tensor and all its views share. */
final class Storage {
  final GpuArray<?> array;

  /** Null for an array of the user's, and once it is freed. The owner's lock guards the links. */
  volatile Scope owner;

  Storage older;
  Storage newer;

  /** Where a graph that writes it reports a bad index, or null. */
  volatile Faults faults;

  Storage(GpuArray<?> array) {
    this.array = array;
  }
}
