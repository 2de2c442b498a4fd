package jcuda.rs.maths;

/** The eigenvalues and eigenvectors of a symmetric or Hermitian matrix. */
public final class Eigen {
  private final Tensor values;
  private final Tensor vectors;

  Eigen(Tensor values, Tensor vectors) {
    this.values = values;
    this.vectors = vectors;
  }

  /** Returns the eigenvalues, the smallest first. */
  public Tensor values() {
    return values;
  }

  /** Returns the eigenvector of each, as a column of length 1. */
  public Tensor vectors() {
    return vectors;
  }
}
