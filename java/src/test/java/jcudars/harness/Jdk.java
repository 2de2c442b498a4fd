package jcudars.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Java installation that can run children.
 *
 * @param version its feature version, as in 17
 * @param command what starts it
 */
public record Jdk(int version, List<String> command) {
  private static final List<Integer> TESTED_VERSIONS = List.of(17, 25);
  private static final Pattern VERSION = Pattern.compile("JAVA_VERSION=\"(?:1\\.)?(\\d+)");
  private static final List<Jdk> ALL = find();

  /** The runner's own JDK, then 17 and 25 where installed, unless a setting names others. */
  public static List<Jdk> all() {
    return ALL;
  }

  public static Jdk first() {
    return ALL.get(0);
  }

  public static Jdk at(Path home) {
    try {
      Matcher version = VERSION.matcher(Files.readString(home.resolve("release")));
      if (!version.find()) {
        throw new IllegalArgumentException(home + " does not state its version");
      }
      String java = home.resolve("bin").resolve("java").toString();
      return new Jdk(Integer.parseInt(version.group(1)), List.of(java));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return "JDK " + version;
  }

  private static List<Jdk> find() {
    return Testbed.setting("java")
        .map(command -> List.of(emulated(command)))
        .or(() -> Testbed.setting("jdks").map(Jdk::named))
        .orElseGet(Jdk::installed);
  }

  /** A command cannot be asked cheaply, so it counts as the oldest JDK that runs the tests. */
  private static Jdk emulated(String command) {
    return new Jdk(TESTED_VERSIONS.get(0), List.of(command.trim().split("\\s+")));
  }

  private static List<Jdk> named(String homes) {
    return Stream.of(homes.split(",")).map(Path::of).map(Jdk::at).toList();
  }

  private static List<Jdk> installed() {
    Path own = Path.of(System.getProperty("java.home"));
    Map<Integer, Jdk> byVersion = new LinkedHashMap<>();
    byVersion.put(Runtime.version().feature(), at(own));
    // GitHub's runners name their JDKs in variables such as JAVA_HOME_25_X64.
    Stream<Path> announced =
        System.getenv().entrySet().stream()
            .filter(variable -> variable.getKey().startsWith("JAVA_HOME_"))
            .map(variable -> Path.of(variable.getValue()));
    Stream.concat(announced, Stream.of(own.getParent(), Path.of("/usr/lib/jvm")).flatMap(Jdk::list))
        .filter(
            home ->
                Files.exists(home.resolve("release")) && Files.exists(home.resolve("lib/modules")))
        .map(Jdk::at)
        .filter(jdk -> TESTED_VERSIONS.contains(jdk.version))
        .forEach(jdk -> byVersion.putIfAbsent(jdk.version, jdk));
    return List.copyOf(byVersion.values());
  }

  private static Stream<Path> list(Path folder) {
    String[] names = folder.toFile().list();
    return names == null ? Stream.empty() : Stream.of(names).sorted().map(folder::resolve);
  }
}
