package jcudars.differential;

/** What the Pointers of a call point at. */
public enum Style {
  /** Invented addresses with offsets. Nothing is touched, so sizes use all 64 bits. */
  ADDRESSES,
  /** Java arrays with offsets, wherever CUDA reads or writes host memory. */
  ARRAYS,
  /** Direct buffers with offsets everywhere, even in the Pointers that are to be overwritten. */
  BUFFERS
}
