package jcudars.jar;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import jcuda.LibUtils;
import jcuda.rs.Natives;
import jcuda.runtime.JCuda;

/** A child's main class: loads something, and prints where from or why not. */
final class Probe {
  static final int REFUSED = 3;

  private Probe() {}

  public static void main(String[] command) throws Exception {
    try {
      System.out.println(run(command));
    } catch (UnsatisfiedLinkError error) {
      System.out.println(error.getMessage());
      System.exit(REFUSED);
    }
  }

  private static String run(String[] command) throws Exception {
    return switch (command[0]) {
      case "driver" -> load(Natives.DRIVER);
      case "cudart" -> {
        JCuda.cudaRuntimeGetVersion(new int[1]);
        yield Natives.RUNTIME.cudaLibrary().orElseThrow();
      }
      case "class" -> Class.forName(command[1]).getName();
      case "sibling" -> {
        LibUtils.loadLibrary("sibling", "dependency");
        yield Natives.DRIVER.path().orElseThrow();
      }
      case "name" -> {
        LibUtils.loadLibrary(LibUtils.createPlatformLibraryName(command[1]));
        yield Natives.DRIVER.path().orElseThrow();
      }
      case "natives-of" -> {
        Class.forName(command[1]);
        yield System.getProperty(command[2]);
      }
      case "interrupted" -> {
        Thread.currentThread().interrupt();
        load(Natives.RUNTIME);
        yield String.valueOf(Thread.interrupted());
      }
      case "job-loader" -> loadInOwnClassLoader(command[1], command[2]);
      case "second-loader" -> loadInTwoClassLoaders();
      default -> throw new IllegalArgumentException(command[0]);
    };
  }

  private static String load(Natives natives) {
    if (natives.version().isPresent()) {
      throw new AssertionError(natives + " has a version before it is loaded");
    }
    natives.load();
    return natives.path().orElseThrow();
  }

  /** As a cluster does for a job. The harness gives the parent the jar too, so the job's wins. */
  private static String loadInOwnClassLoader(String jar, String name) throws Exception {
    URL[] jars = {Path.of(jar).toUri().toURL()};
    try (URLClassLoader job =
        new URLClassLoader(jars) {
          @Override
          protected Class<?> loadClass(String each, boolean resolve) throws ClassNotFoundException {
            return each.equals(name) ? findClass(each) : super.loadClass(each, resolve);
          }
        }) {
      return Class.forName(name, true, job).getName();
    }
  }

  private static String loadInTwoClassLoaders() throws Exception {
    load(Natives.DRIVER);
    URL[] jar = {LibUtils.class.getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader second = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader())) {
      return Class.forName("jcuda.driver.JCudaDriver", true, second).getName();
    }
  }
}
