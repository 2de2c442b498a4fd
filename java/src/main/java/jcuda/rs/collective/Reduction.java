package jcuda.rs.collective;

/** How the ranks' values are combined, element by element. */
public enum Reduction {
  /** For booleans, whether any is true. */
  SUM,
  /** For booleans, whether all are true. Complex numbers have none. */
  PRODUCT,
  /** Complex numbers have none. */
  MINIMUM,
  /** Complex numbers have none. */
  MAXIMUM,
  /** Only for real and complex numbers. */
  MEAN
}
