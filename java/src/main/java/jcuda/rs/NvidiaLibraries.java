package jcuda.rs;

import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Objects;
import jcuda.rs.internal.loader.Library;

/**
 * Finds out whether one of NVIDIA's libraries is installed, before a call needs it.
 *
 * <pre>{@code
 * System.out.println(NvidiaLibraries.open("cufft"));
 * }</pre>
 */
public final class NvidiaLibraries {
  private NvidiaLibraries() {}

  /**
   * Opens a library as the first call to it would, and returns its file.
   *
   * @param key its name in the setting {@code jcuda.<key>.library}, such as {@code nvrtc}
   * @throws UnsatisfiedLinkError with one sentence that gives the cause and the fix
   * @throws IllegalArgumentException if no library that is opened at run time has this key
   */
  public static Path open(String key) {
    Library library = Library.of(Library.of(Objects.requireNonNull(key, "key")).calls());
    if (library.title() == null) {
      throw new IllegalArgumentException("The library " + key + " is built in, and has no file");
    }
    Natives.DRIVER.load();
    return Paths.get(openNative(library.key));
  }

  private static native String openNative(String key);
}
