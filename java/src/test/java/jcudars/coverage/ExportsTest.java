package jcudars.coverage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcudars.harness.Api;
import jcudars.harness.Platform;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The JVM binds a method to any library that exports it, so just one may. */
class ExportsTest {
  @Test
  void theCoreJarDeclares501Natives() {
    Stream<Api> core = Api.all().stream().filter(api -> !api.isSibling());
    assertEquals(501, core.mapToInt(api -> api.nativeMethods().size()).sum());
  }

  @ParameterizedTest
  @MethodSource("jcudars.harness.Api#selected")
  void aLibraryExportsTheNativesOfItsOwnClassesAndNoOthers(Api api) throws IOException {
    assumeFalse(Platform.isWindows(), "Only ELF files are read");
    Set<String> exported = ElfExports.of(Testbed.natives().resolve(api.libraryFile()));
    Set<String> expected = new TreeSet<>(Set.of("JNI_OnLoad"));
    api.nativeMethods().forEach(m -> expected.add(api.isSibling() ? longName(m) : shortName(m)));
    api.addedNatives().forEach(method -> expected.add(shortName(method)));

    assertEquals(List.of(), without(expected, exported), "Not exported");
    assertEquals(List.of(), without(exported, expected), "Exported besides");
  }

  private static String shortName(Method method) {
    return prefix(method.getDeclaringClass().getName()) + mangle(method.getName());
  }

  /** With the parameters in it, an old jar's method of the same name cannot be bound. */
  private static String longName(Method method) {
    return Stream.of(method.getParameterTypes())
        .map(type -> mangle(type.descriptorString()))
        .collect(Collectors.joining("", shortName(method) + "__", ""));
  }

  private static String prefix(String className) {
    return "Java_" + mangle(className) + "_";
  }

  private static String mangle(String name) {
    return name.replace("_", "_1").replace(";", "_2").replace("[", "_3").replaceAll("[./]", "_");
  }

  private static List<String> without(Set<String> names, Set<String> others) {
    return names.stream().filter(name -> !others.contains(name)).toList();
  }
}
