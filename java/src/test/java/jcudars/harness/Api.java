package jcudars.harness;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A library of natives that we ship, as the catalogue describes it. */
public final class Api {
  private static final List<Api> ALL =
      Catalogue.keysWith("natives").stream().map(Api::new).toList();

  // Many tests are about one of these in particular.
  public static final Api DRIVER = valueOf("driver");
  public static final Api RUNTIME = valueOf("runtime");
  public static final Api NVRTC = valueOf("nvrtc");
  public static final Api NVPTX = valueOf("nvptx");

  private final String key;

  private Api(String key) {
    this.key = key;
  }

  public static List<Api> all() {
    return ALL;
  }

  public static List<Api> siblings() {
    return ALL.stream().filter(Api::isSibling).toList();
  }

  /** Those that {@code -Djcuda.test.libraries} names, or else all. */
  public static List<Api> selected() {
    return Testbed.setting("libraries")
        .map(keys -> Stream.of(keys.split(",")).map(Api::valueOf).toList())
        .orElse(ALL);
  }

  /** By its key, in either case. */
  public static Api valueOf(String name) {
    return ALL.stream()
        .filter(api -> api.key.equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("The catalogue has no natives " + name));
  }

  public String key() {
    return key;
  }

  /** The key in capitals. */
  public String name() {
    return key.toUpperCase(Locale.ROOT);
  }

  public boolean isSibling() {
    return Catalogue.list(key, "sibling").contains("true");
  }

  /** The class that loads it. */
  public Class<?> type() {
    return types().get(0);
  }

  /** The published classes, not yet initialized, so their library need not be at hand. */
  public List<Class<?>> types() {
    return Catalogue.list(key, "classes").stream().<Class<?>>map(Api::load).toList();
  }

  /** Those of the published classes. */
  public List<Method> nativeMethods() {
    return nativesOf(types().stream()).toList();
  }

  /** Those that only jcuda-rs.jar has. They serve for reflection, and cannot be called. */
  public List<Method> addedNatives() {
    List<String> replaced = isSibling() ? List.of() : Catalogue.list(key, "classes");
    Set<String> published =
        nativesOf(replaced.stream().map(Classes.PUBLISHED::inspect))
            .map(Method::toString)
            .collect(Collectors.toSet());
    Stream<String> ours = Stream.concat(replaced.stream(), Catalogue.list(key, "own").stream());
    return nativesOf(ours.map(Classes.OWN::inspect))
        .filter(method -> !published.contains(method.toString()))
        .toList();
  }

  private static Stream<Method> nativesOf(Stream<Class<?>> types) {
    return types
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .filter(method -> Modifier.isNative(method.getModifiers()));
  }

  public Path jar() {
    return Testbed.jar(Catalogue.list(key, "jar").get(0));
  }

  public String libraryFile() {
    return Platform.nativesFile(Catalogue.list(key, "natives").get(0));
  }

  /** The name of a system property that our library sets: version, path or library. */
  public String property(String field) {
    return "jcuda.rs." + key + "." + field;
  }

  @Override
  public String toString() {
    return name();
  }

  private static Class<?> load(String name) {
    try {
      return Class.forName(name, false, Api.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
