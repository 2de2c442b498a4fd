package example;

import java.io.IOException;
import java.util.Collections;
import jcuda.LibUtils;

/**
 * Runs the example in a sample project, and fails unless the recipe brought just what it should.
 */
public final class Audit {
  private Audit() {}

  public static void main(String[] args) throws IOException, ClassNotFoundException {
    String route = System.getenv("SAMPLE_ROUTE");
    // On Java 8 an interrupt closes any channel that the thread uses.
    Thread.currentThread().interrupt();
    Class.forName("jcuda.driver.JCudaDriver");
    require(Thread.interrupted(), "the interrupt to stay");
    VectorAdd.main(new String[0]);

    for (String name : new String[] {"JCudaDriver-12.6.0", "JCublas2-12.6.0"}) {
      String stock = LibUtils.createLibraryFileName(LibUtils.createPlatformLibraryName(name));
      require(copies("lib/" + stock) == 0, "no stock " + name);
    }
    require(copies("jcuda/Pointer.class") == 1, "one copy of JCuda's classes");
    require(copies("jcuda/rs/Natives.class") == (route.equals("natives") ? 0 : 1), "its own jar");
    require(System.getProperty("jcuda.rs.driver.version") != null, "the natives of jcuda-rs");
    int siblings = route.equals("jcublas") ? 2 : 1;
    require(copies("jcuda/jcublas/JCublas2.class") == siblings, siblings + " of JCublas2");
    Class.forName("jcuda.jcublas.JCublas2");
    require(System.getProperty("jcuda.rs.cublas.version") != null, "our natives for JCublas");
    System.out.println("Audit passed on Java " + System.getProperty("java.version"));
  }

  private static int copies(String resource) throws IOException {
    return Collections.list(Audit.class.getClassLoader().getResources(resource)).size();
  }

  private static void require(boolean holds, String expectation) {
    if (!holds) {
      throw new IllegalStateException("Expected " + expectation);
    }
  }
}
