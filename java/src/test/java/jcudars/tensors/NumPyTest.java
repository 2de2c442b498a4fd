package jcudars.tensors;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.Type;
import jcuda.rs.maths.Formula;
import jcuda.rs.maths.Ops;
import jcuda.rs.maths.Tensor;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;

/** Compares with the NumPy of {@code python3}, whose side is numpy_cases.py. */
class NumPyTest {
  @ChildTest(
      on = Backend.GPU,
      allJdks = false,
      jvmOptions = "-Djcuda.cache.dir=cache",
      timeoutSeconds = 600)
  void valuesAndTypesAreNumPys() throws IOException, InterruptedException {
    String isRecent = "import numpy; assert numpy.lib.NumpyVersion(numpy.__version__) >= '2.1.0'";
    assumeTrue(
        new ProcessBuilder("python3", "-c", isRecent).start().waitFor() == 0,
        "python3 has no NumPy 2.1");
    try (Gpu gpu = Gpu.open()) {
      assertEquals(
          "", String.join("\n", differences(gpu, Files.createTempDirectory("numpy"), ".*")));
    }
  }

  /** Takes a pattern of the lines of the calls. */
  static List<String> differences(Gpu gpu, Path folder, String pattern)
      throws IOException, InterruptedException {
    List<Supplier<String>> calls = new ArrayList<>();
    for (String line : python("make", folder.toString())) {
      if (line.matches(pattern)) {
        calls.add(() -> failureOf(gpu, folder, line.split("\t")));
      }
    }
    List<String> differences = new ArrayList<>(Parallel.failures(calls));
    differences.addAll(python("check", folder.toString()));
    List<String> types = python("types");
    assertTrue(!calls.isEmpty() && !types.isEmpty());
    try (Ops o = Ops.on(gpu)) {
      types.stream()
          .filter(line -> !line.endsWith("\t" + typeOf(o, line.split("\t"))))
          .limit(50)
          .forEach(differences::add);
    }
    return differences;
  }

  private static String typeOf(Ops o, String[] words) {
    try {
      return Formula.of(
              words[0], o.zeros(Type.valueOf(words[1]), 0), o.zeros(Type.valueOf(words[2]), 0))
          .type()
          .name();
    } catch (IllegalArgumentException refusal) {
      return "refused";
    }
  }

  private static List<String> python(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("python3", "-"));
    command.addAll(List.of(arguments));
    Process python = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (InputStream script = NumPyTest.class.getResourceAsStream("numpy_cases.py");
        OutputStream input = python.getOutputStream()) {
      script.transferTo(input);
    }
    List<String> lines = python.inputReader().lines().toList();
    assertEquals(0, python.waitFor(), () -> String.join("\n", lines));
    return lines;
  }

  private static String failureOf(Gpu gpu, Path folder, String[] words) {
    try (GpuStream stream = gpu.newStream();
        Ops o = Ops.on(stream)) {
      List<Object> arguments = new ArrayList<>();
      for (String word : List.of(words).subList(2, words.length)) {
        arguments.add(word.endsWith(".npy") ? o.readNpy(folder.resolve(word)) : number(word));
      }
      o.writeNpy(folder.resolve(words[0] + ".npy"), call(o, words[1], arguments));
      return null;
    } catch (IOException | ReflectiveOperationException | RuntimeException failure) {
      return List.of(words)
          + ": "
          + (failure instanceof InvocationTargetException ? failure.getCause() : failure);
    }
  }

  /** Any other word stays as it is. */
  private static Object number(String word) {
    if (word.matches("-?\\d+")) {
      return Integer.valueOf(word);
    }
    return word.matches("-?[\\d.]+") ? Double.valueOf(word) : word;
  }

  private static Tensor call(Ops o, String name, List<Object> arguments)
      throws ReflectiveOperationException {
    if (name.equals("map")) {
      return o.map((String) arguments.get(0), arguments.subList(1, arguments.size()).toArray());
    }
    Method method =
        Arrays.stream(Ops.class.getMethods())
            .filter(
                each -> each.getName().equals(name) && each.getParameterCount() == arguments.size())
            .findFirst()
            .orElseThrow();
    Object[] passed = arguments.toArray();
    if (method.isVarArgs()) {
      passed[1] = new int[] {(Integer) passed[1]};
    }
    return (Tensor) method.invoke(o, passed);
  }
}
