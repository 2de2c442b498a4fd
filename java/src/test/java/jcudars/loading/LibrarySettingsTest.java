package jcudars.loading;

import static jcudars.loading.Installs.install;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import jcudars.harness.Api;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Platform;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each of CUDA's libraries has one setting, which replaces the search. */
class LibrarySettingsTest {
  @TempDir Path root;

  @ParameterizedTest
  @ValueSource(strings = {"DRIVER", "RUNTIME", "NVRTC"})
  void theVariableMayNameAFileOrItsFolder(Api api) throws IOException {
    Path library = unusualLibrary(api);
    withVariable(Probe.expectingFile(api, library), api, library).run().assertPassed();
    withVariable(Probe.expectingFile(api, library), api, library.getParent()).run().assertPassed();
  }

  @ParameterizedTest
  @ValueSource(strings = {"DRIVER", "RUNTIME", "NVRTC"})
  void thePropertyWinsOverTheVariable(Api api) throws IOException {
    Path library = unusualLibrary(api);
    String property = "jcuda." + api.name().toLowerCase(Locale.ROOT) + ".library";
    withVariable(Probe.expectingFile(api, library), api, root.resolve("absent"))
        .options("-D" + property + "=" + Platform.spell(library))
        .run()
        .assertPassed();
  }

  @ParameterizedTest
  @ValueSource(strings = {"DRIVER", "RUNTIME", "NVRTC"})
  void nothingElseIsTriedWhenTheSettingIsWrong(Api api) throws IOException {
    Path absent = root.resolve("absent");
    withVariable(Probe.expectingFailure(api, Platform.spell(absent)), api, absent)
        .loaderPath(unusualLibrary(api).getParent())
        .run()
        .assertPassed();
  }

  @Test
  void theSettingMayNameAToolkit() throws IOException {
    Path folder = root.resolve(Platform.isWindows() ? "bin" : "lib64");
    Path runtime = install(Testbed.runtimeDouble(13), folder);
    Probe.expectingFile(Api.RUNTIME, runtime).runtime(root).run().assertPassed();
  }

  @Test
  void anEmptySettingIsNoSetting() {
    Probe.expectingFile(Api.RUNTIME, Testbed.packagedRuntime())
        .on(Backend.NONE)
        .environment("JCUDA_RUNTIME_LIBRARY", "")
        .run()
        .assertPassed();
  }

  @Test
  void aFileThatIsNoLibraryIsNamed() throws IOException {
    Path text = Files.writeString(root.resolve(Platform.runtimeFile(12)), "not a library");
    Probe.expectingFailure(Api.RUNTIME, Platform.spell(text) + " is unusable")
        .runtime(text)
        .run()
        .assertPassed();
  }

  @Test
  void anotherLibraryIsRefused() {
    Probe.expectingFailure(Api.NVRTC, "it has no function nvrtcVersion")
        .nvrtc(Testbed.driverDouble())
        .run()
        .assertPassed();
  }

  /** Structs and signatures change between major versions, so a guess could corrupt memory. */
  @ParameterizedTest
  @ValueSource(ints = {11, 14})
  void anUnknownMajorVersionIsRefused(int major) {
    Probe.expectingFailure(Api.RUNTIME, "it is CUDA " + major + ", not 12 or 13")
        .environment("JCUDA_DOUBLE_RUNTIME_VERSION", major + "000")
        .run()
        .assertPassed();
  }

  /** One that a child would not get without the setting. */
  private Path unusualLibrary(Api api) throws IOException {
    return switch (api.name()) {
      case "DRIVER" -> install(Testbed.driverDouble(), root);
      case "RUNTIME" -> install(Testbed.runtimeDouble(13), root);
      default -> Testbed.nvrtc(13).orElseGet(() -> abort("This machine has no NVRTC 13"));
    };
  }

  private static Child withVariable(Child child, Api api, Path value) {
    return child.environment("JCUDA_" + api + "_LIBRARY", Platform.spell(value));
  }
}
