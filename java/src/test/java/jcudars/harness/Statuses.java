package jcudars.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jcuda.driver.CUresult;
import org.junit.jupiter.api.function.Executable;

/** Assertions on what a call returns or throws. */
public final class Statuses {
  private Statuses() {}

  /** Success is 0 in all four APIs. */
  public static void ok(int status) {
    assertEquals(0, status, "status");
  }

  /** Compares two of the driver's codes, and shows their names if they differ. */
  public static void assertResult(int expected, int actual) {
    assertEquals(
        expected,
        actual,
        () -> CUresult.stringFor(actual) + " for " + CUresult.stringFor(expected));
  }

  /** Asserts an IllegalArgumentException whose message holds all these words. */
  public static void assertRefused(Executable call, String... words) {
    assertThrowsSaying(IllegalArgumentException.class, call, words);
  }

  public static <T extends Throwable> T assertThrowsSaying(
      Class<T> type, Executable call, String... words) {
    T thrown = assertThrows(type, call);
    assertContains(thrown.getMessage(), words);
    return thrown;
  }

  public static void assertContains(String text, String... parts) {
    for (String part : parts) {
      assertTrue(text != null && text.contains(part), () -> "No '" + part + "' in: " + text);
    }
  }
}
