package jcuda.rs;

import java.util.Optional;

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
  DRIVER("driver", "JCudaDriver", "jcuda.driver.JCudaDriver"),
  RUNTIME("runtime", "JCudaRuntime", "jcuda.runtime.JCuda"),
  NVRTC("nvrtc", "JNvrtc", "jcuda.nvrtc.JNvrtc"),
  NVPTX("nvptx", "JNvPTXCompiler", "jcuda.nvptxcompiler.JNvPTXCompiler");

  private final String key;
  private final String baseName;
  private final String className;

  Natives(String key, String baseName, String className) {
    this.key = key;
    this.baseName = baseName;
    this.className = className;
  }

  /** Returns the library's name, without version and platform. */
  public String baseName() {
    return baseName;
  }

  /**
   * Loads the library, as the first use of its class would. It needs no GPU and no CUDA.
   *
   * @throws LinkageError if the library cannot be loaded
   */
  public void load() {
    try {
      Class.forName(className);
    } catch (ClassNotFoundException missing) {
      throw new NoClassDefFoundError(className);
    }
  }

  /** Returns the version of jcuda-rs, or nothing if the library is not loaded or is stock's. */
  public Optional<String> version() {
    return property("version");
  }

  /** Returns the file that the library was loaded from, whenever there is a {@link #version}. */
  public Optional<String> path() {
    return property("path");
  }

  /**
   * Returns the file of NVIDIA's that the calls go to, once one was made. For {@link #NVPTX}, which
   * has NVIDIA's code linked in, there is none.
   */
  public Optional<String> cudaLibrary() {
    return property("library");
  }

  private Optional<String> property(String name) {
    return Optional.ofNullable(System.getProperty("jcuda.rs." + key + "." + name));
  }
}
