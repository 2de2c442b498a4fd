package jcudars.jar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import example.VectorAdd;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jcudars.harness.Child;
import jcudars.harness.Outcome;
import jcudars.harness.Platform;
import jcudars.harness.Testbed;

/** The packed jar, and children that have nothing else. */
final class Jar {
  static final String CACHE = "JCUDA_CACHE_DIR";
  static final Path FILE = Testbed.target().resolve("jcuda-rs.jar");
  static final Path PUBLISHED = Testbed.jar("jcuda-12.6.0.jar");
  static final Path EXAMPLE = Testbed.locationOf(VectorAdd.class);
  static final String NATIVES_IN_JAR = "jcuda/rs/natives/" + Platform.name() + "/";

  private Jar() {}

  /** Gives a child the jar in place of the published one, and a folder to unpack in. */
  static Child alone(Child child, Path cache) {
    return child.jcudaJar(FILE).natives().environment(CACHE, Platform.spell(cache));
  }

  /** A child that runs one of the {@link Probe}'s commands on the jar. */
  static Child probe(Path cache, String... command) {
    return alone(Child.main(Probe.class, command), cache);
  }

  static Child example() {
    return Child.java(VectorAdd.class.getName()).classPath(EXAMPLE);
  }

  /** Stock's natives link against the whole driver, and upset the JNI checker as they load. */
  static Child fitForStock(Child child) {
    return child.driver(Testbed.path("recorder/libcuda.so.1")).checker(false);
  }

  /** Runs a probe that loads one library, and returns the file that it came from. */
  static Path loadedBy(Child probe) {
    return Path.of(lastLine(probe.run().assertPassed()));
  }

  /** Runs a probe that must fail to load, and returns the one sentence that it was given. */
  static String refusal(Child probe) {
    Outcome outcome = probe.run();
    assertEquals(Probe.REFUSED, outcome.exitCode(), outcome.output());
    String sentence = lastLine(outcome);
    assertTrue(sentence.matches("Cannot load [^:]+: .+; .+\\."), outcome.output());
    return sentence;
  }

  static void assertSays(String text, String... parts) {
    for (String part : parts) {
      assertTrue(text.contains(part), () -> "No \"" + part + "\" in:\n" + text);
    }
  }

  /** Puts files in a jar, which is created if need be. */
  static Path with(Path jar, Map<String, Path> entries) throws IOException {
    try (FileSystem content = FileSystems.newFileSystem(jar, Map.of("create", true))) {
      for (Map.Entry<String, Path> entry : entries.entrySet()) {
        Path inside = content.getPath("/" + entry.getKey());
        Files.createDirectories(inside.getParent());
        Files.copy(entry.getValue(), inside, StandardCopyOption.REPLACE_EXISTING);
      }
    }
    return jar;
  }

  /** Writes a copy of our jar that lacks a file or a folder. */
  static Path without(Path copy, String dropped) throws IOException {
    try (FileSystem content = FileSystems.newFileSystem(Files.copy(FILE, copy));
        Stream<Path> entries = Files.walk(content.getPath("/" + dropped))) {
      for (Path entry : entries.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(entry);
      }
    }
    return copy;
  }

  static Child onModulePath(Child child, Path... modules) {
    return child
        .jcudaJar(null)
        .options("-p", Platform.spell(List.of(modules)), "--add-modules=jcuda")
        .options("--enable-native-access=jcuda");
  }

  private static String lastLine(Outcome outcome) {
    return outcome.lines().get(outcome.lines().size() - 1);
  }
}
