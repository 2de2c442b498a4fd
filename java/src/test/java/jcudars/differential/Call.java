package jcudars.differential;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcuda.driver.JITOptions;
import jcudars.harness.Api;
import jcudars.harness.Child;
import jcudars.harness.Classes;

/**
 * A public method of JCuda, matched by position with the function in NVIDIA's CUDA 12 header.
 *
 * @param symbol what the header of this child's CUDA version makes of the function's name
 */
public record Call(Method method, String symbol, List<Parameter> parameters) {
  /** A parameter under its name in the header. */
  public record Parameter(String name, Class<?> type, boolean isList, boolean isOutput) {}

  /** For each native method, the public method of the same parameters. */
  public static List<Call> ofNatives(Api api) {
    Set<String> natives =
        api.publishedNatives().stream()
            .filter(each -> each.getName().endsWith("Native"))
            .map(Api::signature)
            .collect(Collectors.toSet());
    return ofPublicMethods(api).stream()
        .filter(call -> natives.contains(Api.signature(call.method)))
        .toList();
  }

  /** The calls that only our own classes have, matched with the header of CUDA 13. */
  public static List<Call> ofAdded(Api api) {
    Map<String, List<String>> signatures = signatures(api == Api.DRIVER ? "newest" : "13");
    return api.addedCalls().stream()
        .sorted(Comparator.comparing(Method::getName).thenComparing(Method::toString))
        .map(method -> match(method, signatures.getOrDefault(method.getName(), List.of(""))))
        .toList();
  }

  /**
   * Those that JCuda has too. Where the recorder has no such function, the parameters are named
   * argument0 and so on.
   */
  public static List<Call> ofPublicMethods(Api api) {
    Map<String, List<String>> signatures = signatures(api == Api.DRIVER ? "" : "12");
    if (api == Api.RUNTIME && Child.runtimeVersion() == 13) {
      Map<String, List<String>> newer = signatures("13");
      signatures.forEach((name, words) -> words.set(0, newer.getOrDefault(name, words).get(0)));
    }
    Set<String> published =
        Stream.of(Classes.PUBLISHED.inspect(api.type().getName()).getMethods())
            .map(Api::signature)
            .collect(Collectors.toSet());
    return Stream.of(api.type().getDeclaredMethods())
        .filter(method -> published.contains(Api.signature(method)))
        .filter(method -> Modifier.isPublic(method.getModifiers()))
        .filter(method -> !method.getName().endsWith("Native"))
        .sorted(Comparator.comparing(Method::getName).thenComparing(Method::toString))
        .map(method -> match(method, signatures.getOrDefault(functionOf(method), List.of(""))))
        .toList();
  }

  public String name() {
    return method.getName();
  }

  boolean has(String parameter) {
    return parameters.stream().anyMatch(each -> each.name.equals(parameter));
  }

  /** CUDA 13 has dropped the cudaThread calls, which were other names for cudaDevice calls. */
  private static String functionOf(Method method) {
    return method
        .getName()
        .replace("cuModuleLoadDataJIT", "cuModuleLoadDataEx")
        .replace("cudaThreadExit", "cudaDeviceReset")
        .replace("cudaThread", "cudaDevice");
  }

  private static Call match(Method method, List<String> signature) {
    List<String> words = new ArrayList<>(signature.subList(1, signature.size()));
    Class<?>[] types = method.getParameterTypes();
    if (List.of(types).contains(JITOptions.class)) {
      // That one object stands for these two and for the values.
      words.removeAll(List.of("numOptions", "options[]"));
    }
    List<Parameter> parameters = new ArrayList<>();
    for (int i = 0; i < types.length; i++) {
      String word = i < words.size() ? words.get(i) : "argument" + i;
      String name = word.replaceAll("\\W", "");
      parameters.add(new Parameter(name, types[i], word.contains("[]"), word.endsWith("!")));
    }
    return new Call(method, signature.get(0), parameters);
  }

  private static Map<String, List<String>> signatures(String folder) {
    Path file = Recorder.folder().resolve(folder).resolve("signatures.txt");
    Map<String, List<String>> signatures = new HashMap<>();
    try {
      for (String line : Files.readAllLines(file)) {
        List<String> words = Arrays.asList(line.split(" "));
        signatures.put(words.get(0), words.subList(1, words.size()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return signatures;
  }
}
