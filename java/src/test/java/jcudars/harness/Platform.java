package jcudars.harness;

import java.nio.file.Path;
import java.util.Collection;
import java.util.stream.Collectors;

/** The platform of the children, which under qemu or Wine is not that of the runner. */
public final class Platform {
  private Platform() {}

  /** As in {@code linux-x86_64}. */
  public static String name() {
    return Testbed.setting("platform").orElseGet(Platform::host);
  }

  public static boolean isWindows() {
    return name().startsWith("windows");
  }

  public static boolean isEmulated() {
    return !name().equals(host());
  }

  public static String driverFile() {
    return isWindows() ? "nvcuda.dll" : "libcuda.so.1";
  }

  public static String runtimeFile(int major) {
    return isWindows() ? "cudart64_" + major + ".dll" : "libcudart.so." + major;
  }

  public static String nvrtcFile(int major) {
    return isWindows() ? "nvrtc64_" + major + "0_0.dll" : "libnvrtc.so." + major;
  }

  /** The file that JCuda 12.6.0 loads for a library such as {@code JCudaDriver}. */
  public static String nativesFile(String library) {
    String stem = library + "-12.6.0-" + name();
    return isWindows() ? stem + ".dll" : "lib" + stem + ".so";
  }

  /** A path as a child spells it. Wine shows the host's root as drive Z. */
  public static String spell(Path path) {
    String absolute = path.toAbsolutePath().toString();
    return isWindows() && isEmulated() ? "Z:" + absolute.replace('/', '\\') : absolute;
  }

  /** A search path as a child spells it. */
  public static String spell(Collection<Path> paths) {
    return paths.stream().map(Platform::spell).collect(Collectors.joining(separator()));
  }

  static String separator() {
    return isWindows() ? ";" : ":";
  }

  /** The variable that lists where the system looks for libraries. */
  static String loaderPathVariable() {
    if (isWindows()) {
      return isEmulated() ? "WINEPATH" : "PATH";
    }
    return "LD_LIBRARY_PATH";
  }

  private static String host() {
    String system = System.getProperty("os.name").startsWith("Windows") ? "windows" : "linux";
    return system + "-" + System.getProperty("os.arch").replace("amd64", "x86_64");
  }
}
