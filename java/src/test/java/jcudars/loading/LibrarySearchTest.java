package jcudars.loading;

import static jcudars.loading.Installs.install;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jcudars.harness.Api;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where CUDA's libraries are found when no setting names them. */
class LibrarySearchTest {
  @TempDir Path root;

  @BeforeEach
  void needAMachineWithoutToolkit() throws IOException {
    Installs.assumeLinuxWithoutToolkit();
  }

  @Test
  void theDriverIsFoundOnTheLoaderPath() throws IOException {
    Path driver = install(Testbed.driverDouble(), root);
    Probe.expectingFile(Api.DRIVER, driver).driver(null).loaderPath(root).run().assertPassed();
  }

  @Test
  void theDriverIsNotTakenFromAToolkit() throws IOException {
    install(Testbed.driverDouble(), root.resolve("lib64"));
    Probe.expectingFailure(Api.DRIVER, "Cannot load the CUDA driver")
        .on(Backend.NONE)
        .environment("CUDA_HOME", root.toString())
        .run()
        .assertPassed();
  }

  @Test
  void thePackagedRuntimeComesBeforeAnInstalledOne() throws IOException {
    Path installed = install(Testbed.runtimeDouble(12), root.resolve("lib64"));
    Probe.expectingFile(Api.RUNTIME, Testbed.packagedRuntime())
        .on(Backend.NONE)
        .loaderPath(installed.getParent())
        .environment("CUDA_HOME", root.toString())
        .run()
        .assertPassed();
  }

  @ParameterizedTest
  @ValueSource(ints = {12, 13})
  void anInstalledRuntimeServesWhenThePackagedOneWasLeftBehind(int major) throws IOException {
    Path installed = install(Testbed.runtimeDouble(major), root);
    findingRuntime(installed).loaderPath(root).run().assertPassed();
  }

  @ParameterizedTest
  @CsvSource({
    "CUDA_HOME, lib64, 12",
    "CUDA_PATH, lib64, 13",
    "CONDA_PREFIX, lib, 12",
    "CONDA_PREFIX, lib/python3.9/site-packages/nvidia/cuda_runtime/lib, 12",
    "VIRTUAL_ENV, lib/python3.12/site-packages/nvidia/cuda_runtime/lib, 12",
    "VIRTUAL_ENV, lib/python3.13/site-packages/nvidia/cu13/lib, 13"
  })
  void aToolkitOrAnActiveEnvironmentIsSearched(String variable, String folder, int major)
      throws IOException {
    Path home = root.resolve("with a space");
    Path installed = install(Testbed.runtimeDouble(major), home.resolve(folder));
    findingRuntime(installed).environment(variable, home.toString()).run().assertPassed();
  }

  @Test
  void theLoaderPathComesBeforeAToolkit() throws IOException {
    install(Testbed.runtimeDouble(12), root.resolve("lib64"));
    Path onPath = install(Testbed.runtimeDouble(12), root.resolve("path"));
    inToolkit(findingRuntime(onPath)).loaderPath(onPath.getParent()).run().assertPassed();
  }

  @Test
  void runtime12IsPreferredEvenFromALaterPlace() throws IOException {
    Path older = install(Testbed.runtimeDouble(12), root.resolve("lib64"));
    Path newer = install(Testbed.runtimeDouble(13), root.resolve("path"));
    inToolkit(findingRuntime(older)).loaderPath(newer.getParent()).run().assertPassed();
  }

  @Test
  void aBrokenFileDoesNotEndTheSearch() throws IOException {
    Path intact = install(Testbed.runtimeDouble(13), root.resolve("lib64"));
    Files.writeString(intact.resolveSibling("libcudart.so.12"), "not a library");
    inToolkit(findingRuntime(intact)).run().assertPassed();
  }

  @Test
  void nvrtc12IsPreferred() {
    findingNvrtcAmongBoth(12).on(Backend.NONE).run().assertPassed();
  }

  @ParameterizedTest
  @CsvSource({"9, 12", "12, 13"})
  void nvrtc13IsTakenOnlyForAGpuTooNewFor12(String capability, int expected) {
    findingNvrtcAmongBoth(expected)
        .environment("JCUDA_DOUBLE_CAPABILITY_MAJOR", capability)
        .run()
        .assertPassed();
  }

  @Test
  void nvrtc13IsFoundWithItsBuiltIns() throws IOException {
    Path link = Files.createSymbolicLink(root.resolve("lib64"), nvrtc(13).getParent());
    inToolkit(Probe.expectingFile(Api.NVRTC, nvrtc(13))).nvrtc(null).run().assertPassed();
    Files.delete(link);
  }

  private Child inToolkit(Child child) {
    return child.environment("CUDA_HOME", root.toString());
  }

  private Child findingRuntime(Path expected) throws IOException {
    return Probe.expectingFile(Api.RUNTIME, expected)
        .natives(Installs.nativesWithoutRuntime(root))
        .runtime(null);
  }

  private static Child findingNvrtcAmongBoth(int expected) {
    return Probe.expectingFile(Api.NVRTC, nvrtc(expected))
        .nvrtc(null)
        .loaderPath(nvrtc(13).getParent(), nvrtc(12).getParent());
  }

  private static Path nvrtc(int major) {
    return Testbed.nvrtc(major).orElseGet(() -> abort("This machine has no NVRTC " + major));
  }
}
