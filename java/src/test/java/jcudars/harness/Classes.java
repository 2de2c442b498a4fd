package jcudars.harness;

import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jcuda.NativePointerObject;

/** Whose JCuda classes a child JVM has. */
public enum Classes {
  /** Those of JCuda's own jars, as in a program that has swapped only the natives. */
  PUBLISHED,
  /** Those of jcuda-rs.jar. */
  OWN;

  private ClassLoader loader;

  /** Those of this JVM. */
  public static Classes inUse() {
    return NativePointerObject.class.getDeclaredFields().length == 1 ? PUBLISHED : OWN;
  }

  /** Only the runner and children with our classes know where ours are. */
  List<Path> classPath() {
    if (this == OWN) {
      return List.of(Testbed.locationOf(NativePointerObject.class));
    }
    return Api.published().stream().map(Api::jar).distinct().toList();
  }

  /** Not initialized, so its library need not be at hand. Only those in use can be called. */
  public synchronized Class<?> inspect(String name) {
    try {
      if (loader == null) {
        List<URL> urls = new ArrayList<>();
        for (Path each : classPath()) {
          urls.add(each.toUri().toURL());
        }
        ClassLoader own = Classes.class.getClassLoader();
        loader = this == inUse() ? own : new URLClassLoader(urls.toArray(URL[]::new), null);
      }
      return Class.forName(name, false, loader);
    } catch (MalformedURLException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
