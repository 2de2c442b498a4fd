package jcudars.jar;

import static jcudars.jar.Jar.assertSays;
import static jcudars.jar.Jar.refusal;

import java.nio.file.Path;
import jcudars.harness.Api;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.Classes;
import jcudars.harness.MathsLibrary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs that pick their back end by whether a class loads. */
class EagerIT {
  private static final String EAGER = "-Djcuda.eager=true";

  @TempDir static Path cache;
  @TempDir Path empty;

  @Test
  void byDefaultAClassLoadsWithoutItsLibrary() {
    loading(Api.DRIVER).on(Backend.NONE).run().assertPassed();
  }

  @Test
  void aClassWhoseLibraryIsMissingFailsToLoad() {
    Child driver = loading(Api.DRIVER).on(Backend.NONE).environment("JCUDA_EAGER", "1");
    assertSays(refusal(driver), "Cannot load the CUDA driver: ", "install NVIDIA's GPU driver");
    assertSays(refusal(loading(Api.NVRTC).nvrtc(empty).options(EAGER)), "Cannot load NVRTC: ");
    Child sibling = loading(Api.valueOf("curand")).library(new MathsLibrary("curand"), empty);
    assertSays(refusal(sibling.options(EAGER)), "Cannot load cuRAND: ");
  }

  /** Like stock's, the runtime's class loads with no driver. */
  @Test
  void aClassThatHasItsLibraryLoads() {
    loading(Api.DRIVER).options(EAGER).run().assertPassed();
    loading(Api.RUNTIME).on(Backend.NONE).options(EAGER).run().assertPassed();
    loading(Api.NVPTX).on(Backend.NONE).options(EAGER).run().assertPassed();
  }

  @Test
  void thePublishedLoaderPassesTheSentenceOn() {
    Child child = Child.main(Probe.class, "class", Api.DRIVER.type().getName());
    String output = child.classes(Classes.PUBLISHED).on(Backend.NONE).options(EAGER).run().output();
    assertSays(output, "Error while loading native library", "Cannot load the CUDA driver: ");
  }

  private static Child loading(Api api) {
    return Jar.probe(cache, "class", api.type().getName());
  }
}
