package jcuda.rs.internal.loader;

import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import jcuda.LibUtils;

/** Chooses the folders that libraries are unpacked to, and that compiled kernels are kept in. */
public final class Cache {
  private static final String PROPERTY = "jcuda.cache.dir";
  private static final String VARIABLE = "JCUDA_CACHE_DIR";

  private Cache() {}

  /** Unpacks the bundle in the first place that allows it, and returns its folder. */
  static Path unpack(Bundle bundle) throws IOException {
    List<String> failures = new ArrayList<>();
    for (String place : places()) {
      try {
        return unpack(bundle, Paths.get(place).toAbsolutePath());
      } catch (PackedFile.DamagedException damaged) {
        throw damaged;
      } catch (IOException | InvalidPathException failure) {
        failures.add(place + " (" + reason(failure) + ")");
      }
    }
    throw new IOException(
        "it cannot be unpacked in "
            + String.join(" or ", failures)
            + "; set "
            + VARIABLE
            + " or -D"
            + PROPERTY
            + " to a folder where you may write and execute files");
  }

  /** Returns a folder of this name that only the user can write to. */
  public static Path folder(String name) throws IOException {
    for (String place : places()) {
      try {
        return Files.createDirectories(
            PrivateFolder.in(Paths.get(place).toAbsolutePath()).resolve(name));
      } catch (IOException | InvalidPathException unusable) {
        // The next place may do.
      }
    }
    throw new IOException("No cache folder can be written");
  }

  private static Path unpack(Bundle bundle, Path place) throws IOException {
    Path folder = PrivateFolder.in(place).resolve(bundle.key);
    OldBuilds.claim(folder);
    Files.createDirectories(folder);
    for (PackedFile companion : bundle.companions) {
      companion.unpackInto(folder);
    }
    for (PackedFile library : bundle.libraries) {
      library.unpackInto(folder);
    }
    return folder;
  }

  /** The setting alone, or else the user's cache folder and then the temporary ones. */
  private static List<String> places() {
    String setting = System.getProperty(PROPERTY, System.getenv(VARIABLE));
    if (setting != null && !setting.isEmpty()) {
      return Collections.singletonList(setting);
    }
    List<String> places = new ArrayList<>();
    String userCache = userCache();
    if (userCache != null) {
      places.add(userCache);
    }
    places.add(System.getProperty("java.io.tmpdir"));
    String session = System.getenv("XDG_RUNTIME_DIR");
    if (isAbsolute(session)) {
      places.add(session);
    }
    return places;
  }

  private static String userCache() {
    boolean windows = LibUtils.calculateOS() == LibUtils.OSType.WINDOWS;
    String named = System.getenv(windows ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
    if (isAbsolute(named)) {
      return named;
    }
    // A container's user may have "?" for a home, and a service's may have one that is not there.
    String home = System.getProperty("user.home");
    return isAbsolute(home) && new File(home).isDirectory()
        ? new File(home, ".cache").getPath()
        : null;
  }

  private static boolean isAbsolute(String path) {
    return path != null && new File(path).isAbsolute();
  }

  /** These exceptions have only a path for a message. */
  private static String reason(Exception failure) {
    if (failure instanceof AccessDeniedException || failure instanceof NoSuchFileException) {
      return "cannot write " + failure.getMessage();
    }
    if (failure instanceof FileAlreadyExistsException) {
      return failure.getMessage() + " is not a folder";
    }
    return failure.getMessage();
  }
}
