package jcuda.rs.internal.loader;

import java.io.File;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;

/** NVIDIA's libraries in org.bytedeco:cuda-redist and its family, if the program depends on one. */
public final class RedistJars {
  private static final String FOLDER =
      "org/bytedeco/cuda/".concat(Loader.platform().replace("aarch64", "arm64")).concat("/");

  private RedistJars() {}

  /** Returns where the class path has the library of this key, or null. */
  public static URL find(String key) {
    for (String name : Library.of(key).ownFiles()) {
      URL found = Resources.find(FOLDER.concat(name));
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  /**
   * The natives call this as they search. Returns the library's file, or why it cannot be unpacked,
   * or null if no jar has it.
   */
  static String unpack(String key) {
    URL library = find(key);
    if (library == null) {
      return null;
    }
    String name = library.getPath().substring(library.getPath().lastIndexOf('/') + 1);
    try {
      return library.getProtocol().equals("file")
          ? new File(library.toURI()).getPath()
          : Cache.unpack(withParts(key, library, name)).resolve(name).toString();
    } catch (IOException | URISyntaxException failure) {
      return "the class path has " + name + ", but " + failure.getMessage();
    }
  }

  /** Its parts, such as NVRTC's built-ins, have names that start as its own does. */
  private static Bundle withParts(String key, URL library, String name)
      throws IOException, URISyntaxException {
    URLConnection connection = library.openConnection();
    if (!(connection instanceof JarURLConnection)) {
      throw new IOException(library + " is in no jar");
    }
    JarURLConnection jar = (JarURLConnection) connection;
    String folder = jar.getEntryName().substring(0, jar.getEntryName().length() - name.length());
    String stem = name.replaceFirst("((64)?_\\d|\\.so).*", "");
    String address = library.toString();
    List<PackedFile> files = new ArrayList<>();
    long checksums = 0;
    for (JarEntry entry : Collections.list(jar.getJarFile().entries())) {
      String file =
          entry.getName().startsWith(folder) ? entry.getName().substring(folder.length()) : "";
      if (file.equals(name) || file.matches(stem + "[-_][\\w.]+")) {
        URL source = new URI(address.substring(0, address.length() - name.length()) + file).toURL();
        files.add(new PackedFile(file, source, entry.getSize(), entry.getCrc()));
        checksums += entry.getCrc() << 32 | entry.getSize();
      }
    }
    return new Bundle(String.format("%s-%016x", key, checksums), Collections.emptyList(), files);
  }
}
