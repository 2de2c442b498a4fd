package jcuda.rs.loader;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import jcuda.LibUtils;
import jcuda.rs.Natives;

/** Decides where a library comes from, loads it, and explains a failure. */
public final class Loader {
  private Loader() {}

  /** Returns this platform as it is spelled in library names, such as {@code linux-x86_64}. */
  public static String platform() {
    return (LibUtils.calculateOS() + "-" + LibUtils.calculateArch()).toLowerCase(Locale.ROOT);
  }

  /** Does the work of {@link LibUtils#loadLibrary}. */
  public static void load(String name, String[] dependencies) {
    try {
      for (Natives natives : Natives.values()) {
        if (name.startsWith(natives.baseName() + "-")) {
          loadOwn(natives, name);
          return;
        }
      }
      loadSibling(name, dependencies);
    } catch (IOException | UnsatisfiedLinkError cause) {
      // The cause is not chained: the sentence has all that it says.
      throw new UnsatisfiedLinkError("Cannot load " + name + ": " + explain(cause) + ".");
    }
  }

  /** Looks outside the jar only if it has nothing for this platform, and never accepts stock's. */
  private static void loadOwn(Natives natives, String name) throws IOException {
    Bundle bundle = Bundle.packed(LibUtils.createLibraryFileName(name), natives == Natives.RUNTIME);
    if (bundle != null) {
      unpackAndLoad(bundle);
      return;
    }
    String absence = "this jcuda-rs.jar has no natives for " + platform();
    String fix = "; use a jar that has, or put the natives of jcuda-rs on java.library.path";
    try {
      System.loadLibrary(name);
    } catch (UnsatisfiedLinkError error) {
      if (isAbsence(error)) {
        throw new IOException(absence + fix);
      }
      throw error;
    }
    if (!natives.version().isPresent()) {
      throw new IOException(absence + ", and java.library.path has a stock library" + fix);
    }
  }

  /** Keeps the order that siblings' users know: java.library.path, then a natives jar. */
  private static void loadSibling(String name, String[] dependencies) throws IOException {
    try {
      System.loadLibrary(name);
    } catch (UnsatisfiedLinkError error) {
      Bundle bundle = Bundle.ofSibling(name, dependencies);
      if (bundle != null) {
        unpackAndLoad(bundle);
      } else if (isAbsence(error)) {
        throw new IOException(
            "it is neither on java.library.path nor in a jar; add the natives jar of that library"
                + " for "
                + platform());
      } else {
        throw error;
      }
    }
  }

  private static void unpackAndLoad(Bundle bundle) throws IOException {
    Path folder = Cache.unpack(bundle);
    for (PackedFile library : bundle.libraries) {
      System.load(folder.resolve(library.name).toString());
    }
  }

  private static boolean isAbsence(UnsatisfiedLinkError error) {
    return String.valueOf(error.getMessage()).contains(" in java.library.path");
  }

  private static String explain(Throwable cause) {
    String reason = String.valueOf(cause.getMessage());
    if (cause instanceof IOException) {
      return reason;
    }
    if (reason.contains("another classloader")) {
      return "another class loader has loaded it, and a JVM allows only one;"
          + " move the jar to a class loader that all its users share";
    }
    return "the system refused it ("
        + reason
        + "); install what it depends on, and add that to "
        + (LibUtils.calculateOS() == LibUtils.OSType.WINDOWS ? "PATH" : "LD_LIBRARY_PATH");
  }
}
