package jcuda.rs.internal;

import java.util.Arrays;
import java.util.Locale;

/** The settings that the Java API reads. Each is a property or, failing that, a variable. */
public final class Settings {
  public static final boolean DEBUG =
      !Arrays.asList("", "0", "false", "off", "no")
          .contains(get("jcuda.debug").toLowerCase(Locale.ROOT));

  private Settings() {}

  /** Empty if it is not set. */
  public static String get(String property) {
    String variable = System.getenv(property.replace('.', '_').toUpperCase(Locale.ROOT));
    return System.getProperty(property, variable == null ? "" : variable);
  }
}
