package jcudars.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import jcuda.rs.internal.loader.Library;

/** One of NVIDIA's libraries that a sibling calls, or that such a library needs. */
public record MathsLibrary(String key) {
  public static List<MathsLibrary> all() {
    return Library.all().stream()
        .filter(
            each ->
                each.title() != null
                    && !each.isCore()
                    && !each.list("comes_with").contains("driver"))
        .map(each -> each.key)
        .map(MathsLibrary::new)
        .toList();
  }

  /** The variable that tells our natives where it is. */
  public String variable() {
    return "JCUDA_" + key.toUpperCase(Locale.ROOT) + "_LIBRARY";
  }

  /** Its file's name in CUDA 12 or 13. */
  public String file(int major) {
    List<String> files = Library.of(key).list(Platform.isWindows() ? "windows" : "linux");
    return files.get(major == 12 ? 0 : files.size() - 1);
  }

  /** What {@code -Djcuda.test.library.<key>} names. */
  Optional<Path> chosen() {
    return Testbed.setting("library." + key).map(Path::of);
  }

  /** The real one: from the testbed, else the chosen one, else the installed toolkit's. */
  public Optional<Path> real(int major) {
    return Optional.of(Testbed.maths(major).resolve(file(major)))
        .filter(Files::exists)
        .or(this::chosen)
        .or(() -> installed(major));
  }

  /** A file's name need not tell its version of CUDA, but the toolkit's runtime does. */
  Optional<Path> installed(int major) {
    return Testbed.installed(Platform.runtimeFile(major))
        .flatMap(runtime -> Testbed.installed(file(major)));
  }
}
