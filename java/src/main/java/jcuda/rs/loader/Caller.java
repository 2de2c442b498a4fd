package jcuda.rs.loader;

import java.io.IOException;
import java.security.CodeSource;

/** The class that asks for its natives. On Java 8 only a security manager can list the stack. */
@SuppressWarnings("removal")
final class Caller extends SecurityManager {
  private Caller() {}

  /**
   * A JVM binds native methods only to libraries that their own class loader has loaded. So a load
   * for a class of another loader would succeed, and then each of its calls would fail.
   */
  static void requireOurLoader() throws IOException {
    for (Class<?> type : stack()) {
      if (!type.getName().startsWith("jcuda.")) {
        return;
      }
      if (type.getClassLoader() != Caller.class.getClassLoader()) {
        throw new IOException(
            type.getName()
                + " is in another class loader than jcuda-rs, which cannot give it natives; move "
                + origin(type)
                + " to the class loader that has "
                + origin(Caller.class));
      }
    }
  }

  private static Class<?>[] stack() {
    try {
      return new Caller().getClassContext();
    } catch (SecurityException forbidden) {
      return new Class<?>[0];
    }
  }

  private static String origin(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    boolean known = source != null && source.getLocation() != null;
    return known ? source.getLocation().getPath() : "the jar of " + type.getName();
  }
}
