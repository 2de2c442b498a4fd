package jcudars.harness;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.util.List;
import java.util.regex.Pattern;

/**
 * How a child ended.
 *
 * @param output standard output and standard error together
 */
public record Outcome(int exitCode, String output, boolean timedOut) {
  /** The checker also reports the signal handlers that NVRTC installs, which are no JNI fault. */
  private static final Pattern JNI_FAULT =
      Pattern.compile(
          "(WARNING|FATAL ERROR) in native method|WARNING: JNI|Warning: Calling other JNI"
              + " functions");

  private static final int MOST_SHOWN = 12_000;

  public List<String> lines() {
    return output.lines().toList();
  }

  public List<String> jniWarnings() {
    return output.lines().filter(JNI_FAULT.asPredicate()).toList();
  }

  public boolean passed() {
    return !timedOut && exitCode == 0 && jniWarnings().isEmpty();
  }

  /** Fails on a hang, a JNI warning or a bad exit, and skips if the child's assumption failed. */
  public Outcome assertPassed() {
    if (timedOut) {
      failWithOutput("ran out of time");
    } else if (!jniWarnings().isEmpty()) {
      failWithOutput("misused JNI: " + jniWarnings().get(0));
    } else if (exitCode == ChildMain.SKIPPED && output.contains(ChildMain.SKIP_NOTICE)) {
      abort(output.substring(output.lastIndexOf(ChildMain.SKIP_NOTICE)).strip());
    } else if (exitCode != 0) {
      failWithOutput("exited with " + exitCode);
    }
    return this;
  }

  private void failWithOutput(String reason) {
    String shown = output;
    if (shown.length() > MOST_SHOWN) {
      int half = MOST_SHOWN / 2;
      shown = shown.substring(0, half) + "\n[...]\n" + shown.substring(shown.length() - half);
    }
    fail("The child JVM " + reason + ". Its output:\n" + shown);
  }
}
