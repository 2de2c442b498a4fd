package jcuda.rs.check;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcuda.CudaException;
import jcuda.JCudaVersion;
import jcuda.LibUtils;
import jcuda.rs.Natives;
import jcuda.rs.check.Finding.Status;
import jcuda.rs.internal.loader.Library;
import jcuda.rs.internal.loader.Loader;

/** Checks all that needs no CUDA: whose classes and whose natives this JVM gets. */
final class InstallCheck {
  private InstallCheck() {}

  /** Returns whether our natives are loaded. */
  static boolean run(Report report) {
    report.add("java", java());
    Finding classes = ClassesCheck.run();
    report.add("classes", classes);
    boolean loaded = report.add("natives", natives(classes));
    List<String> unused = loaded ? unusedNatives() : Collections.emptyList();
    if (!unused.isEmpty()) {
      String detail = "not used, but the published jar would load " + String.join(" or ", unused);
      report.add("others", Finding.ok(detail).with("paths", unused));
    }
    return loaded;
  }

  private static Finding java() {
    String version = System.getProperty("java.version");
    return Finding.ok(version + " on " + Loader.platform())
        .with("version", version)
        .with("platform", Loader.platform());
  }

  private static Finding natives(Finding classes) {
    Map<String, Object> paths = new LinkedHashMap<>();
    for (Library library : Library.all()) {
      if (!library.isCore()) {
        continue;
      }
      try {
        library.load();
      } catch (LinkageError | CudaException error) {
        Finding unloadable = Finding.unloadable(Status.FAILED, "natives-unloadable", error);
        // The published loader gives no advice, and the fix is to be rid of it.
        return classes.status == Status.FAILED
            ? Finding.failed("natives-unloadable", unloadable.detail, classes.fix)
            : unloadable;
      }
      if (!library.published("path").isPresent()) {
        String detail = "a stock " + library.natives() + " was loaded in place of ours";
        return Finding.failed("stock-natives", detail, classes.fixOr(Finding.SEE_THE_MANUAL));
      }
      paths.put(library.natives(), library.published("path").get());
    }
    String version = Natives.DRIVER.version().get();
    return Finding.ok("jcuda-rs " + version + " from " + ownFolder())
        .with("version", version)
        .with("paths", paths);
  }

  private static File ownFolder() {
    return new File(Natives.DRIVER.path().get()).getAbsoluteFile().getParentFile();
  }

  /** The other copies of the driver's natives, in the places where stock's loader looks. */
  private static List<String> unusedNatives() {
    String name = Natives.DRIVER.baseName() + "-" + JCudaVersion.get();
    String file = LibUtils.createLibraryFileName(LibUtils.createPlatformLibraryName(name));
    String libraryPath = System.getProperty("java.library.path", "");
    List<String> folders = new ArrayList<>(Arrays.asList(libraryPath.split(File.pathSeparator)));
    folders.add(System.getProperty("java.io.tmpdir"));
    List<String> found = new ArrayList<>();
    for (String folder : folders) {
      File copy = new File(folder, file).getAbsoluteFile();
      if (copy.exists() && !copy.getParentFile().equals(ownFolder())) {
        found.add(copy.getPath());
      }
    }
    found.addAll(ClassPath.containersOf("lib/" + file));
    return found;
  }
}
