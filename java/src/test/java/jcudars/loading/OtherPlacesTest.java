package jcudars.loading;

import static jcuda.nvjitlink.JNvJitLink.nvJitLinkComplete;
import static jcuda.nvjitlink.JNvJitLink.nvJitLinkCreate;
import static jcuda.nvjitlink.JNvJitLink.nvJitLinkVersion;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jcuda.nvjitlink.nvJitLinkHandle;
import jcuda.rs.NvidiaLibraries;
import jcudars.harness.Child;
import jcudars.harness.Classes;
import jcudars.harness.MathsLibrary;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Libraries among old installations, in Python's packages and in jars. Stand-ins play them. */
class OtherPlacesTest {
  private static final String[] NAMED_AS_IN_12 = {"cusolvermg", "cusolver", "curand", "cudnn"};
  private static final String MAPPED = "mapped:";

  @TempDir Path root;

  @BeforeEach
  void needAMachineWithoutToolkit() throws IOException {
    Installs.assumeLinuxWithoutToolkit();
  }

  @ParameterizedTest
  @CsvSource({"12, true", "13, true", "13, false"})
  void cuda11IsPassedOverThoughItsFilesHaveTheNamesOf12(int major, boolean isOnLoaderPath)
      throws IOException {
    Path old = copy(maths(11), "", root.resolve("old/lib64"));
    Path toolkit = copy(maths(major), "", root.resolve("new/lib64"));
    Child child = open(NAMED_AS_IN_12).environment("CUDA_HOME", toolkit.getParent().toString());
    assertEquals(
        Stream.of(NAMED_AS_IN_12)
            .map(key -> toolkit.resolve(new MathsLibrary(key).file(major)).toString())
            .toList(),
        answers(
            isOnLoaderPath
                ? child.loaderPath(old)
                : child.environment("CUDA_PATH", old.getParent().toString())));
  }

  @Test
  void cuda11AloneIsNamed() {
    List<String> answers = answers(open(NAMED_AS_IN_12).loaderPath(maths(11)));
    assertEquals(NAMED_AS_IN_12.length, answers.size());
    answers.forEach(answer -> assertContains(answer, "Cannot load", "it is of CUDA 11"));
  }

  @Test
  void aLinkerWithOnlySuffixedNamesServes() {
    Child.method(getClass(), "useOldLinker")
        .classes(Classes.OWN)
        .checksValues(false)
        .library(new MathsLibrary("nvjitlink"), Testbed.path("stand-ins/nvjitlink"))
        .run()
        .assertPassed();
  }

  void useOldLinker() {
    nvJitLinkHandle linker = new nvJitLinkHandle();
    ok(nvJitLinkCreate(linker, 0, new String[0]));
    ok(nvJitLinkComplete(linker));
    assertThrowsSaying(
        UnsatisfiedLinkError.class,
        () -> nvJitLinkVersion(new int[1], new int[1]),
        "nvJitLink, 12.3 or later");
  }

  /** The environment has the packages of both versions, so only cuDNN can tell which it wants. */
  @ParameterizedTest
  @CsvSource({"12, cuda_nvrtc, cublas", "13, cu13, cu13"})
  void cudnnGetsWhatItOpensByBareName(int major, String nvrtc, String cublas) throws IOException {
    Path wheels = wheels(root.resolve("lib/python3.12/site-packages"));
    copy(maths(major), "libcudnn", wheels.resolve("cudnn/lib"));
    Child child = open("cudnn", MAPPED + "libnvrtc", MAPPED + "libcublasLt", MAPPED + "_engines");
    assertEquals(
        Stream.of(
                "cudnn/lib/libcudnn.so.9",
                nvrtc + "/lib/libnvrtc.so." + major,
                cublas + "/lib/libcublasLt.so." + major,
                "cudnn/lib/libcudnn_engines_runtime_compiled.so.9")
            .map(file -> wheels.resolve(file).toString())
            .toList(),
        answers(child.environment("VIRTUAL_ENV", root.toString())));
  }

  @Test
  void thePythonOnThePathIsAskedOnlyForWhatIsNowhereElse() throws IOException {
    Path wheels = wheels(root.resolve("my python/dist-packages"));
    Path python = Files.createDirectory(root.resolve("bin")).resolve("python3");
    Path asked = root.resolve("asked");
    Files.writeString(
        python, "#!/bin/sh\necho >> '%s'\necho; echo '%s'".formatted(asked, wheels.getParent()));
    assertTrue(python.toFile().setExecutable(true));
    String path = python.getParent().toString();

    answers(open("cublaslt").loaderPath(maths(13)).environment("PATH", path));
    assertFalse(Files.exists(asked));
    List<String> answers = answers(open("nvrtc", "cublaslt").environment("PATH", path));
    assertContains(answers.get(0), "dist-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12");
    assertContains(answers.get(1), "dist-packages/nvidia/cublas/lib/libcublasLt.so.12");
    assertEquals(1, Files.readAllLines(asked).size());
  }

  @Test
  void aJarOfNvidiasLibrariesComesFirstAndEachIsUnpackedAtFirstNeed() throws IOException {
    Path jar = root.resolve("cuda redist.jar");
    try (FileSystem content = FileSystems.newFileSystem(jar, Map.of("create", true))) {
      Path folder = content.getPath("org/bytedeco/cuda/linux-x86_64");
      copy(maths(13), "", folder);
      copy(nvrtc("13.0"), "", folder);
    }
    Path cache = root.resolve("cache");
    Child child = open("nvrtc", "cusparse", "cudnn").classPath(jar).loaderPath(nvrtc("12.9"));
    for (String answer : answers(child.environment("JCUDA_CACHE_DIR", cache.toString()))) {
      assertTrue(Path.of(answer).startsWith(cache), answer);
    }
    try (Stream<Path> files = Files.walk(cache)) {
      String all = files.map(Path::getFileName).toList().toString();
      assertContains(all, "libnvJitLink.so.13", "libcudnn_ops.so.9");
      assertFalse(all.contains("cufft") || all.contains("libcublas.so"), all);
    }
    child.environment("JCUDA_DOUBLE_DRIVER_VERSION", "12090");
    assertEquals(nvrtc("12.9").resolve("libnvrtc.so.12").toString(), answers(child).get(0));
    Child nowhere = open("cufft").classPath(jar).environment("JCUDA_CACHE_DIR", jar.toString());
    assertContains(answers(nowhere).get(0), "the class path has libcufft.so.12", "be unpacked");
  }

  @ParameterizedTest
  @ValueSource(strings = {"12080 9", "13000 7", "13000 9"})
  void theRemedySuitsTheDriverAndTheGpu(String machine) {
    Child child = open("nvrtc", "cublas").environment("PATH", root.toString());
    child.environment("JCUDA_DOUBLE_DRIVER_VERSION", machine.split(" ")[0]);
    List<String> answers =
        answers(child.environment("JCUDA_DOUBLE_CAPABILITY_MAJOR", machine.split(" ")[1]));
    boolean takes13 = machine.equals("13000 9");
    assertContains(
        answers.get(0),
        takes13 ? "org.bytedeco:cuda-redist:13.3" : "pip install nvidia-cuda-nvrtc-cu12 nvidia-");
    assertContains(answers.get(1), "pip install nvidia-cublas" + (takes13 ? "`" : "-cu12`"));
  }

  /**
   * Prints each library's file or refusal, or which files with some text in their names are open.
   */
  static final class Open {
    public static void main(String[] keys) throws IOException {
      for (String key : keys) {
        try {
          System.out.println(
              key.startsWith(MAPPED)
                  ? String.join(" ", Installs.mapped(key.substring(MAPPED.length())))
                  : NvidiaLibraries.open(key));
        } catch (UnsatisfiedLinkError error) {
          System.out.println(error.getMessage());
        }
      }
    }
  }

  private static Path wheels(Path packages) throws IOException {
    Path wheels = packages.resolve("nvidia");
    copy(nvrtc("12.9"), "", wheels.resolve("cuda_nvrtc/lib"));
    copy(maths(12), "libcublas", wheels.resolve("cublas/lib"));
    copy(nvrtc("13.0"), "", wheels.resolve("cu13/lib"));
    copy(maths(13), "libcublas", wheels.resolve("cu13/lib"));
    return wheels;
  }

  private static Path copy(Path from, String prefix, Path to) throws IOException {
    Files.createDirectories(to);
    try (var files = Files.newDirectoryStream(from, prefix + "*.so.*")) {
      for (Path file : files) {
        Files.copy(file, to.resolve(file.getFileName().toString()));
      }
    }
    return to;
  }

  private static Path maths(int major) {
    return Testbed.path("stand-ins/maths/" + major);
  }

  private static Path nvrtc(String version) {
    return Testbed.path("stand-ins/nvrtc/" + version);
  }

  private static Child open(String... keys) {
    return Child.main(Open.class, keys).classes(Classes.OWN).nvrtc(null);
  }

  private static List<String> answers(Child child) {
    return child.run().assertPassed().lines();
  }
}
