package jcuda.rs.maths;

import java.util.Arrays;

/** The numbers that tell one plan from another. */
final class Key {
  private final long[] facts;

  Key(long... facts) {
    this.facts = facts;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Key && Arrays.equals(facts, ((Key) other).facts);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(facts);
  }
}
