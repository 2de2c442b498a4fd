package jcudars.harness;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import jcuda.driver.JCudaDriver;
import jcuda.nvptxcompiler.JNvPTXCompiler;
import jcuda.nvrtc.JNvrtc;
import jcuda.runtime.JCuda;

/** The four classes of JCuda that have native methods, each with a library of its own. */
public enum Api {
  DRIVER("JCudaDriver"),
  RUNTIME("JCudaRuntime"),
  NVRTC("JNvrtc"),
  NVPTX("JNvPTXCompiler");

  private final String library;

  Api(String library) {
    this.library = library;
  }

  /** The class, not yet initialized, so its library need not be at hand. */
  public Class<?> type() {
    return switch (this) {
      case DRIVER -> JCudaDriver.class;
      case RUNTIME -> JCuda.class;
      case NVRTC -> JNvrtc.class;
      case NVPTX -> JNvPTXCompiler.class;
    };
  }

  public List<Method> nativeMethods() {
    return Stream.of(type().getDeclaredMethods())
        .filter(method -> Modifier.isNative(method.getModifiers()))
        .toList();
  }

  public String libraryFile() {
    return Platform.nativesFile(library);
  }

  /** The name of a system property that our library sets: version, path or library. */
  public String property(String key) {
    return "jcuda.rs." + name().toLowerCase(Locale.ROOT) + "." + key;
  }
}
