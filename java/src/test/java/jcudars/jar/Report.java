package jcudars.jar;

import static jcudars.jar.Jar.assertSays;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcudars.harness.Child;
import jcudars.harness.Outcome;

/** Runs the self-check, and reads its JSON. */
final class Report {
  private Report() {}

  /** A child that runs it on these jars alone. */
  static Child onClassPath(Path cache, Path... jars) {
    Child child = Jar.alone(Child.java("jcuda.rs.check.SelfCheck", "--json"), cache);
    return child.jcudaJar(null).classPath(jars);
  }

  /** Runs it, asserts its exit status and that the JSON agrees, and returns the JSON. */
  static String report(Child child, int status) {
    Outcome outcome = child.run();
    assertEquals(status, outcome.exitCode(), outcome.output());
    assertEquals(0, outcome.jniWarnings().size(), outcome.output());
    assertSays(outcome.output(), "{\"ok\":" + (status == 0) + ",\"checks\":{");
    return outcome.output();
  }

  /** The members of one check: the text from its name to the start of the next. */
  static String check(String json, String name) {
    Matcher members =
        Pattern.compile("\"" + name + "\":\\{(\"status\".*?)(\"status\"|\\R)").matcher(json);
    assertTrue(members.find(), () -> "No check " + name + " in " + json);
    return members.group(1);
  }

  static void assertDiagnosis(String json, String name, String status, String cause) {
    String expected = "\"status\":\"%s\",\"cause\":\"%s\"".formatted(status, cause);
    assertSays(check(json, name), expected, "\"fix\":\"");
  }
}
