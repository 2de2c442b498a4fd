package jcudars.jar;

import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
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
      case "more-loaders" -> callInThreeClassLoaders();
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

  /** As a cluster does for its jobs. Each call takes an object of that loader's classes. */
  private static String callInThreeClassLoaders() throws Exception {
    URL[] jar = {LibUtils.class.getProtectionDomain().getCodeSource().getLocation()};
    List<Object> statuses = new ArrayList<>();
    for (int job = 0; job < 3; job++) {
      ClassLoader loader = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader());
      Class<?> pointer = loader.loadClass("jcuda.Pointer");
      Method allocate =
          loader.loadClass("jcuda.runtime.JCuda").getMethod("cudaMalloc", pointer, long.class);
      statuses.add(allocate.invoke(null, pointer.getConstructor().newInstance(), 16));
    }
    return "statuses " + statuses;
  }
}
