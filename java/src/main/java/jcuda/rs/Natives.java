package jcuda.rs;

import java.util.Locale;
import java.util.Optional;
import jcuda.rs.internal.loader.Library;

/**
 * JCuda's four native libraries, and which build of each is loaded.
 *
 * <pre>{@code
 * Natives.DRIVER.load();
 * System.out.println(Natives.DRIVER.version().orElse("not jcuda-rs"));
 * }</pre>
 *
 * <p>The answers come from the loaded libraries themselves, not from the jar.
 */
public enum Natives {
  DRIVER,
  RUNTIME,
  NVRTC,
  NVPTX;

  /** Returns the library's name, without version and platform. */
  public String baseName() {
    return library().natives();
  }

  /**
   * Loads the library, as the first use of its class would. It needs no GPU and no CUDA.
   *
   * @throws LinkageError if the library cannot be loaded
   */
  public void load() {
    library().load();
  }

  /** Returns the version of jcuda-rs, or nothing if the library is not loaded or is stock's. */
  public Optional<String> version() {
    return library().published("version");
  }

  /** Returns the file that the library was loaded from, whenever there is a {@link #version}. */
  public Optional<String> path() {
    return library().published("path");
  }

  /**
   * Returns the file of NVIDIA's that the calls go to, once one was made. For {@link #NVPTX}, which
   * has NVIDIA's code linked in, there is none.
   */
  public Optional<String> cudaLibrary() {
    return library().published("library");
  }

  private Library library() {
    return Library.of(name().toLowerCase(Locale.ROOT));
  }
}
