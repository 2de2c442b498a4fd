package jcudars.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * The native methods that passing children have called in this run. The JVM links a native method
 * at its first call and can log that, so the natives need no counter of their own.
 */
public final class CallLog {
  private static final String FILE = "linked-natives.log";
  private static final Pattern LINKED =
      Pattern.compile("Dynamic-linking native method (jcuda\\S+)");
  private static final Set<String> CALLED = ConcurrentHashMap.newKeySet();

  /** Makes a child write the log into its working folder. */
  static final String JVM_OPTION = "-Xlog:jni+resolve=debug:file=" + FILE;

  private CallLog() {}

  /** Each as {@code package.Class.method}. */
  public static Set<String> called() {
    return Set.copyOf(CALLED);
  }

  static void collectFrom(Path workingFolder) throws IOException {
    String log = Files.readString(workingFolder.resolve(FILE));
    LINKED.matcher(log).results().forEach(match -> CALLED.add(match.group(1)));
  }
}
