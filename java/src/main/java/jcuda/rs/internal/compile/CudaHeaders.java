package jcuda.rs.internal.compile;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Scanner;
import java.util.stream.Stream;
import jcuda.CudaException;
import jcuda.rs.internal.loader.Cache;
import jcuda.rs.internal.loader.RedistJars;

/** Finds CUDA's headers for the NVRTC in use: those installed with it, or those within it. */
public final class CudaHeaders {
  private static final int FIRST_WITH_HEADERS = 13_030;
  private static final String BUNDLED = "nvrtc-headers";

  private CudaHeaders() {}

  /** Throws a CudaException that says what to install, if there are none. */
  public static List<Path> folders() {
    File library = NvrtcRun.file();
    int major = NvrtcRun.version() / 1000;
    List<Path> folders = new ArrayList<>();
    for (File include : candidates(library)) {
      if (folders.isEmpty() && majorVersionOf(include) == major) {
        folders.addAll(withCompanions(include));
      }
    }
    boolean hasCccl =
        folders.stream().anyMatch(folder -> Files.exists(folder.resolve("nv/target")));
    if (!hasCccl && NvrtcRun.version() >= FIRST_WITH_HEADERS) {
      folders.addAll(withCompanions(bundled(library).toFile()));
    }
    if (folders.isEmpty()) {
      throw new CudaException(
          "No headers of CUDA "
              + major
              + " are installed with "
              + library
              + "; "
              + remedy(major)
              + ".");
    }
    return folders;
  }

  private static String remedy(int major) {
    String packages =
        major == 12
            ? "nvidia-cuda-nvrtc-cu12 nvidia-cuda-runtime-cu12 nvidia-cuda-cccl-cu12"
                + " nvidia-cuda-nvcc-cu12"
            : "\"nvidia-cuda-nvrtc>=13.3\"";
    return (RedistJars.find("nvrtc") == null
            ? ""
            : "take that cuda-redist off the class path, and ")
        + "install the whole toolkit, conda's cuda-cudart-dev, or an NVRTC with headers by"
        + " `python3 -m pip install "
        + packages
        + "`";
  }

  static boolean isBundled(Path folder) {
    return folder.toString().contains(File.separator + BUNDLED + File.separator);
  }

  /** They are unpacked under another name and then renamed, so no JVM sees a part of them. */
  private static synchronized Path bundled(File library) {
    try {
      Path folder =
          Cache.folder(BUNDLED).resolve(NvrtcRun.spelledVersion() + "-" + library.length());
      if (!Files.isDirectory(folder)) {
        Path partial = Files.createTempDirectory(folder.getParent(), "partial");
        try {
          List<String> option = Collections.singletonList("--use-bundled-headers=" + partial);
          NvrtcRun run = new NvrtcRun("", Collections.emptyMap(), option, Collections.emptyList());
          if (run.code == null) {
            throw new IOException(run.log);
          }
          Files.move(partial, folder, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
          try (Stream<Path> files = Files.walk(partial)) {
            files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
          }
          // Another JVM may have been faster.
          if (!Files.isDirectory(folder)) {
            throw failure;
          }
        }
      }
      return folder;
    } catch (IOException failure) {
      throw new CudaException(
          "NVRTC's headers cannot be unpacked ("
              + failure.getMessage()
              + "); set JCUDA_CACHE_DIR to a folder where you may write.");
    }
  }

  /**
   * Returns the library that a kernel needs to launch kernels, or null. It comes with the runtime.
   */
  static File deviceRuntime(File library) {
    for (File file : Arrays.asList(canonical(library), library)) {
      for (String place :
          Arrays.asList(
              ".",
              "../../cuda_runtime/lib",
              "../lib/x64",
              "../../lib/x64",
              "../lib",
              "../../lib",
              "../../cuda_runtime/lib/x64")) {
        for (String name : Arrays.asList("libcudadevrt.a", "cudadevrt.lib")) {
          File candidate = canonical(new File(file.getParentFile(), place + "/" + name));
          if (candidate.isFile()) {
            return candidate;
          }
        }
      }
    }
    return null;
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
    List<File> folders = new ArrayList<>();
    // The last two are where conda has CUB on Windows.
    for (String within : Arrays.asList("", "cccl", "targets/x64", "targets/x64/cccl")) {
      folders.add(new File(include, within));
    }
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

  static File canonical(File file) {
    try {
      return file.getCanonicalFile();
    } catch (IOException unresolved) {
      return file.getAbsoluteFile();
    }
  }
}
