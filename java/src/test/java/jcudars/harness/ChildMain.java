package jcudars.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.File;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.opentest4j.TestAbortedException;

/** The main class of a child that runs one method. Plain reflection keeps its start short. */
final class ChildMain {
  static final int SKIPPED = 77;
  static final String SKIP_NOTICE = "Skipped: ";

  /** The folder that our natives must come from. Unset for a child that runs on stock. */
  static final String EXPECTED_NATIVES = "jcuda.test.expected";

  /** The settings of the maths libraries that this machine lacks, separated by commas. */
  static final String ABSENT_LIBRARIES = "jcuda.test.absent";

  private ChildMain() {}

  /** Takes the class, the method, and the method's own arguments. */
  public static void main(String[] args) {
    try {
      run(Class.forName(args[0]), args[1], Arrays.copyOfRange(args, 2, args.length));
      assertOurNativesRan();
    } catch (Throwable thrown) {
      Throwable cause = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
      for (Throwable each = cause; each != null; each = each.getCause()) {
        if ((each == cause && each instanceof TestAbortedException) || isForAbsentLibrary(each)) {
          System.out.println(SKIP_NOTICE + each.getMessage());
          System.exit(SKIPPED);
        }
      }
      cause.printStackTrace();
      System.exit(1);
    }
  }

  /** The runner says what is absent, so that a bug in our search causes no skip. */
  private static boolean isForAbsentLibrary(Throwable thrown) {
    return thrown instanceof UnsatisfiedLinkError
        && Stream.ofNullable(System.getProperty(ABSENT_LIBRARIES))
            .flatMap(variables -> Stream.of(variables.split(",")))
            .anyMatch(String.valueOf(thrown.getMessage())::contains);
  }

  private static void run(Class<?> type, String name, String[] arguments)
      throws ReflectiveOperationException {
    Constructor<?> constructor = type.getDeclaredConstructor();
    constructor.setAccessible(true);
    Object instance = constructor.newInstance();
    List<Method> methods = methodsOf(type);
    Method test = null;
    for (Method method : methods) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
        test = method;
      }
    }
    if (test == null) {
      throw new NoSuchMethodException(type.getName() + "." + name);
    }
    invokeAll(methods, BeforeEach.class, instance);
    test.setAccessible(true);
    test.invoke(instance, (Object[]) arguments);
    Collections.reverse(methods);
    invokeAll(methods, AfterEach.class, instance);
  }

  /** Those of superclasses come first. */
  private static List<Method> methodsOf(Class<?> type) {
    List<Method> methods = new ArrayList<>();
    for (Class<?> owner = type; owner != Object.class; owner = owner.getSuperclass()) {
      methods.addAll(0, List.of(owner.getDeclaredMethods()));
    }
    return methods;
  }

  private static void invokeAll(List<Method> methods, Class<? extends Annotation> mark, Object on)
      throws ReflectiveOperationException {
    for (Method method : methods) {
      if (method.isAnnotationPresent(mark)) {
        method.setAccessible(true);
        method.invoke(on);
      }
    }
  }

  /** Only our libraries say where they were loaded from. */
  private static void assertOurNativesRan() throws IOException {
    String folder = System.getProperty(EXPECTED_NATIVES);
    if (folder == null) {
      return;
    }
    boolean none = true;
    for (Api api : Api.all()) {
      String path = System.getProperty(api.property("path"));
      if (path != null) {
        File loaded = new File(path).getCanonicalFile();
        assertEquals(new File(folder, loaded.getName()).getCanonicalFile(), loaded);
        none = false;
      }
    }
    assertFalse(none, "The test loaded none of our libraries");
  }
}
