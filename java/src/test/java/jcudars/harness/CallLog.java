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
public enum CallLog {
  /** Over the recorder. */
  RECORDED,
  /** In real work without a GPU: on the doubles, or on a library of NVIDIA's. */
  WORKED,
  ON_GPU;

  private static final String FILE = "linked-natives.log";
  private static final Pattern LINKED =
      Pattern.compile("Dynamic-linking native method (jcuda\\S+)");

  /** Makes a child write the log into its working folder. */
  static final String JVM_OPTION = "-Xlog:jni+resolve=debug:file=" + FILE;

  private final Set<String> called = ConcurrentHashMap.newKeySet();

  static CallLog of(Backend backend, boolean recorded) {
    return recorded ? RECORDED : backend == Backend.GPU ? ON_GPU : WORKED;
  }

  /** Each as {@code package.Class.method}. */
  public Set<String> called() {
    return Set.copyOf(called);
  }

  void collectFrom(Path workingFolder) throws IOException {
    String log = Files.readString(workingFolder.resolve(FILE));
    LINKED.matcher(log).results().forEach(match -> called.add(match.group(1)));
  }
}
