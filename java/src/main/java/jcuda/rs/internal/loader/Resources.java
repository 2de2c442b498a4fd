package jcuda.rs.internal.loader;

import java.io.IOException;
import java.net.URL;

/** The files in the jars of our class loader. */
final class Resources {
  private Resources() {}

  /** Asks the class loader, since on the module path a class sees only its own jar. */
  static URL find(String path) {
    ClassLoader loader = Resources.class.getClassLoader();
    return loader == null ? ClassLoader.getSystemResource(path) : loader.getResource(path);
  }

  static URL required(String path) throws IOException {
    URL url = find(path);
    if (url == null) {
      throw new IOException("its jar lacks " + path + "; keep that file when you repack the jar");
    }
    return url;
  }
}
