package jcuda.rs;

import java.nio.file.Path;
import java.util.List;
import jcuda.CudaException;
import jcuda.rs.internal.compile.CudaHeaders;

/**
 * CUDA's headers for the NVRTC in use, which a kernel with an {@code #include} needs.
 *
 * <pre>{@code
 * String[] options = NvrtcHeaders.options();
 * JNvrtc.nvrtcCompileProgram(program, options.length, options);
 * }</pre>
 */
public final class NvrtcHeaders {
  private NvrtcHeaders() {}

  /**
   * Returns the include folders of the installation that NVRTC comes from. From CUDA 13.3 on NVRTC
   * holds the main headers itself, and they are unpacked if none are installed.
   *
   * @throws UnsatisfiedLinkError if there is no NVRTC
   * @throws CudaException if it has no headers of NVRTC's major version, with what to install
   */
  public static List<Path> folders() {
    return CudaHeaders.folders();
  }

  /** Returns an {@code -I} option for each of the {@link #folders}, and fails as that does. */
  public static String[] options() {
    return folders().stream().map(folder -> "-I" + folder).toArray(String[]::new);
  }
}
