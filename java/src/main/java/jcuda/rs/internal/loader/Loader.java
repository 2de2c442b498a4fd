package jcuda.rs.internal.loader;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import jcuda.LibUtils;

/** Decides where a library comes from, loads it, and explains a failure. */
public final class Loader {
  private static final String CANNOT_LOAD = "Cannot load ";

  private Loader() {}

  /** Returns this platform as it is spelled in library names, such as {@code linux-x86_64}. */
  public static String platform() {
    return (LibUtils.calculateOS() + "-" + LibUtils.calculateArch()).toLowerCase(Locale.ROOT);
  }

  /** Does the work of {@link LibUtils#loadLibrary}. */
  public static void load(String name, String[] dependencies) {
    String failure;
    try {
      loadFromBestPlace(name, dependencies);
      return;
    } catch (IOException cause) {
      failure = cause.getMessage();
    } catch (UnsatisfiedLinkError cause) {
      // Under jcuda.eager, our natives say themselves which of NVIDIA's libraries they lack.
      if (String.valueOf(cause.getMessage()).startsWith(CANNOT_LOAD)) {
        throw cause;
      }
      failure = Refusal.explain(cause);
    } catch (RuntimeException cause) {
      if (!Refusal.isOfNativeAccess(cause)) {
        throw cause;
      }
      failure = Refusal.ofNativeAccess();
    }
    // The cause is not chained: the sentence has all that it says.
    throw new UnsatisfiedLinkError(CANNOT_LOAD + name + ": " + failure + ".");
  }

  private static void loadFromBestPlace(String name, String[] dependencies) throws IOException {
    Library library = libraryOf(name);
    Bundle own = library == null ? null : Bundle.packed(name, library.files());
    if (own != null) {
      unpackAndLoad(own);
    } else if (library != null && library.isCore()) {
      loadCoreFromLibraryPath(library, name);
    } else {
      loadAsPublished(name, dependencies);
    }
  }

  private static Library libraryOf(String name) {
    for (Library library : Library.all()) {
      if (library.natives() != null && name.startsWith(library.natives() + "-")) {
        return library;
      }
    }
    return null;
  }

  /** Never accepts stock's. */
  private static void loadCoreFromLibraryPath(Library library, String name) throws IOException {
    String absence = "this jcuda-rs.jar has no natives for " + platform();
    String fix =
        "; use a jar that has, keep "
            + Bundle.FOLDER
            + " if you repack it, or put the natives of jcuda-rs on java.library.path";
    if (Bundle.hasThisPlatform()) {
      absence = "the classes of another version of JCuda ask for it, and jcuda-rs.jar lacks it";
      fix = "; remove those classes, or put jcuda-rs.jar in front of them";
    }
    try {
      System.loadLibrary(name);
    } catch (UnsatisfiedLinkError error) {
      if (Refusal.isAbsence(error)) {
        throw new IOException(absence + fix);
      }
      throw error;
    }
    if (!library.published("version").isPresent()) {
      throw new IOException(absence + ", and java.library.path has a stock library" + fix);
    }
  }

  /** For what we do not ship, in the order that users know: java.library.path, a natives jar. */
  private static void loadAsPublished(String name, String[] dependencies) throws IOException {
    try {
      System.loadLibrary(name);
    } catch (UnsatisfiedLinkError error) {
      Bundle bundle = Bundle.ofNativesJar(name, dependencies);
      if (bundle != null) {
        unpackAndLoad(bundle);
      } else if (Refusal.isAbsence(error)) {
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
      loadFreeCopy(library, folder);
    }
  }

  /** A JVM gives each file to one class loader only, so every further loader needs a copy. */
  private static void loadFreeCopy(PackedFile library, Path folder) throws IOException {
    PackedFile copy = library;
    for (int number = 2; ; number++) {
      try {
        System.load(folder.resolve(copy.name).toString());
        if (copy != library) {
          System.err.println(
              "jcuda-rs: another class loader has "
                  + library.name
                  + ", so this one has loaded a copy. Neither can be collected now; to avoid that,"
                  + " put jcuda-rs.jar in a class loader that both share.");
        }
        return;
      } catch (UnsatisfiedLinkError error) {
        if (!Refusal.isOfAnotherLoader(error)) {
          throw error;
        }
      }
      copy = library.named("copy" + number + "-" + library.name);
      copy.unpackInto(folder);
    }
  }
}
