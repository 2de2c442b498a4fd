package jcuda.rs.internal.compile;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the user's macros may expand to, under any of their definitions. */
final class Macros {
  private final Map<String, Set<String>> bodies = new HashMap<>();
  private final Set<String> withParameters = new HashSet<>();

  /** The words that make a declaration the GPU's. */
  final Set<String> annotations;

  /** The macros that hold whole declarations, or open or close a scope. */
  final Set<String> statements;

  /** The macros whose use cannot be left out without changing what other code means. */
  final Set<String> indispensable;

  Macros(Unit unit) {
    for (Unit.Part part : unit.parts) {
      Token.directives(part.text).forEach(this::define);
    }
    for (String option : unit.program.options) {
      String definition = option.trim().replaceFirst("^(-D|--define-macro=?)", "#define ");
      Token.directives(definition.replaceFirst("=", " ")).forEach(this::define);
    }
    annotations =
        leadingTo("__global__", "__device__", "__constant__", "__shared__", "__managed__");
    statements = leadingTo(";", "{", "}");
    indispensable = leadingTo("static_assert", "template", "namespace", "virtual", "_Pragma");
  }

  private void define(Token directive) {
    List<Token> parts = directive.parts();
    if (parts.size() > 2 && parts.get(0).is("define")) {
      Token name = parts.get(1);
      Set<String> body = bodies.computeIfAbsent(name.text, any -> new HashSet<>());
      parts.subList(2, parts.size()).forEach(token -> body.add(token.text));
      if (parts.get(2).is("(") && parts.get(2).start == name.end()) {
        withParameters.add(name.text);
      }
    }
  }

  Set<String> bodyOf(String name) {
    return bodies.getOrDefault(name, Collections.emptySet());
  }

  boolean hasParameters(String name) {
    return withParameters.contains(name);
  }

  /** These tokens, and the macros that come to one of them. */
  private Set<String> leadingTo(String... tokens) {
    Map<String, List<String>> users = new HashMap<>();
    bodies.forEach(
        (name, body) ->
            body.forEach(word -> users.computeIfAbsent(word, any -> new ArrayList<>()).add(name)));
    Set<String> found = new HashSet<>();
    for (Deque<String> next = new ArrayDeque<>(Arrays.asList(tokens)); !next.isEmpty(); ) {
      String word = next.poll();
      if (found.add(word)) {
        next.addAll(users.getOrDefault(word, Collections.emptyList()));
      }
    }
    return found;
  }
}
