package jcudars.maths;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.stream.Stream;

/** Calls a member of a family, so that one test serves all its types and widths. */
final class ByName {
  private ByName() {}

  static Optional<Method> find(Class<?> owner, String name, int parameters) {
    return Stream.of(owner.getMethods())
        .filter(each -> each.getName().equals(name) && each.getParameterCount() == parameters)
        // JCublas has overloads for arrays of complex numbers.
        .filter(each -> !each.toString().contains("Complex[]"))
        .findFirst();
  }

  static Object invoke(Method method, Object... arguments) {
    try {
      return method.invoke(null, arguments);
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      throw new AssertionError(method.getName(), e);
    }
  }

  /** Asserts success. An element that is an {@code Object[]} stands for several arguments. */
  static void call(Class<?> owner, String name, Object... arguments) {
    Object[] all =
        Stream.of(arguments)
            .flatMap(
                each ->
                    each != null && each.getClass() == Object[].class
                        ? Stream.of((Object[]) each)
                        : Stream.of(new Object[] {each}))
            .toArray();
    Method method = find(owner, name, all.length).orElseThrow(() -> new AssertionError(name));
    assertEquals(0, invoke(method, all), name);
  }

  static Object[] several(Object... arguments) {
    return arguments;
  }
}
