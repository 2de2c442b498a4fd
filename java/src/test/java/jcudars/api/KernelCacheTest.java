package jcudars.api;

import static jcudars.harness.Statuses.assertContains;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jcuda.driver.CUfunction;
import jcuda.rs.IntArray;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcuda.rs.Natives;
import jcuda.rs.Source;
import jcudars.doubles.TestDriver;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Platform;

/** NVRTC is loaded by the first compilation that the cache does not answer. */
class KernelCacheTest extends WithGpu {
  void compiles() {
    IntArray value = gpu.upload(new int[] {1});
    try (Kernel increment = gpu.compile("\ufeff" + SOURCE.replace("\n", "\r\n"), "increment")) {
      increment.run(Launch.over(1), 1, value, 2);
    }
    assertEquals(3, value.get(0));
  }

  void hits() {
    assertEquals("increment(int, int*, int)", increment().toString());
    compiles();
    assertEquals(Optional.empty(), Natives.NVRTC.cudaLibrary());
  }

  void misses() {
    compiles();
    assertTrue(Natives.NVRTC.cudaLibrary().isPresent());
  }

  @ApiTest
  void aDamagedOrForeignEntryIsCompiledAgain() throws IOException {
    gpu.compile(SOURCE, "fault");
    Path other = entriesIn(Path.of("cache")).get(0);
    byte[] foreign = Files.readAllBytes(other);
    Files.delete(other);
    compiles();
    Path entry = entriesIn(Path.of("cache")).get(0);
    byte[] right = Files.readAllBytes(entry);
    byte[] flipped = right.clone();
    flipped[right.length / 2] ^= 1;
    byte[] newer = right.clone();
    newer[3]++;
    for (byte[] wrong :
        List.of(new byte[0], Arrays.copyOf(right, right.length - 1), flipped, newer, foreign)) {
      Files.write(entry, wrong);
      compiles();
      assertArrayEquals(right, Files.readAllBytes(entry));
    }
  }

  @ApiTest
  void aChangedHeaderIsNeverMissed() throws IOException {
    Path folder = Files.createDirectory(Path.of("sources"));
    Path file =
        Files.writeString(folder.resolve("k.cu"), "#include \"word.h\"\n__global__ void k() {}");
    Path header = folder.resolve("word.h").toAbsolutePath();
    Source absolute = Source.of("#include \"" + header + "\"\n__global__ void k() {}");
    Source inFolder = Source.of(Files.readString(file)).includeFolder(folder);
    Source byMacro =
        Source.of("#define NAME \"word.h\"\n#include NAME\n__global__ void k() {}")
            .includeFolder(folder);
    for (String word : List.of("first", "second")) {
      String text = "#warning " + word + "\n";
      Files.writeString(header, text);
      assertContains(gpu.compile(Source.read(file), "k").log(), word);
      assertContains(gpu.compile(absolute, "k").log(), word);
      assertContains(
          gpu.compile(Source.of(Files.readString(file)).header("word.h", text), "k").log(), word);
      assertContains(gpu.compile(Source.read(file).stamp("1"), "k").log(), word);
      assertContains(gpu.compile(inFolder, "k").log(), word);
      assertContains(gpu.compile(byMacro, "k").log(), word);
      assertContains(gpu.compile(inFolder.stamp("1"), "k").log(), "first");
    }
  }

  /** A folder with CUDA's headers is an installation, whose files are known by size and date. */
  @ApiTest
  void aChangeInAnInstallationIsAMiss() throws IOException {
    Path first = Files.createDirectories(Path.of("first/library"));
    Path second = Files.createDirectories(Path.of("second/library"));
    Source source = Source.of("#include <library/outer.h>\n__global__ void k() {}");
    for (Path folder : List.of(first, second)) {
      Files.createFile(folder.resolveSibling("cuda_runtime_api.h"));
      source = source.includeFolder(folder.getParent());
    }
    Files.writeString(second.resolve("outer.h"), "#include \"inner.h\"");
    FileTime date = FileTime.fromMillis(System.currentTimeMillis() - 1);
    for (String word : List.of("one", "two")) {
      Files.setLastModifiedTime(
          Files.writeString(second.resolve("inner.h"), "#warning " + word), date);
      assertContains(gpu.compile(source, "k").log(), word);
    }
    Files.writeString(first.resolve("outer.h"), "#warning three");
    Files.setLastModifiedTime(first, FileTime.fromMillis(0));
    assertContains(gpu.compile(source, "k").log(), "three");
  }

  @ChildTest(
      on = Backend.DOUBLE,
      classes = Classes.OWN,
      allJdks = false,
      jvmOptions = "-Djcuda.cache.dir=cache")
  void loadedCodeIsSharedAndWhatIsUnreachableIsUnloaded() throws InterruptedException {
    Kernel first = increment();
    CUfunction handle = first.handle();
    for (int i = 0; i < 5000; i++) {
      increment();
    }
    Kernel second = increment();
    assertEquals(1, TestDriver.live(TestDriver.Resource.MODULE));
    first.close();
    assertEquals(handle, second.handle());
    assertClosed(() -> first.run(Launch.over(1), 1, null, 1));

    String counting = "__device__ int count;\n" + SOURCE;
    Kernel kept = gpu.compile(counting, "increment");
    for (int i = 0; i < 50; i++) {
      assertEquals("", gpu.compile(counting, "increment").log());
    }
    while (TestDriver.live(TestDriver.Resource.MODULE) > 2) {
      System.gc();
      Thread.sleep(10);
      gpu.compile(counting, "increment").close();
    }
    kept.run(Launch.over(1), 1, gpu.allocateInts(1), 1);
    kept.close();
    assertEquals(1, TestDriver.live(TestDriver.Resource.MODULE));
  }

  @ChildTest(
      on = Backend.DOUBLE,
      classes = Classes.OWN,
      allJdks = false,
      jvmOptions = {"-Djcuda.cache.dir=cache", "-Djcuda.kernel.cache=1"})
  void theOldestEntriesMakeRoom() throws IOException {
    String padding = "\n//" + "x".repeat(400_000);
    for (int i = 0; i < 4; i++) {
      gpu.compile(SOURCE + padding + i, "increment");
    }
    assertEquals(2, entriesIn(Path.of("cache")).size());
    Path folder = entriesIn(Path.of("cache")).get(0).getParent().getParent();
    // Only a listing of the folder could find this, and a small entry needs none.
    Path stray = Files.write(folder.resolve("kernels/stray"), new byte[2 << 20]);
    increment();
    assertTrue(Files.exists(stray));
    gpu.compile(SOURCE + padding, "increment");
    assertTrue(Files.notExists(stray));
    assumeFalse(Platform.isWindows(), "There the folder inherits its privacy");
    assertEquals("rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)));
  }

  static List<Path> entriesIn(Path cache) throws IOException {
    try (Stream<Path> files = Files.walk(cache)) {
      return files.filter(file -> file.toString().endsWith(".kernel")).toList();
    }
  }
}
