package jcudars.siblings;

import static org.junit.jupiter.api.Assertions.fail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import jcudars.harness.Api;
import jcudars.harness.Testbed;
import jcudars.siblings.Rules.Rule;
import jcudars.siblings.Rules.Verb;
import jcudars.siblings.Transcript.Topic;

/** Holds what the children have noted against a library's rules. */
final class Verdict {
  private static final int MOST_SHOWN = 40;

  private final Api api;
  private final Rules rules;
  private final Map<String, Rules> byCall = new HashMap<>();
  private final Set<Rule> used = new HashSet<>();
  private final Set<String> missing = new TreeSet<>();
  private final Map<Topic, String> complaints = new LinkedHashMap<>();
  private final Set<Verb> judged = new HashSet<>();

  Verdict(Api api) {
    this.api = api;
    rules = Rules.of(api);
  }

  /** Each fault of ours needs a rule with this verb. */
  void faults(Map<Topic, String> ours, Verb verb) {
    judged.add(verb);
    ours.forEach(
        (topic, text) -> {
          if (topic.scenario().equals(Transcript.MISSING)) {
            missing.add(topic.call());
          } else if (!topic.scenario().equals(Transcript.NULL_POLICY)) {
            complainUnlessAllowed(verb, topic, text);
          }
        });
  }

  /** Stock's faults, and what either side does with a null. Our own faults are judged already. */
  void differences(Map<Topic, String> ours, Map<Topic, String> stock) {
    judged.add(Verb.UNLIKE_STOCK);
    Set<Topic> topics = new LinkedHashSet<>(stock.keySet());
    ours.keySet().stream().filter(Verdict::isPolicy).forEach(topics::add);
    for (Topic noted : topics) {
      Topic topic = isPolicy(noted) ? new Topic(noted.call(), noted.subject(), "null") : noted;
      boolean isFatal = !allowing(Verb.FATAL_TO_STOCK, topic).isEmpty();
      boolean agree = ours.containsKey(noted) && stock.containsKey(noted);
      if (agree || isFatal || missing.contains(topic.call())) {
        continue;
      }
      if (ours.containsKey(topic)) {
        used.addAll(allowing(Verb.UNLIKE_STOCK, topic));
      } else {
        String text = stock.getOrDefault(noted, "refuses null");
        complainUnlessAllowed(Verb.UNLIKE_STOCK, topic, "stock differs: " + text);
      }
    }
  }

  /** Only a run of all natives shows that a rule is no longer needed. */
  void assertNoComplaints(String purpose, boolean isWhole) throws IOException {
    List<String> lines = new ArrayList<>();
    complaints.keySet().stream()
        .filter(topic -> !followsFromThePlainCall(topic))
        .sorted(Comparator.comparing(Topic::call))
        .forEach(topic -> lines.add(complaints.get(topic)));
    if (!missing.isEmpty()) {
      String first = missing.iterator().next();
      lines.add(0, missing.size() + " natives are not exported, such as " + first);
    } else if (isWhole) {
      rules.all().stream()
          .filter(rule -> judged.contains(rule.verb()) && !used.contains(rule))
          .forEach(rule -> lines.add("Needed no longer: " + rule.line()));
    }
    Path folder = Files.createDirectories(Testbed.target().resolve("siblings"));
    Path report = Files.write(folder.resolve(api.key() + "-" + purpose + ".txt"), lines);
    if (!lines.isEmpty()) {
      String heading =
          "%d complaints, all in %s. Mend the row, or describe the parameter in %s.txt, or put the"
              + " start of the line there under a comment with the reason.";
      Stream<String> shown =
          Stream.concat(
              Stream.of(heading.formatted(lines.size(), report, api.key())),
              lines.stream().limit(MOST_SHOWN));
      fail(String.join("\n", shown.toList()));
    }
  }

  private static boolean isPolicy(Topic topic) {
    return topic.scenario().equals(Transcript.NULL_POLICY);
  }

  private boolean followsFromThePlainCall(Topic topic) {
    String plain = Scenario.PLAIN.toString();
    return !topic.scenario().equals(plain)
        && Stream.of(Judge.CALL, topic.subject())
            .anyMatch(subject -> complaints.containsKey(new Topic(topic.call(), subject, plain)));
  }

  private List<Rule> allowing(Verb verb, Topic topic) {
    return byCall
        .computeIfAbsent(topic.call(), rules::forCall)
        .allowing(verb, topic.subject(), topic.scenario());
  }

  private void complainUnlessAllowed(Verb verb, Topic topic, String text) {
    List<Rule> allowing = allowing(verb, topic);
    used.addAll(allowing);
    if (allowing.isEmpty()) {
      complaints.putIfAbsent(topic, verb + " " + topic + "    " + text);
    }
  }
}
