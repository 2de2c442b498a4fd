package jcuda.rs.check;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** Says which jars and folders hold a file. */
final class ClassPath {
  private ClassPath() {}

  /** In the order of the class loader's search. */
  static List<String> containersOf(String resource) {
    try {
      return Collections.list(ClassPath.class.getClassLoader().getResources(resource)).stream()
          .map(url -> containerOf(url, resource))
          .distinct()
          .collect(Collectors.toList());
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  static List<String> containersOfClass(String name) {
    return containersOf(name.replace('.', '/') + ".class");
  }

  private static String containerOf(URL url, String resource) {
    String container = url.toString().replaceAll("^jar:|!?/" + resource + "$", "");
    return container.startsWith("file:") ? new File(URI.create(container)).getPath() : container;
  }
}
