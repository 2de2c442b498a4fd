package jcudars.api;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jcudars.harness.Child;
import jcudars.harness.Classes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several JVMs, together and in turn, with one cache. */
class SecondStartTest {
  @TempDir Path cache;

  private Child child(String method) {
    return Child.method(KernelCacheTest.class, method)
        .classes(Classes.OWN)
        .environment("JCUDA_CACHE_DIR", cache.toString());
  }

  @Test
  void theSecondStartSkipsNvrtcUnlessTheEntryIsDamagedOrForeign() throws IOException {
    Stream.generate(() -> child("compiles")).limit(3).toList().parallelStream()
        .forEach(each -> each.run().assertPassed());
    child("hits").run().assertPassed();
    Path entry = KernelCacheTest.entriesIn(cache).get(0);
    assertEquals(List.of(entry), KernelCacheTest.entriesIn(cache));
    assertEquals(2, ByteBuffer.wrap(Files.readAllBytes(entry)).getInt(), "The format's number");
    child("misses").environment("JCUDA_DOUBLE_CAPABILITY_MAJOR", "8").run().assertPassed();
    child("misses").environment("JCUDA_DOUBLE_DRIVER_VERSION", "12090").run().assertPassed();
    child("misses").environment("JCUDA_KERNEL_CACHE", "0").run().assertPassed();
  }
}
