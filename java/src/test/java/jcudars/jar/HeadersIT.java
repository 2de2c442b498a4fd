package jcudars.jar;

import static jcudars.jar.Jar.assertSays;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jcuda.CudaException;
import jcuda.rs.NvrtcHeaders;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The include folders that go with NVRTC, in each kind of installation. */
@EnabledOnOs(OS.LINUX)
class HeadersIT {
  @TempDir static Path cache;
  private Path root;

  @BeforeEach
  void resolveLinks(@TempDir Path folder) throws IOException {
    root = folder.toRealPath();
  }

  @ParameterizedTest
  @CsvSource({
    "12, lib64, include",
    "13, targets/x86_64-linux/lib, targets/x86_64-linux/include targets/x86_64-linux/include/cccl",
    "12, lib/x86_64-linux-gnu, include",
    "12, Library/bin, Library/include Library/include/targets/x64",
    "13, nvidia/cu13/lib, nvidia/cu13/include nvidia/cu13/include/cccl",
    "12, nvidia/cuda_nvrtc/lib, nvidia/cuda_runtime/include nvidia/cuda_cccl/include"
  })
  void areThoseOfItsInstallation(int major, String libraries, String folders) throws IOException {
    List<Path> expected = Stream.of(folders.split(" ")).map(root::resolve).toList();
    // Python may have both versions, and NVRTC 12 must not get these.
    headers(13, root.resolve("nvidia/cu13/include"));
    for (Path folder : expected) {
      Files.createDirectories(folder);
    }
    headers(major, expected.get(0));
    assertEquals(
        expected.stream().map(folder -> "-I" + folder).toList(),
        ask(nvrtc(major, root.resolve(libraries))));
  }

  @Test
  void areFoundThroughCondasLinks() throws IOException {
    Path target = root.resolve("targets/x86_64-linux");
    Path real = nvrtc(12, target.resolve("lib"));
    Path link = Files.createDirectories(root.resolve("lib")).resolve(real.getFileName());
    Files.createDirectories(root.resolve("include"));
    headers(12, target.resolve("include"));
    assertEquals(
        List.of("-I" + target.resolve("include")), ask(Files.createSymbolicLink(link, real)));
  }

  @Test
  void ofAnotherVersionAreNotOffered() throws IOException {
    Path nvrtc = nvrtc(12, root.resolve("lib"));
    headers(13, root.resolve("include"));
    assertSays(ask(nvrtc).get(0), "No headers of CUDA 12", "nvidia-cuda-runtime-cu12");
    String json = Report.report(Report.onClassPath(cache, Jar.FILE).nvrtc(nvrtc), 0);
    Report.assertDiagnosis(json, "headers", "warning", "no-headers");
  }

  @Test
  void areInTheSelfCheck() throws IOException {
    Path nvrtc = nvrtc(12, root.resolve("lib"));
    headers(12, root.resolve("include"));
    String json = Report.report(Report.onClassPath(cache, Jar.FILE).nvrtc(nvrtc), 0);
    assertSays(Report.check(json, "headers"), "\"paths\":[\"" + root.resolve("include") + "\"]");
  }

  static final class Ask {
    public static void main(String[] args) {
      try {
        Stream.of(NvrtcHeaders.options()).forEach(System.out::println);
      } catch (CudaException absent) {
        System.out.println(absent.getMessage());
      }
    }
  }

  private static List<String> ask(Path nvrtc) {
    Child child = Jar.alone(Child.main(Ask.class), cache).on(Backend.NONE).nvrtc(nvrtc);
    return child.run().assertPassed().lines();
  }

  private static void headers(int major, Path folder) throws IOException {
    Path header = Files.createDirectories(folder).resolve("cuda_runtime_api.h");
    Files.writeString(header, "#define CUDART_VERSION  " + major + "000\n");
  }

  /** Copies the real one with its built-ins, since a link would lead to the real headers. */
  private static Path nvrtc(int major, Path folder) throws IOException {
    Path real = Testbed.nvrtc(major).orElseGet(() -> abort("This machine has no NVRTC " + major));
    Files.createDirectories(folder);
    for (String name : real.getParent().toFile().list()) {
      if (name.matches("libnvrtc(-builtins)?\\.so\\.\\d+(\\.\\d+)?")) {
        Files.copy(real.resolveSibling(name), folder.resolve(name));
      }
    }
    return folder.resolve(real.getFileName());
  }
}
