package jcudars.api;

import java.util.Arrays;
import jcudars.harness.Backend;
import java.nio.ByteBuffer;
import jcudars.harness.Child;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import java.nio.file.Files;
import java.io.IOException;
import jcuda.rs.IntArray;
import jcuda.rs.Launch;
import java.util.List;
import jcuda.rs.Natives;
import java.util.Optional;
import java.nio.file.Path;
import jcudars.harness.Platform;
import java.nio.file.attribute.PosixFilePermissions;
import jcuda.rs.Source;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.Test;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static jcudars.harness.Statuses.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
/** NVRTC is loaded by the first compilation that the cache does not answer. */
class KernelCacheTest extends WithGpu {
  @TempDir Path cache;

  private Child child(String method) {
    return Child.method(getClass(), method).classes(Classes.OWN).environment("JCUDA_CACHE_DIR", cache.toString());
  }

  @Test
  void theSecondStartSkipsNvrtcUnlessTheEntryIsDamagedOrForeign() throws IOException {
    Stream.generate(() -> child("compiles")).limit(3).toList().parallelStream().forEach(each -> each.run().assertPassed());
    child("hits").run().assertPassed();
    Path entry = entriesIn(cache).get(0);
    assertEquals(List.of(entry), entriesIn(cache));
    assertEquals(1, ByteBuffer.wrap(Files.readAllBytes(entry)).getInt(), "The format's number");
    child("misses").environment("JCUDA_DOUBLE_CAPABILITY_MAJOR", "8").run().assertPassed();
    child("misses").environment("JCUDA_KERNEL_CACHE", "0").run().assertPassed();
  }

  void compiles() {
    IntArray value = gpu.upload(new int[] {1});
    gpu.compile("\ufeff" + SOURCE.replace("\n", "\r\n"), "increment").run(Launch.over(1), 1, value, 2);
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
    newer[3] = 2;
    for (byte[] wrong : List.of(new byte[0], Arrays.copyOf(right, right.length - 1), flipped, newer, foreign)) {
      Files.write(entry, wrong);
      compiles();
      assertArrayEquals(right, Files.readAllBytes(entry));
    }
  }

  @ApiTest
  void whatTheCacheCannotSeeIsNeverStale() throws IOException {
    Path folder = Files.createDirectory(Path.of("sources"));
    Path file = Files.writeString(folder.resolve("k.cu"), "#include \"word.h\"\n__global__ void k() {}");
    Path header = folder.resolve("word.h").toAbsolutePath();
    Source absolute = Source.of("#include \"" + header + "\"\n__global__ void k() {}");
    for (String word : List.of("first", "second")) {
      String text = "#warning " + word + "\n";
      Files.writeString(header, text);
      assertContains(gpu.compile(Source.read(file), "k").log(), word);
      assertContains(gpu.compile(absolute, "k").log(), word);
      assertContains(gpu.compile(Source.of(Files.readString(file)).header("word.h", text), "k").log(), word);
      assertContains(gpu.compile(Source.read(file).stamp("1"), "k").log(), "first");
    }
  }

  @ChildTest(on = Backend.DOUBLE, classes = Classes.OWN, allJdks = false, jvmOptions = {"-Djcuda.cache.dir=cache", "-Djcuda.kernel.cache=1"})
  void theOldestEntriesMakeRoom() throws IOException {
    String padding = "\n//" + "x".repeat(400_000);
    for (int i = 0; i < 4; i++) {
      gpu.compile(SOURCE + padding + i, "increment");
    }
    assertEquals(2, entriesIn(Path.of("cache")).size());
    Path folder = entriesIn(Path.of("cache")).get(0).getParent().getParent();
    assumeFalse(Platform.isWindows(), "There the folder inherits its privacy");
    assertEquals("rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)));
  }

  private static List<Path> entriesIn(Path cache) throws IOException {
    try (Stream<Path> files = Files.walk(cache)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }
}
