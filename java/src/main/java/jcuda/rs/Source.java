package jcuda.rs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * CUDA C++, with what it is compiled with. It never changes: each method returns a new one.
 *
 * <p>CUDA's own headers are found without an option. What a source reads from other folders is
 * unknown to the disk cache, so it is cached only if it has a {@link #stamp}.
 */
public final class Source {
  final String text;
  final String name;
  final List<String> options;
  final SortedMap<String, String> headers;

  /** Null if there is none. */
  final String stamp;

  private Source(
      String text,
      String name,
      List<String> options,
      SortedMap<String, String> headers,
      String stamp) {
    this.text = text;
    this.name = name;
    this.options = options;
    this.headers = headers;
    this.stamp = stamp;
  }

  /** Takes the text. */
  public static Source of(String text) {
    return new Source(cleaned(text), "kernel.cu", Collections.emptyList(), new TreeMap<>(), null);
  }

  /** Reads a file in UTF-8. If it has an {@code #include "..."}, its folder is searched. */
  public static Source read(Path file) throws IOException {
    Source source =
        of(new String(Files.readAllBytes(file), UTF_8)).named(file.getFileName().toString());
    boolean hasOwnHeaders =
        includesOf(source.text).stream().anyMatch(each -> !each.startsWith("<"));
    return hasOwnHeaders ? source.includeFolder(file.toAbsolutePath().getParent()) : source;
  }

  /** Sets the file name that the compiler's messages give. */
  public Source named(String name) {
    return new Source(text, Objects.requireNonNull(name, "name"), options, headers, stamp);
  }

  /**
   * Adds options of NVRTC, such as {@code -DSIZE=8}, {@code --use_fast_math} or an architecture.
   */
  public Source options(String... more) {
    List<String> all = new ArrayList<>(options);
    for (String option : more) {
      all.add(Objects.requireNonNull(option, "option"));
    }
    return new Source(text, name, all, headers, stamp);
  }

  /** Adds a header by its text, under the name that an {@code #include} gives. */
  public Source header(String name, String text) {
    SortedMap<String, String> all = new TreeMap<>(headers);
    all.put(Objects.requireNonNull(name, "name"), cleaned(text));
    return new Source(this.text, this.name, options, all, stamp);
  }

  /** Adds a folder to the search for headers. */
  public Source includeFolder(Path folder) {
    return options("-I" + folder.toAbsolutePath());
  }

  /** Promises that the files which it includes are the same whenever this text is. */
  public Source stamp(String stamp) {
    return new Source(text, name, options, headers, Objects.requireNonNull(stamp, "stamp"));
  }

  /** Whether all that the compiler will read is known, or vouched for. */
  boolean isCacheable() {
    if (stamp != null) {
      return true;
    }
    for (String option : options) {
      for (String reading : Arrays.asList("-I", "-include", "--include", "--pre-include")) {
        if (option.trim().startsWith(reading)) {
          return false;
        }
      }
    }
    for (String include : includes()) {
      boolean isPlain = include.startsWith("<") || include.startsWith("\"");
      if (!isPlain || include.contains("..") || new File(include.substring(1)).isAbsolute()) {
        return false;
      }
    }
    return true;
  }

  /** What follows each {@code #include}, in the text and in its headers. */
  List<String> includes() {
    List<String> all = includesOf(text);
    for (String header : headers.values()) {
      all.addAll(includesOf(header));
    }
    return all;
  }

  private static List<String> includesOf(String text) {
    List<String> found = new ArrayList<>();
    for (String line : text.replace("\\\n", "").split("\n")) {
      int word = line.indexOf("include");
      if (word > 0 && line.substring(0, word).trim().endsWith("#")) {
        found.add(line.substring(word + "include".length()).trim());
      }
    }
    return found;
  }

  /** So that a file gives the same kernel and the same cache entry, however it was saved. */
  private static String cleaned(String text) {
    String unmarked =
        Objects.requireNonNull(text, "text").startsWith("\uFEFF") ? text.substring(1) : text;
    int end = unmarked.length();
    // Our own code follows the text, which must not end in the marks of C or of DOS.
    while (end > 0 && (unmarked.charAt(end - 1) == 0 || unmarked.charAt(end - 1) == 0x1a)) {
      end--;
    }
    return unmarked.substring(0, end).replace("\r\n", "\n").replace('\r', '\n');
  }
}
