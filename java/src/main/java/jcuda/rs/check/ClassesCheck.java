package jcuda.rs.check;

import java.io.File;
import java.util.List;
import java.util.Scanner;
import jcuda.JCudaVersion;
import jcuda.LibUtils;
import jcuda.rs.Natives;
import jcuda.rs.internal.loader.Loader;

/** Checks whose classes this JVM gets. The first copy of LibUtils decides whose natives load. */
final class ClassesCheck {
  private ClassesCheck() {}

  static Finding run() {
    List<String> ours = ClassPath.containersOfClass(Natives.class.getName());
    List<String> copies = ClassPath.containersOfClass(LibUtils.class.getName());
    return judge(ours, copies).with("version", JCudaVersion.get()).with("paths", copies);
  }

  private static Finding judge(List<String> ours, List<String> copies) {
    String own = ours.get(0);
    String first = copies.get(0);
    if (!first.equals(own)) {
      return Finding.failed("classes-shadowed", first + " shadows " + own, fix("put", own, first));
    }
    if (!usesOurLoader()) {
      return Finding.failed(
          "classes-shadowed",
          "the published jcuda.LibUtils replaced ours when " + own + " was merged",
          "leave org.jcuda:jcuda out of that jar, or let the files of jcuda-rs win the merge");
    }
    if (copies.size() == 1) {
      return Finding.ok("JCuda " + JCudaVersion.get() + " from " + own);
    }
    String second = copies.get(1);
    return Finding.warning(
        "classes-duplicated",
        second + " has a second copy, which would win in another order",
        ours.contains(second) ? "keep only one jcuda-rs" : fix("keep", own, second));
  }

  /** Only the published jar is a dependency that can be excluded. Any other has JCuda inside. */
  private static String fix(String verb, String own, String other) {
    if (new File(other).getName().matches("jcuda-\\d[\\w.]*\\.jar")) {
      return "remove org.jcuda:jcuda and org.jcuda:jcuda-natives from the class path, and exclude"
          + " them from siblings such as JCublas (docs/install.md)";
    }
    return verb + " " + own + " in front of " + other + ", which has JCuda's classes inside";
  }

  private static boolean usesOurLoader() {
    String loader = Loader.class.getName().replace('.', '/');
    try (Scanner code =
        new Scanner(LibUtils.class.getResourceAsStream("LibUtils.class"), "ISO-8859-1")) {
      return code.findWithinHorizon(loader, 0) != null;
    }
  }
}
