package jcudars.jar;

import static jcudars.jar.Jar.assertSays;
import static jcudars.jar.Jar.loadedBy;
import static jcudars.jar.Jar.refusal;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import jcudars.harness.Api;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Jdk;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Where the jar unpacks its natives, and what it does about all that it finds there. */
class UnpackingIT {
  private static final String DRIVER = Api.DRIVER.libraryFile();
  private static final Path BUILT = Testbed.natives().resolve(DRIVER);

  @TempDir Path scratch;

  @Test
  void unpacksOnlyWhatIsUsedAndOnlyOnce() throws IOException {
    Path library = loadedBy(driver());
    Object unpacked = Files.getLastModifiedTime(library);
    assertEquals(-1, Files.mismatch(BUILT, library));
    assertEquals(List.of(library), filesUnder(cache()));

    assertEquals(library, loadedBy(driver()));
    assertEquals(unpacked, Files.getLastModifiedTime(library));
  }

  @Test
  void runtimeFindsThePackagedCudartBesideIt() throws IOException {
    Path cudart = loadedBy(Jar.probe(cache(), "cudart").on(Backend.NONE));
    assertTrue(Files.exists(cudart.resolveSibling(Api.RUNTIME.libraryFile())));
    assertTrue(cudart.startsWith(cache()), cudart.toString());
    assertEquals(-1, Files.mismatch(Testbed.packagedRuntime(), cudart));
  }

  @Test
  void replacesACopyThatIsEmptyCutShortOrAltered() throws IOException {
    Path library = loadedBy(driver());
    byte[] good = Files.readAllBytes(library);
    byte[] altered = good.clone();
    altered[good.length / 2] ^= 1;
    for (byte[] bad : List.of(new byte[0], Arrays.copyOf(good, good.length / 2), altered)) {
      Files.write(library, bad);
      assertEquals(-1, Files.mismatch(BUILT, loadedBy(driver())));
    }
  }

  @Test
  void manyJvmsMayStartAtOnce() throws Exception {
    // Asked here, since a skip on one of the threads would arrive as a failure.
    assumeTrue(Backend.NONE.isSelected(), "The backend NONE is not selected");
    int jvms = 6;
    Callable<Path> start = () -> loadedBy(driver().timeoutSeconds(120));
    ExecutorService threads = Executors.newFixedThreadPool(jvms);
    List<Future<Path>> loaded = threads.invokeAll(Collections.nCopies(jvms, start));
    threads.shutdown();
    for (Future<Path> library : loaded) {
      assertEquals(filesUnder(cache()), List.of(library.get()));
    }
  }

  @Test
  void removesBuildsThatAreLongUnusedAndThatNoJvmRuns() throws IOException {
    Path own = loadedBy(driver()).getParent();
    Path unused = build(own.resolveSibling("a".repeat(32)), 31, true);
    Path ofFirstRelease = build(own.resolveSibling("b".repeat(32)), 31, false);
    Path recent = build(own.resolveSibling("c".repeat(32)), 29, true);
    Path running = build(own.resolveSibling("d".repeat(32)), 31, true);
    Path kernels = build(own.resolveSibling("kernels"), 31, false);
    Files.delete(Path.of(own + ".lock"));
    try (FileChannel lock = FileChannel.open(Path.of(running + ".lock"))) {
      lock.lock(0, 1, true);
      loadedBy(driver());
    }
    assertEquals(
        List.of(own, recent, running, kernels),
        Stream.of(own, unused, ofFirstRelease, recent, running, kernels)
            .filter(Files::exists)
            .toList());
    assertFalse(Files.exists(Path.of(unused + ".lock")));
  }

  private static Path build(Path folder, int daysOld, boolean hasLock) throws IOException {
    Files.createFile(Files.createDirectory(folder).resolve(DRIVER));
    Path dated = hasLock ? Files.createFile(Path.of(folder + ".lock")) : folder;
    Files.setLastModifiedTime(dated, FileTime.from(Instant.now().minus(Duration.ofDays(daysOld))));
    return folder;
  }

  @TestWithStock
  void stockLibrariesInTmpdirAndOnTheLibraryPathLose() throws IOException {
    Path tmpdir = Files.createDirectory(scratch.resolve("tmp"));
    Files.copy(Testbed.stock().resolve(DRIVER), tmpdir.resolve(DRIVER));
    Child child = withoutSetting(scratch.resolve("no-home"), tmpdir).natives(Testbed.stock());
    assertEquals(-1, Files.mismatch(BUILT, loadedBy(child)));
  }

  @Test
  void prefersTheUsersCacheFolder() {
    Path library = loadedBy(withoutSetting(scratch, scratch.resolve("tmp")));
    assertTrue(library.startsWith(scratch.resolve(".cache")), library.toString());
  }

  /** A file stands in the way, because permissions would not stop root. */
  @Test
  void usesTmpdirWhenTheHomeCannotBeWritten() throws IOException {
    Files.createFile(scratch.resolve(".cache"));
    Path tmpdir = Files.createDirectory(scratch.resolve("tmp"));
    assertTrue(loadedBy(withoutSetting(scratch, tmpdir)).startsWith(tmpdir));
  }

  @Test
  void neverCreatesAHomeThatIsMissing() {
    Path home = scratch.resolve("no-home");
    assertTrue(loadedBy(withoutSetting(home, scratch)).startsWith(scratch));
    assertFalse(Files.exists(home));
  }

  @Test
  void thePropertyWinsOverTheVariable() {
    Path chosen = scratch.resolve("chosen by property");
    assertTrue(loadedBy(driver().options("-Djcuda.cache.dir=" + chosen)).startsWith(chosen));
  }

  @Test
  void saysWhatToSetWhenNoFolderServes() throws IOException {
    Files.createFile(cache());
    assertSays(refusal(driver()), cache() + " is not a folder", "set " + Jar.CACHE);
  }

  @Test
  void blamesTheJarWhenItsLibraryIsDamaged() throws IOException {
    Path jar = Files.copy(Jar.FILE, scratch.resolve("damaged.jar"));
    Jar.with(jar, Map.of(Jar.NATIVES_IN_JAR + DRIVER, Testbed.packagedRuntime()));
    assertSays(refusal(driver().jcudaJar(jar)), "is damaged; fetch the jar again");
    assertEquals(List.of(), filesUnder(cache()));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void refusesAFolderThatIsOpenToOthers() throws IOException {
    Path folder = usersFolder();
    assertEquals("rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)));
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertSays(refusal(driver()), folder + " is open to other users");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void refusesALinkInPlaceOfTheFolder() throws IOException {
    Path folder = usersFolder();
    Files.createSymbolicLink(folder, Files.move(folder, scratch.resolve("elsewhere")));
    assertSays(refusal(driver()), folder + " is a link");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void refusesAFolderOfAnotherUser() throws IOException {
    assumeTrue(Files.getAttribute(scratch, "unix:uid").equals(0), "Only root can give one away");
    Path folder = Files.setAttribute(usersFolder(), "unix:uid", 12345);
    assertSays(refusal(driver()), folder + " belongs to another user");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void movesOnFromAReadOnlyHomeAndANoexecTmpdir() throws Exception {
    Path home = Files.createDirectory(scratch.resolve("home"));
    Path tmpdir = Files.createDirectory(scratch.resolve("tmp"));
    Child child = withoutSetting(home, tmpdir).jdk(withMounts(home, tmpdir));
    assertSays(refusal(child), home.toString(), tmpdir + " (its file system is mounted noexec)");

    child.environment("XDG_RUNTIME_DIR", cache().toString());
    assertTrue(loadedBy(child).startsWith(cache()));
  }

  /** Starts Java in a mount namespace of its own, so that nothing else sees these mounts. */
  private static Jdk withMounts(Path readOnly, Path noexec) throws Exception {
    String script =
        "mount -t tmpfs -o ro none '%s' && mount -t tmpfs -o noexec none '%s' && exec \"$@\""
            .formatted(readOnly, noexec);
    List<String> command =
        new ArrayList<>(List.of("env", "unshare", "-rm", "sh", "-c", script, "sh"));
    assumeTrue(new ProcessBuilder(command).start().waitFor() == 0, "No mount namespaces here");
    command.addAll(Jdk.first().command());
    return new Jdk(Jdk.first().version(), command);
  }

  private Path cache() {
    return scratch.resolve("cache");
  }

  private Child driver() {
    return Jar.probe(cache(), "driver");
  }

  private Path usersFolder() {
    return loadedBy(driver()).getParent().getParent();
  }

  private Child withoutSetting(Path home, Path tmpdir) {
    Child child = driver().options("-Duser.home=" + home, "-Djava.io.tmpdir=" + tmpdir);
    Stream.of(Jar.CACHE, "XDG_CACHE_HOME", "XDG_RUNTIME_DIR", "LOCALAPPDATA")
        .forEach(variable -> child.environment(variable, null));
    return child;
  }

  private static List<Path> filesUnder(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(file -> Files.isRegularFile(file) && !file.toString().endsWith(".lock"))
          .toList();
    }
  }
}
