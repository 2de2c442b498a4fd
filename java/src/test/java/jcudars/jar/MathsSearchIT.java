package jcudars.jar;

import static jcudars.jar.Jar.assertSays;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jcuda.rs.NvidiaLibraries;
import jcudars.harness.Api;
import jcudars.harness.Child;
import jcudars.harness.MathsLibrary;
import jcudars.harness.Testbed;
import jcudars.loading.Installs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the maths libraries are found. Stand-ins with their names and needs play them. */
class MathsSearchIT {
  private static final String WHEELS = "lib/python3.12/site-packages/nvidia/";
  private static final List<MathsLibrary> ALL = MathsLibrary.all();

  @TempDir static Path cache;
  @TempDir Path root;

  @BeforeEach
  void needAMachineWithoutToolkit() throws IOException {
    Installs.assumeLinuxWithoutToolkit();
  }

  /** The last library goes first, so that nothing that it needs is open yet. */
  @ParameterizedTest
  @CsvSource({
    "CUDA_HOME, lib64, 12",
    "CUDA_PATH, lib64, 13",
    "CONDA_PREFIX, lib, 13",
    "VIRTUAL_ENV, " + WHEELS + "%s/lib, 12",
    "CONDA_PREFIX, " + WHEELS + "cu13/lib, 13"
  })
  void aToolkitOrAnActiveEnvironmentIsSearched(String variable, String folder, int major)
      throws IOException {
    Path home = root.resolve("with a space");
    List<String> files = install(major, home, folder);
    assertEquals(files, answers(openAll().environment(variable, home.toString())));
  }

  @Test
  void cuda12IsPreferredEvenWhereTheNamesAreTheSame() throws IOException {
    install(13, root, WHEELS + "cu13/lib");
    install(13, root, "lib64");
    List<String> older = install(12, root.resolve("env"), WHEELS + "%s/lib");
    Child child = openAll().environment("CUDA_HOME", root.toString());
    child.environment("VIRTUAL_ENV", root.resolve("env").toString());
    assertEquals(older, answers(child));
  }

  @Test
  void theFirstLibraryChoosesTheInstallationForTheRest() throws IOException {
    install(12, root, "lib64");
    List<String> newer = install(13, root.resolve("other"), "lib64");
    Child child = openAll().environment("CUDA_HOME", root.toString());
    assertEquals(newer, answers(child.library(ALL.get(ALL.size() - 1), root.resolve("other"))));
  }

  @Test
  void eachHasASettingThatWinsOverTheSearch() throws IOException {
    install(12, root, "lib64");
    List<String> chosen = install(12, root, "%s");
    Child child = openAll().environment("CUDA_HOME", root.toString());
    for (MathsLibrary library : ALL) {
      child.options("-Djcuda.%s.library=%s".formatted(library.key(), root.resolve(library.key())));
    }
    assertEquals(chosen, answers(child));
  }

  @Test
  void aMissingOneIsOneSentence() throws IOException {
    MathsLibrary first = ALL.get(0);
    Path old = root.resolve("lib64").resolve(first.file(12).replaceAll("\\d+$", "7.5"));
    Files.createFile(Files.createDirectories(old.getParent()).resolve(old));
    List<String> sentences = answers(openAll().environment("CUDA_HOME", root.toString()));
    for (int i = 0; i < ALL.size(); i++) {
      assertTrue(
          sentences.get(i).matches("Cannot load ((?!\\. ).)+; install .+\\."), sentences.get(i));
      assertSays(sentences.get(i), ALL.get(i).file(12), ALL.get(i).file(13), ALL.get(i).variable());
    }
    assertSays(sentences.get(0), old + " is unusable");
  }

  /** The real cuDNN would abort the process at the first call that needs the part. */
  @ParameterizedTest
  @ValueSource(strings = {"libcudnn_graph.so.9", "libcudnn_adv.so.9"})
  void aMissingPartOfCudnnIsAnException(String part) throws IOException {
    install(12, root, "lib64");
    Files.delete(root.resolve("lib64").resolve(part));
    Child child = open("cudnn").environment("CUDA_HOME", root.toString());
    assertSays(answers(child).get(0), "Cannot load cuDNN", "its part " + part, "install cuDNN 9");
  }

  @Test
  void theyGetTheDriverThatTheSettingChose() throws IOException {
    install(12, root, "lib64");
    Path other = Installs.install(Testbed.driverDouble(), root.resolve("path"));
    Child child = open(Api.siblings().get(0).key(), Open.DRIVERS).loaderPath(other.getParent());
    List<String> answers = answers(child.environment("CUDA_HOME", root.toString()));
    assertEquals(List.of(Testbed.driverDouble().toRealPath()).toString(), answers.get(0));
  }

  /**
   * Prints each library's file or refusal, in the order of the arguments, opening the last first.
   */
  static final class Open {
    static final String DRIVERS = "drivers";

    public static void main(String[] keys) throws IOException {
      if (keys[keys.length - 1].equals(DRIVERS)) {
        NvidiaLibraries.open(keys[0]);
        System.out.println(Installs.mapped("libcuda.so"));
        return;
      }
      String[] answers = new String[keys.length];
      for (int i = keys.length - 1; i >= 0; i--) {
        try {
          answers[i] = NvidiaLibraries.open(keys[i]).toString();
        } catch (UnsatisfiedLinkError error) {
          answers[i] = error.getMessage();
        }
      }
      Stream.of(answers).forEach(System.out::println);
    }
  }

  /** Lays out one CUDA version, and gives the libraries' files. A %s stands for each one's key. */
  static List<String> install(int major, Path home, String folder) throws IOException {
    String[] files = new String[ALL.size()];
    for (int i = 0; i < files.length; i++) {
      String name = ALL.get(i).file(major);
      Path target = home.resolve(folder.formatted(ALL.get(i).key()));
      String withParts = name.replace(".so", "{,_*}.so");
      try (var standIns =
          Files.newDirectoryStream(Testbed.path("stand-ins/maths/" + major), withParts)) {
        for (Path standIn : standIns) {
          Installs.install(standIn, target);
        }
      }
      files[i] = target.resolve(name).toString();
    }
    return List.of(files);
  }

  private static Child openAll() {
    return open(ALL.stream().map(MathsLibrary::key).toArray(String[]::new));
  }

  private static Child open(String... keys) {
    return Jar.alone(Child.main(Open.class, keys), cache);
  }

  private static List<String> answers(Child child) {
    return child.run().assertPassed().lines();
  }
}
