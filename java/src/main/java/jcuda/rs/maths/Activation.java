package jcuda.rs.maths;

/** What {@link Ops#linear} does to each element of its result. */
public enum Activation {
  NONE("a"),
  /** The larger of the element and 0. */
  RELU("max(a, 0)"),
  /** The Gaussian error linear unit, in its approximation by {@code tanh}. */
  GELU("0.5 * a * (1 + tanh(sqrt(2 / pi) * (a + 0.044715 * a * a * a)))");

  private final String ofA;

  Activation(String ofA) {
    this.ofA = ofA;
  }

  Formula of(Tensor values) {
    return Formula.of(ofA, values);
  }
}
