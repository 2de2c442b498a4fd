package jcuda.rs.maths;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import jcuda.rs.Gpu;
import jcuda.rs.Kernel;
import jcuda.rs.Source;

/** A Gpu's generated kernels. One that drops out is unloaded once no thread or graph has it. */
final class Programs implements AutoCloseable {
  private static final String INCLUDE = "#include \"";

  private final Gpu gpu;
  private final Recent<Signature, Kernel> kernels = new Recent<>(1024);

  Programs(Gpu gpu) {
    this.gpu = gpu;
  }

  Kernel kernelFor(Signature signature) {
    Kernel kernel = kernels.get(signature);
    if (kernel == null) {
      StringBuilder text = new StringBuilder();
      append(signature.file(), text, new HashSet<>());
      // Fused multiplications would round otherwise than NumPy, and by the layout.
      Source source =
          Source.of(text + signature.definition())
              .named(signature.file())
              .options("--std=c++17", "--fmad=false");
      kernel = gpu.compile(source, signature.kernelName());
      kernels.put(signature, kernel);
    }
    return kernel;
  }

  /** Our files include each other, once each. */
  private static void append(String file, StringBuilder text, Set<String> included) {
    if (!included.add(file)) {
      return;
    }
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(Programs.class.getResourceAsStream(file), UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.startsWith(INCLUDE)) {
          append(line.substring(INCLUDE.length(), line.lastIndexOf('"')), text, included);
        } else {
          text.append(line).append('\n');
        }
      }
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /** The kernels end with their Gpu. */
  @Override
  public void close() {
    kernels.removeAll();
  }
}
