package jcudars.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.platform.commons.JUnitException;
import org.opentest4j.TestAbortedException;

/**
 * Builds and runs a child JVM. Unless told otherwise it has our classes and natives, the test
 * doubles, the real NVRTC and the JNI checker. Its working folder is fresh, and is also its {@code
 * java.io.tmpdir}.
 */
public final class Child {
  static final int TIMEOUT_SECONDS = 30;

  /** What the runner's own environment must not decide for a child. */
  private static final Pattern NOT_INHERITED =
      Pattern.compile(
          "JCUDA_.*|CUDA_HOME|CUDA_PATH|CONDA_PREFIX|VIRTUAL_ENV|.*JAVA_(TOOL_)?OPTIONS");

  private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use\\w+GC");

  private final List<String> program;
  private final boolean runsMethod;
  private final Set<Path> classPath = new LinkedHashSet<>();
  private final List<Path> loaderPath = new ArrayList<>();
  private final List<String> options = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private Classes classes = Classes.OWN;
  private List<Path> chosenJars;
  private boolean hasTestClasses;
  private List<Path> natives = List.of(Testbed.natives());
  private Backend backend = Backend.DOUBLE;
  private int runtimeVersion = 12;
  private Path driver = Testbed.driverDouble();
  private Path runtime = Testbed.runtimeDouble(runtimeVersion);
  private Path nvrtc = Testbed.nvrtc(12).or(() -> Testbed.nvrtc(13)).orElse(null);
  private final Map<MathsLibrary, Path> maths = new HashMap<>();
  private final Set<MathsLibrary> absent = new HashSet<>();
  private Jdk jdk = Jdk.first();
  private boolean checker = true;
  private boolean checksValues = true;
  private boolean recorded;
  private int timeoutSeconds = TIMEOUT_SECONDS;

  private Child(boolean runsMethod, List<String> start, String... arguments) {
    this.runsMethod = runsMethod;
    this.program = Stream.concat(start.stream(), Stream.of(arguments)).toList();
  }

  /** Runs a method that takes one String for each argument, and asserts that our natives ran. */
  public static Child method(Class<?> type, String name, String... arguments) {
    List<String> start = List.of(ChildMain.class.getName(), type.getName(), name);
    return new Child(true, start, arguments).withTestClasses(type);
  }

  public static Child main(Class<?> type, String... arguments) {
    return new Child(false, List.of(type.getName()), arguments).withTestClasses(type);
  }

  /** Runs {@code java} with these last arguments: a class name, {@code -jar} or {@code -m}. */
  public static Child java(String... arguments) {
    return new Child(false, List.of(), arguments);
  }

  /** The major version of the runtime that this child JVM was given. */
  public static int runtimeVersion() {
    return Integer.getInteger("jcuda.test.runtime");
  }

  public Child on(Backend backend) {
    return on(backend, 12);
  }

  /** Chooses the driver and the runtime. Skips the test if this machine lacks them. */
  public Child on(Backend backend, int runtimeVersion) {
    assumeTrue(backend != Backend.GPU || Backend.hasGpu(), "This machine has no GPU");
    this.backend = backend;
    this.runtimeVersion = runtimeVersion;
    if (backend == Backend.GPU) {
      MathsLibrary.all().forEach(this::leaveToSearch);
    }
    if (backend == Backend.DOUBLE) {
      return driver(Testbed.driverDouble()).runtime(Testbed.runtimeDouble(runtimeVersion));
    }
    if (runtimeVersion == 12) {
      // The natives find the packaged runtime by themselves.
      return driver(null).runtime(null);
    }
    return driver(null)
        .runtime(
            Testbed.realRuntime(runtimeVersion)
                .orElseGet(() -> abort("This machine has no CUDA runtime " + runtimeVersion)));
  }

  /** The driver's file. As for the runtime and NVRTC, null leaves the natives to search. */
  public Child driver(Path file) {
    driver = file;
    return this;
  }

  public Child runtime(Path file) {
    runtime = file;
    return this;
  }

  public Child nvrtc(Path file) {
    nvrtc = file;
    return this;
  }

  /** Chooses the real NVRTC of a major version. Skips the test if this machine lacks it. */
  public Child nvrtc(int major) {
    return nvrtc(Testbed.nvrtc(major).orElseGet(() -> abort("This machine has no NVRTC " + major)));
  }

  /** Gives a maths library's setting: its file, its folder or the root of its installation. */
  public Child library(MathsLibrary library, Path place) {
    maths.put(library, place);
    absent.remove(library);
    return this;
  }

  /** Chooses the real maths libraries of CUDA 12 or 13. A call to an absent one skips the test. */
  public Child maths(int major) {
    for (MathsLibrary library : MathsLibrary.all()) {
      // Without a setting, the natives could find another version.
      library(library, library.real(major).orElse(Testbed.maths(major)));
      if (library.real(major).isEmpty()) {
        absent.add(library);
      }
    }
    return this;
  }

  /** The folders of {@code java.library.path}. Stock's bring the published classes with them. */
  public Child natives(Path... folders) {
    natives = List.of(folders);
    return natives.contains(Testbed.stock()) ? classes(Classes.PUBLISHED) : this;
  }

  /** Takes all of JCuda from this jar. With null, only what {@link #classPath} adds is there. */
  public Child jcudaJar(Path jar) {
    chosenJars = Stream.ofNullable(jar).toList();
    return this;
  }

  /** Either kind takes its natives from {@code java.library.path}. */
  public Child classes(Classes classes) {
    this.classes = classes;
    return this;
  }

  public Child classPath(Path... entries) {
    classPath.addAll(List.of(entries));
    return this;
  }

  /** Adds folders to where the system looks for libraries. */
  public Child loaderPath(Path... folders) {
    loaderPath.addAll(List.of(folders));
    return this;
  }

  public Child jdk(Jdk jdk) {
    this.jdk = jdk;
    return this;
  }

  /** These follow the harness's own options and so win, a choice of collector included. */
  public Child options(String... jvmOptions) {
    options.addAll(List.of(jvmOptions));
    return this;
  }

  /** A null value removes the variable. */
  public Child environment(String name, String value) {
    environment.put(name, value);
    return this;
  }

  public Child checker(boolean on) {
    checker = on;
    return this;
  }

  /** Whether the natives that it calls count as covered. Only a passing child on ours counts. */
  public Child checksValues(boolean does) {
    checksValues = does;
    return this;
  }

  /** Says that its libraries do no real work, which coverage counts apart. */
  public Child onlyRecorded() {
    recorded = true;
    return this;
  }

  public Child timeoutSeconds(int seconds) {
    timeoutSeconds = seconds;
    return this;
  }

  /** Runs it to its end. Skips the test if {@code -Djcuda.test.backends} leaves its backend out. */
  public Outcome run() {
    assumeTrue(backend.isSelected(), "The backend " + backend + " is not selected");
    try {
      Path scratch = Files.createTempDirectory("jcuda-child");
      try {
        return runIn(scratch);
      } finally {
        delete(scratch);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private void leaveToSearch(MathsLibrary library) {
    if (library.chosen().isPresent()) {
      library(library, library.chosen().get());
    } else if (library.installed(12).or(() -> library.installed(13)).isEmpty()) {
      absent.add(library);
    }
  }

  private Child withTestClasses(Class<?> type) {
    Stream.of(type, Child.class, Assertions.class, JUnitException.class, TestAbortedException.class)
        .map(Testbed::locationOf)
        .forEach(classPath::add);
    hasTestClasses = true;
    return this;
  }

  private Outcome runIn(Path scratch) throws IOException, InterruptedException {
    Path work = Files.createDirectory(scratch.resolve("work"));
    Path output = scratch.resolve("output");
    ProcessBuilder builder = new ProcessBuilder(command(work)).directory(work.toFile());
    fillEnvironment(builder.environment(), scratch);
    Process process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    boolean ended;
    try {
      process.getOutputStream().close();
      long slowdown = Testbed.setting("slowdown").map(Long::parseLong).orElse(1L);
      ended = process.waitFor(timeoutSeconds * slowdown, TimeUnit.SECONDS);
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    Outcome outcome =
        new Outcome(process.waitFor(), new String(Files.readAllBytes(output), UTF_8), !ended);
    if (countsAsCoverage() && outcome.passed()) {
      CallLog.of(backend, recorded).collectFrom(work);
    }
    return outcome;
  }

  private List<String> command(Path work) throws IOException {
    List<String> command = new ArrayList<>(jdk.command());
    command.addAll(List.of("-ea", "-Xshare:auto", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
    command.add("-XX:-CreateCoredumpOnCrash");
    if (options.stream().noneMatch(COLLECTOR.asMatchPredicate())) {
      // A collector that pins arrays, as G1 does from JDK 22, hides misuse of critical regions.
      command.add("-XX:+UseSerialGC");
    }
    if (checker) {
      command.add("-Xcheck:jni");
    }
    if (jdk.version() >= 17) {
      command.add("--enable-native-access=ALL-UNNAMED");
    }
    if (countsAsCoverage()) {
      command.add(CallLog.JVM_OPTION);
    }
    properties(work).forEach((name, value) -> command.add("-D" + name + "=" + value));
    List<Path> entries = new ArrayList<>(chosenJars == null ? classes.classPath() : chosenJars);
    entries.addAll(classPath);
    if (hasTestClasses && entries.get(0).getFileName().toString().matches("jcuda-\\d.*")) {
      entries.add(catalogueAlone(work.resolveSibling("catalogue")));
    }
    if (!entries.isEmpty()) {
      command.addAll(List.of("-cp", Platform.spell(entries)));
    }
    command.addAll(options);
    command.addAll(program);
    return command;
  }

  /** The harness reads the catalogue, and the natives must meet no other class of ours. */
  private static Path catalogueAlone(Path folder) throws IOException {
    String loader = "jcuda/rs/internal/loader/";
    for (String name :
        List.of(
            loader + "Library.class",
            loader + "Resources.class",
            "jcuda/rs/libraries.properties")) {
      Files.createDirectories(folder.resolve(name).getParent());
      try (InputStream content = Child.class.getResourceAsStream("/" + name)) {
        Files.copy(content, folder.resolve(name));
      }
    }
    return folder;
  }

  private Map<String, String> properties(Path work) {
    Map<String, String> properties = new HashMap<>();
    properties.put("java.io.tmpdir", Platform.spell(work));
    properties.put("java.library.path", Platform.spell(natives));
    properties.put(Backend.PROPERTY, backend.name());
    properties.put("jcuda.test.runtime", Integer.toString(runtimeVersion));
    properties.put("jcuda.test.target", Platform.spell(Testbed.target()));
    properties.put("jcuda.test.testbed", Platform.spell(Testbed.path("")));
    properties.put("jcuda.test.natives", Platform.spell(Testbed.natives()));
    if (!natives.isEmpty() && !runsOn(Testbed.stock())) {
      properties.put(ChildMain.EXPECTED_NATIVES, Platform.spell(natives.get(0)));
    }
    if (!absent.isEmpty()) {
      properties.put(
          ChildMain.ABSENT_LIBRARIES,
          String.join(",", absent.stream().map(MathsLibrary::variable).toList()));
    }
    return properties;
  }

  private void fillEnvironment(Map<String, String> variables, Path scratch) throws IOException {
    variables.keySet().removeIf(NOT_INHERITED.asMatchPredicate());
    List<Path> folders = new ArrayList<>(loaderPath);
    Path driverSetting = driver;
    if (driver != null) {
      // Stock and the runtimes open the driver by name.
      folders.add(driver.getParent());
    } else if (backend == Backend.NONE) {
      // Linux gives up at the first file of the right name, even if that is empty. Windows looks
      // in its system folder first, so there only the setting can hide a driver.
      Path empty = Files.createFile(scratch.resolve(Platform.driverFile()));
      folders.add(scratch);
      driverSetting = Platform.isWindows() && Backend.hasGpu() ? empty : null;
    }
    if (nvrtc != null && runsOn(Testbed.stock())) {
      folders.add(nvrtc.getParent());
    }
    if (natives.contains(Testbed.stock())) {
      // Stock's siblings are linked to their libraries.
      maths.values().stream()
          .map(place -> Files.isDirectory(place) ? place : place.getParent())
          .distinct()
          .forEach(folders::add);
    }
    if (!folders.isEmpty()) {
      variables.merge(
          Platform.loaderPathVariable(),
          Platform.spell(folders),
          (inherited, own) -> own + Platform.separator() + inherited);
    }
    setLibrary(variables, "DRIVER", driverSetting);
    setLibrary(variables, "RUNTIME", runtime);
    setLibrary(variables, "NVRTC", nvrtc);
    maths.forEach((library, place) -> variables.put(library.variable(), Platform.spell(place)));
    environment.forEach((name, value) -> variables.compute(name, (key, inherited) -> value));
  }

  private static void setLibrary(Map<String, String> variables, String library, Path file) {
    if (file != null) {
      variables.put("JCUDA_" + library + "_LIBRARY", Platform.spell(file));
    }
  }

  private boolean runsOn(Path folder) {
    return natives.indexOf(folder) == 0;
  }

  private boolean countsAsCoverage() {
    return runsMethod && checksValues && runsOn(Testbed.natives());
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    }
  }
}
