package jcuda.rs;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Scanner;
import jcuda.CudaException;
import jcuda.nvrtc.JNvrtc;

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
   * Returns the include folders of the installation that NVRTC comes from.
   *
   * @throws UnsatisfiedLinkError if there is no NVRTC
   * @throws CudaException if it has no headers of NVRTC's major version, with what to install
   */
  public static List<Path> folders() {
    int[] major = {0};
    JNvrtc.nvrtcVersion(major, new int[1]);
    String library =
        Natives.NVRTC
            .cudaLibrary()
            .orElseThrow(
                () -> new CudaException("Only the natives of jcuda-rs say where NVRTC is"));
    for (File include : candidates(new File(library))) {
      if (majorVersionOf(include) == major[0]) {
        return withCompanions(include);
      }
    }
    String suffix = major[0] == 12 ? "-cu12" : "";
    throw new CudaException(
        String.format(
            "No headers of CUDA %s are installed with %s; install the whole toolkit, conda's"
                + " cuda-cudart-dev, or the Python packages nvidia-cuda-runtime%s,"
                + " nvidia-cuda-cccl%3$s and nvidia-cuda-%s in that version.",
            major[0], library, suffix, major[0] == 12 ? "nvcc-cu12" : "crt"));
  }

  /** Returns an {@code -I} option for each of the {@link #folders}, and fails as that does. */
  public static String[] options() {
    return folders().stream().map(folder -> "-I" + folder).toArray(String[]::new);
  }

  /** Links may lead into an installation, as conda's do, or out of it, to a store of files. */
  private static List<File> candidates(File library) {
    List<File> candidates = new ArrayList<>();
    for (File file : Arrays.asList(canonical(library), library.getAbsoluteFile())) {
      for (String place :
          Arrays.asList("../include", "../../include", "../../cuda_runtime/include")) {
        candidates.add(canonical(new File(file.getParentFile(), place)));
      }
    }
    return candidates;
  }

  private static List<Path> withCompanions(File include) {
    List<File> folders = new ArrayList<>(Arrays.asList(include, new File(include, "cccl")));
    // CUDA 12's Python packages have a folder each, beside the one that those of 13 share.
    if (include.getParentFile().getName().equals("cuda_runtime")) {
      File[] packages = include.getParentFile().getParentFile().listFiles();
      Arrays.stream(packages == null ? new File[0] : packages)
          .filter(folder -> !folder.getName().matches("cu\\d+|cuda_runtime"))
          .sorted()
          .forEach(folder -> folders.add(new File(folder, "include")));
    }
    List<Path> existing = new ArrayList<>();
    folders.stream().filter(File::isDirectory).forEach(folder -> existing.add(folder.toPath()));
    return existing;
  }

  /** Returns 0 for a folder without CUDA's headers. */
  private static int majorVersionOf(File include) {
    File header = new File(include, "cuda_runtime_api.h");
    try (Scanner text = new Scanner(new FileInputStream(header), "ISO-8859-1")) {
      boolean found = text.findWithinHorizon("#define\\s+CUDART_VERSION\\s+(\\d\\d)", 0) != null;
      return found ? Integer.parseInt(text.match().group(1)) : 0;
    } catch (IOException absent) {
      return 0;
    }
  }

  private static File canonical(File file) {
    try {
      return file.getCanonicalFile();
    } catch (IOException unresolved) {
      return file.getAbsoluteFile();
    }
  }
}
