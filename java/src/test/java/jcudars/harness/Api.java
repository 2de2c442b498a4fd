package jcudars.harness;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcuda.rs.internal.loader.Library;

/** A library of natives that we ship, as the catalogue describes it. */
public final class Api {
  private static final List<Api> ALL =
      Library.all().stream().filter(each -> each.natives() != null).map(Api::new).toList();

  // Many tests are about one of these in particular.
  public static final Api DRIVER = valueOf("driver");
  public static final Api RUNTIME = valueOf("runtime");
  public static final Api NVRTC = valueOf("nvrtc");
  public static final Api NVPTX = valueOf("nvptx");

  private final Library library;
  private final String key;

  private Api(Library library) {
    this.library = library;
    this.key = library.key;
  }

  public static List<Api> all() {
    return ALL;
  }

  /** Those for which JCuda has a jar. */
  public static List<Api> published() {
    return ALL.stream().filter(api -> api.library.publishedJar() != null).toList();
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
    return library.publishedJar() != null && !library.isCore();
  }

  /** The class that loads it. */
  public Class<?> type() {
    return types().get(0);
  }

  /** The public classes, not yet initialized, so their library need not be at hand. */
  public List<Class<?>> types() {
    return library.classes().stream().<Class<?>>map(Classes.inUse()::inspect).toList();
  }

  /** Those of JCuda's jar, if it has one. They can be called only if its classes are in use. */
  public List<Method> publishedNatives() {
    Stream<String> names =
        library.publishedJar() == null ? Stream.of() : library.classes().stream();
    return nativesOf(names.map(Classes.PUBLISHED::inspect)).toList();
  }

  /** Those of our plain class, and of the further classes that the library serves. */
  public List<Method> ownNatives() {
    Stream<String> names = Stream.concat(Stream.of(plainName()), library.list("own").stream());
    return nativesOf(names.map(Classes.OWN::inspect)).toList();
  }

  /** For each published native: itself, or with our classes the public method that replaces it. */
  public List<Method> publishedCalls() {
    boolean isPublished = Classes.inUse() == Classes.PUBLISHED;
    return publishedNatives().stream()
        .map(each -> isPublished ? each : replacementOf(each))
        .toList();
  }

  /** Our public methods that have a native, which JCuda lacks. */
  public List<Method> addedCalls() {
    Set<String> added = ownNatives().stream().map(Api::signature).collect(Collectors.toSet());
    publishedNatives().forEach(each -> added.remove(signature(each)));
    return types().stream()
        .flatMap(type -> Stream.of(type.getMethods()))
        .filter(method -> added.contains(signature(method)))
        .toList();
  }

  /** The name of a native without "Native", which it shares with its public method. */
  public static String callName(String method) {
    return method.replace("Native", "");
  }

  /** The name and the parameters, by which methods of different classes and jars are matched. */
  public static String signature(Method method) {
    return callName(method.getName()) + List.of(method.getParameterTypes());
  }

  /** Whether its natives serve the class of this name, in either jar. */
  public boolean serves(String name) {
    return name.equals(plainName())
        || library.classes().contains(name)
        || library.list("own").contains(name);
  }

  private String plainName() {
    return "jcuda.rs.internal.calls." + library.list("plain").get(0);
  }

  private Method replacementOf(Method published) {
    Class<?> owner = Classes.OWN.inspect(published.getDeclaringClass().getName());
    return Stream.of(owner, Classes.OWN.inspect(plainName()))
        .flatMap(type -> Stream.of(type.getMethods()))
        .filter(method -> signature(method).equals(signature(published)))
        .findFirst()
        .orElseThrow();
  }

  private static Stream<Method> nativesOf(Stream<Class<?>> types) {
    return types
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .filter(method -> Modifier.isNative(method.getModifiers()));
  }

  public Path jar() {
    return Testbed.jar(library.publishedJar());
  }

  public String libraryFile() {
    return Platform.nativesFile(library.natives());
  }

  /** The name of a system property that our library sets: version, path or library. */
  public String property(String field) {
    return "jcuda.rs." + key + "." + field;
  }

  @Override
  public String toString() {
    return name();
  }
}
