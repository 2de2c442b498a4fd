package jcuda.rs.maths;

/** The factors of a matrix of m rows and n columns, where k is the smaller of the two. */
public final class Qr {
  private final Tensor q;
  private final Tensor r;

  Qr(Tensor q, Tensor r) {
    this.q = q;
    this.r = r;
  }

  /** Returns m rows and k orthonormal columns. */
  public Tensor q() {
    return q;
  }

  /** Returns the upper triangle, of k rows and n columns. */
  public Tensor r() {
    return r;
  }
}
