package jcuda.rs.internal.loader;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import jcuda.LibUtils;

/**
 * An entry of the catalogue, libraries.properties, whose header explains the fields: natives that
 * we ship, a library of NVIDIA's, or both.
 */
public final class Library {
  private static final String CATALOGUE = "jcuda/rs/libraries.properties";

  private static volatile Properties catalogue;

  public final String key;

  private Library(String key) {
    this.key = key;
  }

  /** Returns every entry, in the catalogue's order. */
  public static List<Library> all() {
    return named(words(catalogue().getProperty("libraries")));
  }

  public static Library of(String key) {
    List<String> keys = words(catalogue().getProperty("libraries"));
    if (!keys.contains(key)) {
      throw new IllegalArgumentException("There is no library " + key + "; choose one of " + keys);
    }
    return new Library(key);
  }

  /** Returns the base name of its natives, or null if it has none. */
  public String natives() {
    return field("natives");
  }

  /** Returns the public classes that its natives serve. The first one loads them. */
  public List<String> classes() {
    return list("classes");
  }

  /** Returns the file name of JCuda's jar of its classes, or null if JCuda has none. */
  public String publishedJar() {
    return field("published");
  }

  /** Returns whether it has natives that JCuda publishes in its main jar. */
  public boolean isCore() {
    return Objects.equals(publishedJar(), of("driver").publishedJar());
  }

  /** Returns the key of the entry whose library of NVIDIA's its natives call. */
  public String calls() {
    String other = field("calls");
    return other == null ? key : other;
  }

  /** Returns the name of NVIDIA's library in messages, or null if it describes none. */
  public String title() {
    return field("title");
  }

  /** Returns whether this is its file's name in CUDA 13, and not in CUDA 12 too. */
  public boolean isOfCuda13Alone(String fileName) {
    return ownFiles().indexOf(fileName) > 0;
  }

  /** Returns the files of NVIDIA's that it may open on this system, itself and for its needs. */
  List<String> files() {
    List<String> files = new ArrayList<>(ownFiles());
    for (Library needed : named(list("needs"))) {
      files.addAll(needed.files());
    }
    return files;
  }

  /** Loads its natives, as the first use of its class would. */
  public void load() {
    String name = classes().get(0);
    try {
      Class.forName(name);
    } catch (ClassNotFoundException missing) {
      throw new NoClassDefFoundError(name);
    }
  }

  /** Returns what our natives have said of it: its {@code version}, {@code path} and so on. */
  public Optional<String> published(String fact) {
    return Optional.ofNullable(System.getProperty("jcuda.rs." + key + "." + fact));
  }

  /**
   * Returns the names of its own file on this system: CUDA 12's, then CUDA 13's if that differs.
   */
  List<String> ownFiles() {
    return list(LibUtils.calculateOS() == LibUtils.OSType.WINDOWS ? "windows" : "linux");
  }

  /** Returns the words of any field, or none if the entry lacks it. */
  public List<String> list(String name) {
    return words(field(name));
  }

  private String field(String name) {
    return catalogue().getProperty(key + "." + name);
  }

  private static List<Library> named(List<String> keys) {
    List<Library> libraries = new ArrayList<>();
    for (String key : keys) {
      libraries.add(new Library(key));
    }
    return libraries;
  }

  private static List<String> words(String list) {
    return list == null ? Collections.emptyList() : Arrays.asList(list.trim().split(" +"));
  }

  private static Properties catalogue() {
    if (catalogue == null) {
      Properties read = new Properties();
      try (InputStream content = Resources.required(CATALOGUE).openStream()) {
        read.load(content);
      } catch (IOException cause) {
        throw new UnsatisfiedLinkError("Cannot load jcuda-rs: " + cause.getMessage() + ".");
      }
      catalogue = read;
    }
    return catalogue;
  }
}
