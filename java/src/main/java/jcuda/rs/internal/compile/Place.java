package jcuda.rs.internal.compile;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Where a source or a folder of headers may be: in any file system, or among a class's resources.
 */
public abstract class Place {
  private static final int LARGEST_MEBIBYTES = 64;

  private Place() {}

  public static Place of(Path path) {
    return new InFiles(path.toAbsolutePath());
  }

  /** The name is resolved as by {@link Class#getResource}. */
  public static Place of(Class<?> owner, String name) {
    return new InResources(owner, "/" + owner.getName().replace('.', '/')).folder().resolve(name);
  }

  abstract Place folder();

  /** Null if no file can have this name. */
  abstract Place resolve(String name);

  abstract String fileName();

  /** Null if there is no such file. */
  abstract InputStream open() throws IOException;

  /** The same for all names of one file. */
  abstract Object identity() throws IOException;

  /** Null unless NVRTC could read it by itself. */
  abstract Path onDisk();

  /** Null if there is no such file. */
  final byte[] read() throws IOException {
    try (InputStream in = open()) {
      if (in == null) {
        return null;
      }
      ByteArrayOutputStream all = new ByteArrayOutputStream();
      byte[] buffer = new byte[8192];
      for (int count; (count = in.read(buffer)) >= 0; ) {
        all.write(buffer, 0, count);
        if (all.size() > LARGEST_MEBIBYTES << 20) {
          throw new IOException(this + " has more than a source's " + LARGEST_MEBIBYTES + " MiB");
        }
      }
      return all.toByteArray();
    }
  }

  @Override
  public final boolean equals(Object other) {
    return other instanceof Place && address().equals(((Place) other).address());
  }

  @Override
  public final int hashCode() {
    return address().hashCode();
  }

  @Override
  public final String toString() {
    return address().toString();
  }

  abstract Object address();

  private static final class InFiles extends Place {
    private final Path path;

    InFiles(Path path) {
      this.path = path;
    }

    @Override
    Place folder() {
      return path.getParent() == null ? this : new InFiles(path.getParent());
    }

    @Override
    Place resolve(String name) {
      try {
        return new InFiles(path.resolve(name));
      } catch (InvalidPathException noName) {
        return null;
      }
    }

    @Override
    String fileName() {
      return String.valueOf(path.getFileName());
    }

    @Override
    InputStream open() throws IOException {
      return Files.exists(path) && !Files.isDirectory(path) ? Files.newInputStream(path) : null;
    }

    @Override
    Object identity() throws IOException {
      return path.toRealPath();
    }

    @Override
    Path onDisk() {
      return path.getFileSystem() == FileSystems.getDefault() ? path : null;
    }

    @Override
    Object address() {
      return path;
    }
  }

  private static final class InResources extends Place {
    private final Class<?> owner;

    /** It starts with a slash, and has no "..", which a jar would not understand. */
    private final String name;

    InResources(Class<?> owner, String name) {
      this.owner = owner;
      this.name = name;
    }

    @Override
    Place folder() {
      return resolve("..");
    }

    @Override
    Place resolve(String other) {
      Deque<String> steps = new ArrayDeque<>();
      for (String step : (other.startsWith("/") ? other : name + "/" + other).split("/")) {
        if (step.equals("..")) {
          steps.pollLast();
        } else if (!step.isEmpty() && !step.equals(".")) {
          steps.add(step);
        }
      }
      return new InResources(owner, "/" + String.join("/", steps));
    }

    @Override
    String fileName() {
      return name.substring(name.lastIndexOf('/') + 1);
    }

    @Override
    InputStream open() {
      return owner.getResourceAsStream(name);
    }

    @Override
    Object identity() {
      return name;
    }

    @Override
    Path onDisk() {
      return null;
    }

    @Override
    Object address() {
      return name;
    }
  }
}
