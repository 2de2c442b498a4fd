package jcuda;

import java.util.Locale;
import jcuda.rs.internal.loader.Loader;

/** Loads native libraries for JCuda and its siblings. */
public final class LibUtils {
  /** An operating system. Its name in lower case is part of a library's name. */
  public enum OSType {
    ANDROID,
    APPLE,
    LINUX,
    SUN,
    WINDOWS,
    UNKNOWN
  }

  /** A processor architecture. Its name in lower case is part of a library's name. */
  public enum ArchType {
    PPC,
    PPC_64,
    SPARC,
    X86,
    X86_64,
    ARM,
    ARM64,
    AARCH64,
    MIPS,
    MIPS64,
    RISC,
    UNKNOWN
  }

  /** How os.name starts, and what that means. */
  private static final String[][] SYSTEMS = {
    {"linux", "LINUX"}, {"windows", "WINDOWS"}, {"mac os", "APPLE"}, {"sun", "SUN"}
  };

  /** A pattern for os.arch, and what it means. The first match counts. */
  private static final String[][] ARCHITECTURES = {
    {"(amd64|x86_64).*", "X86_64"},
    {"aarch64.*", "AARCH64"},
    {"i386|i686|x86", "X86"},
    {"arm64.*", "ARM64"},
    {"arm.*", "ARM"},
    {"ppc|powerpc", "PPC"},
    {"ppc.*", "PPC_64"},
    {"sparc.*", "SPARC"},
    {"mips64.*", "MIPS64"},
    {"mips.*", "MIPS"},
    {".*risc.*", "RISC"}
  };

  private LibUtils() {}

  /**
   * Loads a library: from this jar if it has that one, or else from java.library.path or from the
   * folder {@code lib} of a natives jar.
   *
   * @param libraryName a name made by {@link #createPlatformLibraryName}
   * @param dependentLibraryNames libraries to load first, from {@code lib/<os>/<arch>} of the jar
   * @throws UnsatisfiedLinkError with one sentence that gives the cause and the fix
   */
  public static void loadLibrary(String libraryName, String... dependentLibraryNames) {
    Loader.load(libraryName, dependentLibraryNames);
  }

  /** Returns the name of a library's file on this system, such as {@code libName.so}. */
  public static String createLibraryFileName(String libraryName) {
    OSType system = calculateOS();
    if (system == OSType.WINDOWS) {
      return libraryName + ".dll";
    }
    if (system == OSType.UNKNOWN) {
      return libraryName + ".";
    }
    return "lib" + libraryName + (system == OSType.APPLE ? ".dylib" : ".so");
  }

  /** Returns the name with this platform appended, such as {@code Name-linux-x86_64}. */
  public static String createPlatformLibraryName(String baseName) {
    return baseName + "-" + Loader.platform();
  }

  /** Returns the operating system that the JVM runs on. */
  public static OSType calculateOS() {
    if ("The Android Project".equals(System.getProperty("java.vendor"))) {
      return OSType.ANDROID;
    }
    String name = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    for (String[] system : SYSTEMS) {
      if (name.startsWith(system[0])) {
        return OSType.valueOf(system[1]);
      }
    }
    return OSType.UNKNOWN;
  }

  /** Returns the architecture that the JVM was built for. */
  public static ArchType calculateArch() {
    String name = System.getProperty("os.arch").toLowerCase(Locale.ROOT);
    for (String[] architecture : ARCHITECTURES) {
      if (name.matches(architecture[0])) {
        return ArchType.valueOf(architecture[1]);
      }
    }
    return ArchType.UNKNOWN;
  }
}
