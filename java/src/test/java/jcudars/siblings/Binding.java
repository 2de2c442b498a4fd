package jcudars.siblings;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcudars.harness.Api;
import jcudars.siblings.Rules.Rule;
import jcudars.siblings.Rules.Verb;
import jcudars.siblings.Signature.Declaration;

/** A native method, and the C function of its name. */
final class Binding {
  final String name;
  final Method method;
  final Rules rules;

  /** Null if the headers have no such function. */
  final Signature signature;

  final List<Parameter> parameters;

  /** The natives that are called before it, each time. */
  final List<Binding> preparations = new ArrayList<>();

  /** Presets for the functions that it may ask on the way, those of later rules first. */
  final List<String> answers = new ArrayList<>();

  private Binding(Method method, Map<String, Signature> signatures, Rules ofLibrary) {
    this.method = method;
    method.setAccessible(true);
    name = method.getName().replace("Native", "");
    rules = ofLibrary.forCall(name);
    signature = signatures.get(name.replace("_new", ""));
    Class<?>[] types = method.getParameterTypes();
    parameters =
        IntStream.range(0, types.length)
            .mapToObj(i -> new Parameter(i, types[i], declarationAt(i), rules))
            .toList();
    rules.with(Verb.ANSWER).forEach(rule -> answers.add(presetFor(rule, signatures)));
    Collections.reverse(answers);
  }

  /** In the order of their names, which puts the setter of the log level last. */
  static List<Binding> of(Api api) {
    Map<String, Signature> signatures = Signature.of(api);
    Rules rules = Rules.of(api);
    Map<String, Binding> byName = new TreeMap<>();
    for (Method method : api.publishedCalls()) {
      Binding binding = new Binding(method, signatures, rules);
      byName.put(binding.name, binding);
    }
    for (Binding binding : byName.values()) {
      for (Rule rule : binding.rules.with(Verb.AFTER)) {
        binding.preparations.add(known(byName.get(rule.subject().pattern()), rule));
      }
    }
    return List.copyOf(byName.values());
  }

  /** Whether it only sizes another call's workspace, and so reads no data and no scalar. */
  boolean onlyMeasures() {
    return name.contains("_bufferSize");
  }

  /** Whether a message names this call. Its suffixes differ between Java and C. */
  boolean isNamedBy(Throwable thrown) {
    return String.valueOf(thrown.getMessage()).contains(name.split("_|64$")[0]);
  }

  /** Whether this is how the JVM says that no library exports it. */
  boolean isNotExported(Throwable thrown) {
    String qualified = method.getDeclaringClass().getName() + "." + method.getName();
    return thrown instanceof UnsatisfiedLinkError && thrown.getMessage().contains(qualified);
  }

  private Declaration declarationAt(int position) {
    return signature == null
        ? new Declaration("argument" + (position + 1), "", "")
        : signature.parameters().get(position);
  }

  private static String presetFor(Rule rule, Map<String, Signature> signatures) {
    String function = rule.subject().pattern();
    String output = rule.rest().get(0);
    List<Long> numbers =
        Stream.of(rule.rest().get(1).split(","))
            .map(word -> word.equals("memory") ? Samples.libraryMemory() : Long.decode(word))
            .toList();
    Signature asked = signatures.get(function);
    if (asked == null) {
      // The driver or the runtime.
      return function + " " + output + " " + Long.toHexString(numbers.get(0));
    }
    Declaration place =
        Stream.concat(Stream.of(asked.result()), asked.parameters().stream())
            .filter(each -> each.name().equals(output))
            .findFirst()
            .orElse(null);
    int size = known(place, rule) == asked.result() ? place.size() : place.targetSize();
    return numbers.stream()
        .map(number -> Bytes.hex(Bytes.number(number, size)))
        .collect(Collectors.joining("", asked.symbol() + " " + output + "> ", ""));
  }

  private static <T> T known(T found, Rule rule) {
    if (found == null) {
      throw new IllegalArgumentException("This rule names what does not exist: " + rule.line());
    }
    return found;
  }
}
