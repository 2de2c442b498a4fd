package jcudars.harness;

import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import jcuda.rs.Natives;

/** Whose JCudaDriver, JCuda, JNvrtc and structs a child JVM has. */
public enum Classes {
  /** Those of JCuda's own jar, as in a program that has swapped only the natives. */
  PUBLISHED,
  /** Those of jcuda-rs.jar, which have the newer calls. */
  OWN;

  private ClassLoader loader;

  /** What comes before the published jar on the class path. */
  List<Path> overlay() {
    return this == OWN ? List.of(Testbed.locationOf(Natives.class)) : List.of();
  }

  /** A copy for reflection, which is never initialized, whichever classes this JVM itself has. */
  synchronized Class<?> inspect(String name) {
    try {
      if (loader == null) {
        URL published = Api.DRIVER.jar().toUri().toURL();
        URL first = this == OWN ? overlay().get(0).toUri().toURL() : published;
        loader = new URLClassLoader(new URL[] {first, published}, null);
      }
      return Class.forName(name, false, loader);
    } catch (MalformedURLException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
