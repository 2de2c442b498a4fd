package jcuda.driver;

/** Tells the search for a block size how much dynamic shared memory a kernel needs. */
public interface CUoccupancyB2DSize {
  /** Returns the bytes for a block of this many threads. */
  long call(int blockSize);
}
