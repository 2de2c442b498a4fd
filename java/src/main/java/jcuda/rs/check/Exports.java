package jcuda.rs.check;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Scanner;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The native methods that a library serves. Their names are plain text in its file. */
final class Exports {
  private static final Pattern NAME = Pattern.compile("Java_\\w+");

  private final Set<String> names = new HashSet<>();

  Exports(String library) {
    try (Scanner content = new Scanner(new File(library), "ISO-8859-1")) {
      while (content.findWithinHorizon(NAME, 0) != null) {
        names.add(content.match().group());
      }
    } catch (FileNotFoundException gone) {
      throw new UncheckedIOException(gone);
    }
  }

  /** Returns the native methods of a class that a call would not find, sorted. */
  List<String> lackingFor(Class<?> type) {
    return Arrays.stream(type.getDeclaredMethods())
        .filter(method -> Modifier.isNative(method.getModifiers()) && !serves(method))
        .map(Method::getName)
        .sorted()
        .collect(Collectors.toList());
  }

  /** The JVM tries the short name, and then the long one, which has the parameters' types. */
  private boolean serves(Method method) {
    String descriptor =
        MethodType.methodType(void.class, method.getParameterTypes()).toMethodDescriptorString();
    String parameters = descriptor.substring(1, descriptor.indexOf(')'));
    String name = "Java_" + escape(method.getDeclaringClass().getName() + "." + method.getName());
    return names.contains(name) || names.contains(name + "__" + escape(parameters));
  }

  private static String escape(String name) {
    return name.replace("_", "_1").replace(";", "_2").replace("[", "_3").replaceAll("[./]", "_");
  }
}
