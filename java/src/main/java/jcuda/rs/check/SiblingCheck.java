package jcuda.rs.check;

import java.util.ArrayList;
import java.util.List;
import jcuda.JCudaVersion;
import jcuda.rs.check.Finding.Status;
import jcuda.rs.internal.loader.Library;

/** Checks that a sibling's published jar gets our natives, and that they fit its classes. */
final class SiblingCheck {
  private SiblingCheck() {}

  static boolean hasPublishedJar(Library sibling) {
    return !ours().containsAll(ClassPath.containersOfClass(sibling.classes().get(0)));
  }

  /** Returns null if our classes come first. */
  static Finding hiding(Library sibling) {
    String name = sibling.classes().get(0);
    String jar = ClassPath.containersOfClass(name).get(0);
    if (ours().contains(jar)) {
      return null;
    }
    String detail = jar + " hides our " + name + ", so its faults are not mended";
    String fix = "remove that jar, whose classes are all in jcuda-rs.jar";
    return Finding.warning("sibling-hides-ours", detail, fix).with("jar", jar);
  }

  private static List<String> ours() {
    return ClassPath.containersOfClass(SiblingCheck.class.getName());
  }

  static Finding run(Library sibling) {
    String jar = ClassPath.containersOfClass(sibling.classes().get(0)).get(0);
    try {
      sibling.load();
      return fit(sibling, jar).with("jar", jar);
    } catch (NoClassDefFoundError absent) {
      String detail = jar + " needs the class " + absent.getMessage().replace('/', '.');
      String fix = "add the sibling's jar that has it to the class path";
      return Finding.failed("sibling-incomplete", detail, fix).with("jar", jar);
    } catch (LinkageError error) {
      return Finding.unloadable(Status.FAILED, "natives-unloadable", error).with("jar", jar);
    }
  }

  private static Finding fit(Library sibling, String jar) {
    String replace = "use " + sibling.natives() + "'s jar of version " + JCudaVersion.get();
    if (!sibling.published("path").isPresent()) {
      String detail = "a stock " + sibling.natives() + " was loaded, for want of ours";
      return Finding.warning("stock-natives", detail, replace + ", and the whole jcuda-rs.jar");
    }
    Exports exports = new Exports(sibling.published("path").get());
    List<String> lacking = new ArrayList<>();
    for (String name : sibling.classes()) {
      try {
        lacking.addAll(
            exports.lackingFor(Class.forName(name, false, SiblingCheck.class.getClassLoader())));
      } catch (ClassNotFoundException inOlderJar) {
        // A class that is not there has no calls that could fail.
      }
    }
    if (lacking.isEmpty()) {
      return Finding.ok(sibling.natives());
    }
    String detail =
        String.format(
            "%s is of another version: we have no native for %s of its methods, such as %s",
            jar, lacking.size(), lacking.get(0));
    return Finding.failed("sibling-mismatch", detail, replace).with("methods", lacking);
  }
}
