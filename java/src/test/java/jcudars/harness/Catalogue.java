package jcudars.harness;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Properties;

/** The file libraries.properties, which lies beside the build folder. */
final class Catalogue {
  private static final Properties ENTRIES = read();

  private Catalogue() {}

  /** The keys of the entries that have this field. */
  static List<String> keysWith(String field) {
    return words("libraries").stream().filter(key -> !list(key, field).isEmpty()).toList();
  }

  /** Empty if the entry has no such field. */
  static List<String> list(String key, String field) {
    return words(key + "." + field);
  }

  private static List<String> words(String name) {
    String text = ENTRIES.getProperty(name, "").strip();
    return text.isEmpty() ? List.of() : List.of(text.split("\\s+"));
  }

  private static Properties read() {
    Properties entries = new Properties();
    try (Reader in =
        Files.newBufferedReader(Testbed.target().resolveSibling("libraries.properties"))) {
      entries.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return entries;
  }
}
