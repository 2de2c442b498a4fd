package jcuda.rs.check;

import java.io.File;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jcuda.rs.NvidiaLibraries;
import jcuda.rs.check.Finding.Status;
import jcuda.rs.internal.loader.Library;

/**
 * Reports NVIDIA's other libraries. One fails only if the class path has a published jar for it.
 */
final class MathsCheck {
  private final int driverVersion;

  MathsCheck(int driverVersion) {
    this.driverVersion = driverVersion;
  }

  void run(Report report) {
    List<Library> libraries =
        Library.all().stream()
            .filter(library -> !library.isCore() && library.title() != null)
            .filter(library -> !library.list("comes_with").contains("driver"))
            .collect(Collectors.toList());
    // The first to be opened chooses the installation, so the program's own go first.
    Map<String, Finding> used = new HashMap<>();
    for (Library library : libraries) {
      List<Library> siblings = siblingsOnClassPath(library);
      if (!siblings.isEmpty()) {
        used.put(library.key, used(library, siblings));
      }
    }
    for (Library library : libraries) {
      report.add(
          library.key, used.containsKey(library.key) ? used.get(library.key) : idle(library));
    }
  }

  private static List<Library> siblingsOnClassPath(Library library) {
    return Library.all().stream()
        .filter(sibling -> sibling.natives() != null && sibling.calls().equals(library.key))
        .filter(SiblingCheck::hasPublishedJar)
        .collect(Collectors.toList());
  }

  private Finding used(Library library, List<Library> siblings) {
    Map<String, Object> natives = new LinkedHashMap<>();
    Finding hidden = null;
    for (Library sibling : siblings) {
      Finding finding = SiblingCheck.run(sibling);
      if (finding.status != Status.OK) {
        return finding;
      }
      natives.put(sibling.natives(), sibling.published("path").get());
      hidden = hidden != null ? hidden : SiblingCheck.hiding(sibling);
    }
    String users = " for " + String.join(" and ", natives.keySet());
    Finding opened = opened(library, users, Status.FAILED);
    return (opened.status == Status.OK && hidden != null
            ? hidden.with("path", opened.fields.get("path"))
            : opened)
        .with("natives", natives);
  }

  private Finding idle(Library library) {
    Finding finding = opened(library, "", Status.WARNING);
    if (finding.fields.containsKey("path")) {
      return finding;
    }
    return Finding.skipped("no usable " + library.title()).with("reason", finding.detail);
  }

  private Finding opened(Library library, String users, Status ifUnfit) {
    String path;
    try {
      path = NvidiaLibraries.open(library.key).toString();
    } catch (UnsatisfiedLinkError error) {
      return Finding.unloadable(ifUnfit, "no-" + library.key, error);
    }
    Finding finding = Finding.ok(path + users);
    boolean driverLacks13 = driverVersion > 0 && driverVersion < 13 * Version.MAJOR;
    if (driverLacks13 && library.isOfCuda13Alone(new File(path).getName())) {
      String detail = Version.newerThanDriver(Finding.ok(path + " of CUDA 13"), driverVersion);
      String fix = "update the driver, or install " + library.title() + " for the driver's CUDA";
      finding = Finding.of(ifUnfit, "driver-too-old", detail, fix);
    }
    return finding.with("path", path);
  }
}
