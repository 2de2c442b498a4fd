package jcudars.coverage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import jcudars.harness.Api;
import jcudars.harness.Platform;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The JVM binds a method to any library that exports it, so just one may. */
class ExportsTest {
  @Test
  void theJarDeclares501Natives() {
    assertEquals(
        List.of(317, 151, 22, 11),
        Stream.of(Api.values()).map(api -> api.nativeMethods().size()).toList());
  }

  @ParameterizedTest
  @EnumSource
  void aLibraryExportsTheNativesOfItsOwnClassAndNoOthers(Api api) throws IOException {
    assumeFalse(Platform.isWindows(), "Only ELF files are read");
    String prefix = "Java_" + api.type().getName().replace('.', '_') + "_";
    Set<String> expected = new TreeSet<>(Set.of("JNI_OnLoad"));
    api.nativeMethods().forEach(m -> expected.add(prefix + m.getName().replace("_", "_1")));
    Set<String> exported = ElfExports.of(Testbed.natives().resolve(api.libraryFile()));

    assertEquals(List.of(), without(expected, exported), "Not exported");
    assertEquals(List.of(), without(exported, expected), "Exported besides");
  }

  private static List<String> without(Set<String> names, Set<String> others) {
    return names.stream().filter(name -> !others.contains(name)).toList();
  }
}
