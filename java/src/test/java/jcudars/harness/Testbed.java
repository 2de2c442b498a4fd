package jcudars.harness;

import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Where the build leaves the natives and all that the tests need besides. */
public final class Testbed {
  private static final Path INSTALLED_TOOLKIT = Path.of("/usr/local/cuda/lib64");

  private Testbed() {}

  /** The system property {@code jcuda.test.<name>}, unless it is unset or blank. */
  public static Optional<String> setting(String name) {
    return Optional.ofNullable(System.getProperty("jcuda.test." + name)).filter(s -> !s.isBlank());
  }

  public static Path target() {
    return folder("target", Path.of("target"));
  }

  /** Our natives, with the packaged runtime. */
  public static Path natives() {
    return folder("natives", target().resolve("natives").resolve(Platform.name()));
  }

  /** A file or folder of the testbed, such as {@code recorder}. */
  public static Path path(String relative) {
    Path usual = target().resolve("testbed").resolve(Platform.isEmulated() ? Platform.name() : "");
    return folder("testbed", usual).resolve(relative);
  }

  /** The published natives of JCuda and its siblings. */
  public static Path stock() {
    return path("stock");
  }

  /** Our natives, built to panic where {@code JCUDA_PLANTED_PANIC} says. */
  public static Path planted() {
    return path("planted");
  }

  public static Path jar(String file) {
    return path("jars").resolve(file);
  }

  public static Path driverDouble() {
    return path("double").resolve(Platform.driverFile());
  }

  public static Path runtimeDouble(int major) {
    return path("double/" + major).resolve(Platform.runtimeFile(major));
  }

  public static Path packagedRuntime() {
    return natives().resolve(Platform.runtimeFile(12));
  }

  /** NVIDIA's runtime, from the testbed or else the installed toolkit. */
  public static Optional<Path> realRuntime(int major) {
    return real(major, Platform.runtimeFile(major));
  }

  /** NVIDIA's NVRTC, from the testbed or else the installed toolkit. */
  public static Optional<Path> nvrtc(int major) {
    return real(major, Platform.nvrtcFile(major));
  }

  /** The folder of those real maths libraries that the build fetches. */
  public static Path maths(int major) {
    return path("maths/" + major);
  }

  /** A library of the installed toolkit. */
  static Optional<Path> installed(String file) {
    return Optional.of(INSTALLED_TOOLKIT.resolve(file))
        .filter(path -> !Platform.isEmulated() && Files.exists(path));
  }

  /** The jar or folder that a class comes from. */
  public static Path locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Optional<Path> real(int major, String file) {
    return Optional.of(path("cuda/" + major).resolve(file))
        .filter(Files::exists)
        .or(() -> installed(file));
  }

  private static Path folder(String setting, Path usual) {
    return setting(setting).map(Path::of).orElse(usual).toAbsolutePath().normalize();
  }
}
