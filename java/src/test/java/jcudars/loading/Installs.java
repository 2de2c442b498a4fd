package jcudars.loading;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jcudars.harness.Api;
import jcudars.harness.Platform;
import jcudars.harness.Testbed;

/** Lays out installations of CUDA and of our natives for the search to find. */
public final class Installs {
  private Installs() {}

  /** Copies a library into a folder, which it creates, and gives the copy. */
  public static Path install(Path library, Path folder) throws IOException {
    return Files.copy(library, Files.createDirectories(folder).resolve(library.getFileName()));
  }

  /** Our runtime natives as a user has them who copied only the files with JCuda's names. */
  static Path nativesWithoutRuntime(Path root) throws IOException {
    Path library = Testbed.natives().resolve(Api.RUNTIME.libraryFile());
    return install(library, root.resolve("natives")).getParent();
  }

  /** The files in this process whose names hold the text. */
  public static List<String> mapped(String name) throws IOException {
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(line -> line.contains(name))
        .map(line -> line.substring(line.indexOf('/')))
        .distinct()
        .toList();
  }

  /** Skips a test whose search would meet the machine's own toolkit, which cannot be hidden. */
  public static void assumeLinuxWithoutToolkit() throws IOException {
    assumeFalse(Platform.isWindows(), "The folders are those of Linux");
    String[] local = Path.of("/usr/local").toFile().list((folder, name) -> name.startsWith("cuda"));
    Path cache = Path.of("/etc/ld.so.cache");
    String known = Files.exists(cache) ? Files.readString(cache, ISO_8859_1) : "";
    assumeFalse(
        (local != null && local.length > 0)
            || Stream.of("libcudart", "libnvrtc").anyMatch(known::contains),
        "This machine has a CUDA toolkit");
  }
}
