package jcuda.rs.spark;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import jcuda.rs.Gpu;
import jcuda.rs.Kernel;
import jcuda.rs.Source;

/**
 * A kernel as text, which can travel to the executors. Making one needs no GPU. Each executor
 * compiles it when the first of its tasks asks for it, by {@link GpuTask#launch}.
 *
 * <p>It never changes: each method returns a new one.
 */
public final class KernelSpec implements Serializable {
  private static final long serialVersionUID = 1;

  /** Tasks that start together wait for one compilation, which the Gpu then remembers. */
  private static final Object[] COMPILING = new Object[64];

  static {
    Arrays.setAll(COMPILING, index -> new Object());
  }

  private final String text;
  private final String name;
  private final ArrayList<String> options;
  private final TreeMap<String, String> headers;

  private KernelSpec(
      String text, String name, ArrayList<String> options, TreeMap<String, String> headers) {
    this.text = Objects.requireNonNull(text, "text");
    this.name = Objects.requireNonNull(name, "name");
    this.options = options;
    this.headers = headers;
  }

  /** Takes CUDA C++, and the kernel's name as {@link Gpu#compile(String, String)} does. */
  public static KernelSpec of(String text, String name) {
    return new KernelSpec(text, name, new ArrayList<>(), new TreeMap<>());
  }

  /** Adds options of NVRTC, such as {@code -DSIZE=8}. */
  public KernelSpec options(String... more) {
    ArrayList<String> all = new ArrayList<>(options);
    for (String option : more) {
      all.add(Objects.requireNonNull(option, "option"));
    }
    return new KernelSpec(text, name, all, headers);
  }

  /** Adds a header by its text, under the name that an {@code #include} gives. */
  public KernelSpec header(String file, String content) {
    TreeMap<String, String> all = new TreeMap<>(headers);
    all.put(Objects.requireNonNull(file, "file"), Objects.requireNonNull(content, "content"));
    return new KernelSpec(text, name, options, all);
  }

  Kernel compileFor(Gpu gpu) {
    Source source = Source.of(text).options(options.toArray(new String[0]));
    for (Map.Entry<String, String> header : headers.entrySet()) {
      source = source.header(header.getKey(), header.getValue());
    }
    synchronized (COMPILING[Math.floorMod(hashCode(), COMPILING.length)]) {
      return gpu.compile(source, name);
    }
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof KernelSpec)) {
      return false;
    }
    KernelSpec that = (KernelSpec) other;
    return text.equals(that.text)
        && name.equals(that.name)
        && options.equals(that.options)
        && headers.equals(that.headers);
  }

  @Override
  public int hashCode() {
    return Objects.hash(text, name, options, headers);
  }

  @Override
  public String toString() {
    return name;
  }
}
