package jcuda.rs.check;

import java.util.ArrayList;
import java.util.List;
import jcuda.JCudaVersion;
import jcuda.rs.check.Finding.Status;
import jcuda.rs.loader.Library;

/** Checks that a sibling on the class path gets our natives, and that they fit its classes. */
final class SiblingCheck {
  private SiblingCheck() {}

  static boolean isOnClassPath(Library sibling) {
    return !ClassPath.containersOfClass(sibling.classes().get(0)).isEmpty();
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
