package jcuda.rs.maths;

/** The singular value decomposition of m rows and n columns, where k is the smaller of the two. */
public final class Svd {
  private final Tensor u;
  private final Tensor s;
  private final Tensor vt;

  Svd(Tensor u, Tensor s, Tensor vt) {
    this.u = u;
    this.s = s;
    this.vt = vt;
  }

  /** Returns the left singular vectors, as k columns. */
  public Tensor u() {
    return u;
  }

  /** Returns the k singular values, the largest first. */
  public Tensor s() {
    return s;
  }

  /** Returns the right singular vectors as k rows, conjugated if they are complex. */
  public Tensor vt() {
    return vt;
  }
}
