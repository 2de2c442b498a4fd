package jcudars.copy;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import jcudars.harness.Platform;

/** Where long copies are graphs. */
public final class Pipelines {
  private Pipelines() {}

  public static void assumeUsed() {
    boolean isUsed = Platform.name().equals("linux-x86_64") && !Files.exists(Path.of("/dev/dxg"));
    assumeTrue(isUsed, "On this platform every copy goes through one buffer");
  }
}
