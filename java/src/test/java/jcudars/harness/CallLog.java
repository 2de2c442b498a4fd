package jcudars.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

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

  /** The names of the library's calls, through whichever classes they were made. */
  public Set<String> called(Api api) {
    return called.stream()
        .filter(each -> api.serves(each.substring(0, each.lastIndexOf('.'))))
        .map(each -> Api.callName(each.substring(each.lastIndexOf('.') + 1)))
        .collect(Collectors.toSet());
  }

  void collectFrom(Path workingFolder) throws IOException {
    String log = Files.readString(workingFolder.resolve(FILE));
    LINKED.matcher(log).results().forEach(match -> called.add(match.group(1)));
  }
}
