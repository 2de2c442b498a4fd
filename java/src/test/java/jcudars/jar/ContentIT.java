package jcudars.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarInputStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import jcuda.LibUtils;
import jcudars.harness.Api;
import jcudars.harness.Child;
import jcudars.harness.Platform;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What is in the jar, and that its LibUtils passes for the published one. */
class ContentIT {
  private static final int JAVA_8 = 52;
  private static Map<String, byte[]> entries;

  @BeforeAll
  static void readJar() throws IOException {
    entries = read(Jar.FILE);
  }

  @Test
  void hasEveryPublicClassOfJcudaAndNoneOfItsFiles() throws IOException {
    for (Api api : Api.published()) {
      Map<String, byte[]> published = read(api.jar());
      published
          .keySet()
          .removeIf(
              name ->
                  !name.endsWith(".class") || name.matches(".*(\\$\\d|\\$Constant|BufferUtils).*"));
      published.forEach(
          (name, content) -> {
            assertTrue(entries.containsKey(name), name);
            assertFalse(Arrays.equals(content, entries.get(name)), name);
          });
    }
  }

  @Test
  void theJavadocHasEveryPublicClassAndSaysWhereEachPointerPoints() throws IOException {
    Map<String, byte[]> pages = read(Testbed.target().resolve("jcuda-rs-javadoc.jar"));
    for (String name :
        List.of("CudaException", "driver/CUstream", "jcudnn/cudnnHandle", "rs/Gpu")) {
      assertTrue(pages.containsKey("jcuda/" + name + ".html"), name);
    }
    assertFalse(pages.containsKey("jcuda/Internals.html"));
    Jar.assertSays(
        new String(pages.get("jcuda/jcublas/JCublas2.html"), UTF_8),
        "<code>x</code> - In: device memory.");
  }

  @Test
  void manifestComesFirstAndNamesTheModuleAndTheSelfCheck() throws IOException {
    try (JarInputStream jar = new JarInputStream(Files.newInputStream(Jar.FILE))) {
      Attributes manifest = jar.getManifest().getMainAttributes();
      assertEquals("jcuda", manifest.getValue("Automatic-Module-Name"));
      assertEquals("jcuda.rs.check.SelfCheck", manifest.getValue("Main-Class"));
      assertEquals("ALL-UNNAMED", manifest.getValue("Enable-Native-Access"));
      assertNull(manifest.getValue("Build-Jdk-Spec"));
    }
  }

  @Test
  void carriesTheCatalogue() throws IOException {
    assertArrayEquals(
        Files.readAllBytes(Testbed.target().resolveSibling("libraries.properties")),
        entries.get("jcuda/rs/libraries.properties"));
  }

  @Test
  void indexGivesTheSizeAndChecksumOfEveryNativeFile() {
    String folder = "jcuda/rs/natives/" + Platform.name() + "/";
    List<String> expected = new ArrayList<>();
    entries.forEach(
        (name, content) -> {
          if (name.startsWith(folder) && name.contains(".")) {
            CRC32 checksum = new CRC32();
            checksum.update(content);
            String file = name.substring(folder.length());
            expected.add(file + " " + content.length + " " + checksum.getValue());
          }
        });
    List<String> index = new String(entries.get(folder + "index"), UTF_8).lines().toList();
    assertTrue(index.get(0).matches("[0-9a-f]{32}"), index.get(0));
    assertTrue(expected.stream().anyMatch(line -> line.contains("cudart")), expected.toString());
    assertEquals(Set.copyOf(expected), Set.copyOf(index.subList(1, index.size())));
  }

  @Test
  void everyClassIsJcudasAndLoadsOnJava8() {
    entries.forEach(
        (name, content) -> {
          if (name.endsWith(".class")) {
            assertTrue(name.startsWith("jcuda/"), name);
            assertTrue(ByteBuffer.wrap(content).getShort(6) <= JAVA_8, name);
          }
        });
  }

  @Test
  void carriesTheLicencesWithNvidiasApart() {
    String own = Platform.name() + "/";
    for (String licence :
        List.of(
            "jcuda/LICENSE",
            own + "jcuda-rs.txt",
            own + "rust-crates.txt",
            own + "nvidia/cuda-runtime.txt")) {
      assertTrue(entries.containsKey("META-INF/licenses/" + licence), licence);
    }
  }

  @Test
  void hasNoAliasesAndNoDriver() {
    entries
        .keySet()
        .forEach(name -> assertFalse(name.matches(".*(12\\.0\\.0|libcuda\\.|nvcuda).*"), name));
  }

  @Test
  void hasNoTraceOfWhenItWasBuilt() throws IOException {
    try (ZipFile jar = new ZipFile(Jar.FILE.toFile())) {
      assertEquals(
          List.of(1980),
          jar.stream().map(entry -> entry.getTimeLocal().getYear()).distinct().toList());
    }
  }

  @Test
  void libUtilsHasThePublishedApiAndGivesThePublishedAnswers() {
    Child child = Child.main(Answers.class).checker(false);
    List<String> published = child.jcudaJar(Jar.PUBLISHED).run().assertPassed().lines();
    assertTrue(published.contains("LINUX AARCH64 libName-linux-aarch64.so"), published.toString());
    assertEquals(published, child.jcudaJar(Jar.FILE).run().assertPassed().lines());
  }

  /** Prints the API of LibUtils, and what it makes of many platforms. */
  static final class Answers {
    public static void main(String[] args) {
      Stream.of(LibUtils.class.getMethods())
          .map(Method::toString)
          .sorted()
          .forEach(System.out::println);
      System.out.println(List.of(LibUtils.OSType.values()));
      System.out.println(List.of(LibUtils.ArchType.values()));
      String architectures =
          "amd64 x86_64 x86 i386 i686 aarch64 arm64 armv7l ppc powerpc ppc64le sparcv9 mips64el"
              + " mipsel riscv64 s390x";
      for (String system : List.of("Linux", "Windows 11", "Mac OS X", "SunOS", "FreeBSD")) {
        for (String architecture : architectures.split(" ")) {
          System.setProperty("os.name", system);
          System.setProperty("os.arch", architecture);
          String file = LibUtils.createLibraryFileName(LibUtils.createPlatformLibraryName("Name"));
          System.out.println(LibUtils.calculateOS() + " " + LibUtils.calculateArch() + " " + file);
        }
      }
    }
  }

  private static Map<String, byte[]> read(Path file) throws IOException {
    Map<String, byte[]> all = new LinkedHashMap<>();
    try (ZipFile jar = new ZipFile(file.toFile())) {
      for (ZipEntry entry : jar.stream().toList()) {
        try (InputStream content = jar.getInputStream(entry)) {
          all.put(entry.getName(), content.readAllBytes());
        }
      }
    }
    return all;
  }
}
