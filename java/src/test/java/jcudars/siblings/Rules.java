package jcudars.siblings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcudars.harness.Api;

/**
 * What the headers do not say about a sibling's calls, and how those may differ from the headers
 * and from stock. The lines of common.txt come before the library's own. See docs/testing.md.
 */
record Rules(List<Rule> all) {
  enum Verb {
    VALUE,
    HOST,
    IN,
    OUT,
    INOUT,
    DEVICE,
    DIRECT,
    POINTER_MODE,
    ANSWER,
    AFTER,
    UNLIKE_HEADER,
    UNLIKE_STOCK,
    FATAL_TO_STOCK,
    SWEEP_ALLOWS;

    static final Set<Verb> MEMORY = EnumSet.range(HOST, DEVICE);
    static final Set<Verb> NEED_A_REASON = EnumSet.range(UNLIKE_HEADER, SWEEP_ALLOWS);

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** One line. The subject is a parameter, or for two verbs a function. */
  record Rule(String line, Verb verb, Pattern calls, Pattern subject, List<String> rest) {
    boolean isAbout(String name) {
      return subject.matcher(name).matches();
    }
  }

  static Rules of(Api api) {
    List<Rule> rules = new ArrayList<>(read("common.txt"));
    rules.addAll(read(api.key() + ".txt"));
    return new Rules(rules);
  }

  Rules forCall(String name) {
    return new Rules(all.stream().filter(rule -> rule.calls.matcher(name).matches()).toList());
  }

  List<Rule> with(Verb verb) {
    return all.stream().filter(rule -> rule.verb == verb).toList();
  }

  /** The rule that decides for a parameter, which may go by its name or by its type in C. */
  Optional<Rule> last(Set<Verb> verbs, Signature.Declaration parameter) {
    return all.stream()
        .filter(rule -> verbs.contains(rule.verb))
        .filter(rule -> rule.isAbout(parameter.name()) || rule.isAbout(parameter.type()))
        .reduce((earlier, later) -> later);
  }

  /** Those that allow something for a subject in a scenario. */
  List<Rule> allowing(Verb verb, String subject, String scenario) {
    return all.stream()
        .filter(rule -> rule.verb == verb && rule.isAbout(subject))
        .filter(rule -> rule.rest.isEmpty() || scenario.matches(rule.rest.get(0)))
        .toList();
  }

  private static List<Rule> read(String file) {
    List<Rule> rules = new ArrayList<>();
    boolean hasReason = false;
    for (String line : text(file).replaceAll("\\\\\\R *", "").lines().toList()) {
      if (line.isBlank() || line.startsWith("#")) {
        hasReason = !line.isBlank();
        continue;
      }
      Rule rule = parse(line, file);
      if (Verb.NEED_A_REASON.contains(rule.verb) && !hasReason) {
        throw new IllegalArgumentException(file + " gives no reason above: " + line);
      }
      rules.add(rule);
    }
    return rules;
  }

  private static Rule parse(String line, String file) {
    List<String> words = List.of(line.strip().split(" +"));
    Verb verb =
        Stream.of(Verb.values())
            .filter(each -> words.size() >= 3 && each.toString().equals(words.get(0)))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException(file + " has a bad line: " + line));
    Pattern calls = Pattern.compile(words.get(1));
    return new Rule(
        line, verb, calls, Pattern.compile(words.get(2)), words.subList(3, words.size()));
  }

  /** A library needs no file. */
  private static String text(String file) {
    try (InputStream in = Rules.class.getResourceAsStream(file)) {
      return in == null ? "" : new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
