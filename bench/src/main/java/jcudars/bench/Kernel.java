package jcudars.bench;

/** A kernel that takes the ints 1, 2, ... and then one device pointer for each counter. */
public enum Kernel {
  TALLY4("tally4", 1, 3),
  TALLY12("tally12", 6, 6);

  public final String symbol;
  public final int steps;
  public final int counters;

  Kernel(String symbol, int steps, int counters) {
    this.symbol = symbol;
    this.steps = steps;
    this.counters = counters;
  }

  /** What one launch adds to the first float of a device buffer. */
  int stepOf(int buffer) {
    return buffer < counters ? buffer % steps + 1 : 0;
  }
}
