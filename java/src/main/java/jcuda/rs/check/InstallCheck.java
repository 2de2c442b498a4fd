package jcuda.rs.check;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jcuda.CudaException;
import jcuda.JCudaVersion;
import jcuda.LibUtils;
import jcuda.rs.Natives;
import jcuda.rs.check.Finding.Status;
import jcuda.rs.loader.Loader;

/** Checks all that needs no CUDA: whose classes and whose natives this JVM gets. */
final class InstallCheck {
  private static final String EXCLUDE =
      "remove org.jcuda:jcuda and org.jcuda:jcuda-natives from the class path, and exclude them"
          + " from siblings such as JCublas (docs/install.md)";

  private InstallCheck() {}

  /** Returns whether our natives are loaded. */
  static boolean run(Report report) {
    report.add("java", java());
    report.add("classes", classes());
    boolean loaded = report.add("natives", natives());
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

  /** Whichever copy of LibUtils comes first decides which natives are loaded. */
  private static Finding classes() {
    String own = containersOf("jcuda/rs/Natives.class").get(0);
    List<String> copies = containersOf("jcuda/LibUtils.class");
    String first = copies.get(0);
    Finding finding = Finding.ok("JCuda " + JCudaVersion.get() + " from " + own);
    if (!first.equals(own)) {
      finding = Finding.failed("classes-shadowed", first + " shadows " + own, EXCLUDE);
    } else if (copies.size() > 1) {
      String detail = copies.get(1) + " has a second copy, which would win in another order";
      finding = Finding.warning("classes-duplicated", detail, EXCLUDE);
    }
    return finding.with("version", JCudaVersion.get()).with("paths", copies);
  }

  private static Finding natives() {
    Map<String, Object> paths = new LinkedHashMap<>();
    for (Natives natives : Natives.values()) {
      try {
        natives.load();
      } catch (LinkageError | CudaException error) {
        return Finding.unloadable(Status.FAILED, "natives-unloadable", error);
      }
      if (!natives.path().isPresent()) {
        String detail = "a stock " + natives.baseName() + " was loaded in place of ours";
        return Finding.failed("stock-natives", detail, EXCLUDE);
      }
      paths.put(natives.baseName(), natives.path().get());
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
    found.addAll(containersOf("lib/" + file));
    return found;
  }

  /** The jars and folders that hold a resource, in the order of the class loader's search. */
  private static List<String> containersOf(String resource) {
    try {
      return Collections.list(InstallCheck.class.getClassLoader().getResources(resource)).stream()
          .map(url -> containerOf(url, resource))
          .distinct()
          .collect(Collectors.toList());
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  private static String containerOf(URL url, String resource) {
    String container = url.toString().replaceAll("^jar:|!?/" + resource + "$", "");
    return container.startsWith("file:") ? new File(URI.create(container)).getPath() : container;
  }
}
