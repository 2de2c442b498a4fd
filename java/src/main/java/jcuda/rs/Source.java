package jcuda.rs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import jcuda.rs.internal.compile.Place;
import jcuda.rs.internal.compile.Program;

/**
 * CUDA C++, with what it is compiled with. It never changes: each method returns a new one.
 *
 * <p>CUDA's own headers, and the usual ones of C and C++, are found without an option. Host code
 * beside the kernels is left out.
 */
public final class Source {
  final Program program;

  private Source(Program program) {
    this.program = program;
  }

  /** Takes the text. */
  public static Source of(String text) {
    return new Source(Program.of(Objects.requireNonNull(text, "text")));
  }

  /**
   * Reads a file in UTF-8, of any file system. The headers that it includes in quotes are read now
   * too, from its folder.
   *
   * @throws IllegalArgumentException if it is in another encoding, and that would change the kernel
   */
  public static Source read(Path file) throws IOException {
    return new Source(Program.read(Place.of(Objects.requireNonNull(file, "file"))));
  }

  /**
   * Does the same for a resource, whether it is in a folder or in a jar.
   *
   * @param name as for {@link Class#getResource}: within the class's package, or from a slash on
   */
  public static Source resource(Class<?> owner, String name) throws IOException {
    Objects.requireNonNull(owner, "owner");
    return new Source(Program.read(Place.of(owner, Objects.requireNonNull(name, "name"))));
  }

  /** Sets the file name that the compiler's messages give. */
  public Source named(String name) {
    return new Source(program.named(Objects.requireNonNull(name, "name")));
  }

  /**
   * Adds options of NVRTC, such as {@code -DSIZE=8}, {@code --use_fast_math} or an architecture.
   * With {@code -rdc=true} the code is linked as it is loaded, and its kernels may launch kernels.
   */
  public Source options(String... more) {
    Program changed = program;
    for (String option : more) {
      changed = changed.withOption(Objects.requireNonNull(option, "option"));
    }
    return new Source(changed);
  }

  /** Adds a header by its text, under the name that an {@code #include} gives. */
  public Source header(String name, String text) {
    Objects.requireNonNull(name, "name");
    return new Source(program.withHeader(name, Objects.requireNonNull(text, "text")));
  }

  /** Adds a folder to the search for headers. They are read at each compilation. */
  public Source includeFolder(Path folder) {
    return new Source(program.withFolder(Place.of(Objects.requireNonNull(folder, "folder"))));
  }

  /**
   * Promises that the files in its include folders are the same whenever this text is. That saves
   * reading them, and lets a source be cached whose headers are named by macros.
   */
  public Source stamp(String stamp) {
    return new Source(program.withStamp(Objects.requireNonNull(stamp, "stamp")));
  }

  /** Adds a source that is compiled apart, and whose functions and variables this one may use. */
  public Source link(Source other) {
    return new Source(program.linkedWith(Objects.requireNonNull(other, "other").program));
  }

  /** Does the same for relocatable code: PTX, a cubin, a fat binary, an object or a library. */
  public Source link(Path file) throws IOException {
    return new Source(program.linkedWith(Files.readAllBytes(Objects.requireNonNull(file, "file"))));
  }
}
