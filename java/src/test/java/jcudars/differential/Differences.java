package jcudars.differential;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The listed ways in which our facts may differ from some other facts. A file gives a reason in
 * brackets, and under it rows of this form:
 *
 * <pre>call | variant, variant | fact | our value</pre>
 *
 * The variant {@code *} stands for each one in which the fact differs. The value {@code plain} is
 * that of {@link Observation#plainFacts}, and only with it may a fact stand for the members and
 * elements within it. An absent fact has the value {@code none}.
 */
final class Differences {
  private static final String NONE = "none";
  private static final String PLAIN = "plain";

  /** As a fact: the other side crashes or damages memory, so it is not run. */
  private static final String FATAL = "fatal";

  /** Opens a reason whose rows may pass unused, since stack contents can be right by chance. */
  private static final String BY_CHANCE = "[Uninitialised:";

  private final List<Row> rows = new ArrayList<>();
  private final Set<Row> used = new HashSet<>();
  private final List<String> complaints = new ArrayList<>();
  private final String other;

  private record Row(String call, String variant, String fact, String value) {
    boolean covers(Scenario scenario, String key) {
      boolean within = value.equals(PLAIN) && key.matches("\\Q" + fact + "\\E[.\\[*].*");
      return call.equals(scenario.call().name())
          && (variant.equals("*") || variant.equals(scenario.variant()))
          && (fact.equals(key) || within);
    }
  }

  /** Reads the files. Complaints call the other side by the given name. */
  Differences(String other, String... files) {
    this.other = other;
    for (String file : files) {
      String reason = null;
      for (String line : Table.lines(file)) {
        String[] cells = line.split(" \\| ");
        if (line.startsWith("[")) {
          reason = line;
        } else if (reason == null || cells.length != 4) {
          throw new IllegalArgumentException(
              file + " has a row without a reason or a cell: " + line);
        } else {
          for (String variant : cells[1].split(", ")) {
            add(new Row(cells[0], variant, cells[2], cells[3]), reason);
          }
        }
      }
    }
  }

  private void add(Row row, String reason) {
    rows.add(row);
    if (reason.startsWith(BY_CHANCE)) {
      used.add(row);
    }
  }

  boolean isFatal(Scenario scenario) {
    return find(scenario, FATAL).isPresent();
  }

  /** For a scenario that is fatal to the other side, the row gives what we throw. */
  void checkSurvival(Scenario scenario, Map<String, String> ours) {
    Row row = find(scenario, FATAL).orElseThrow();
    used.add(row);
    String thrown = ours.getOrDefault("thrown", NONE).split(":")[0];
    if (!row.value.equals(PLAIN) && !row.value.equals(thrown)) {
      complain(scenario, "thrown", thrown, "listed: " + row.value);
    }
  }

  void compareWithPlain(Scenario scenario, Map<String, String> ours, Map<String, String> plain) {
    compare(scenario, differing(ours, plain), ours, plain, plain);
  }

  /** Where stock is plain and we are not, the row is in the other list. */
  void compareWithStock(
      Scenario scenario,
      Map<String, String> ours,
      Map<String, String> stock,
      Map<String, String> plain) {
    Set<String> keys = differing(ours, stock);
    // When only one side throws, or only one reaches CUDA, the other facts have no counterparts.
    Stream.of("thrown", "call")
        .filter(key -> ours.containsKey(key) != stock.containsKey(key))
        .findFirst()
        .ifPresent(key -> keys.retainAll(Set.of(key)));
    keys.retainAll(differing(stock, plain));
    compare(scenario, keys, ours, stock, plain);
  }

  private static Set<String> differing(Map<String, String> one, Map<String, String> other) {
    Set<String> keys = new TreeSet<>(one.keySet());
    keys.addAll(other.keySet());
    keys.removeIf(key -> Objects.equals(one.get(key), other.get(key)));
    return keys;
  }

  private void compare(
      Scenario scenario,
      Set<String> keys,
      Map<String, String> ours,
      Map<String, String> theirs,
      Map<String, String> plain) {
    for (String key : keys) {
      String value = ours.getOrDefault(key, NONE);
      Optional<Row> row = find(scenario, key);
      if (row.isEmpty()) {
        complain(scenario, key, value, other + ": " + theirs.getOrDefault(key, NONE));
        continue;
      }
      used.add(row.get());
      String pinned =
          row.get().value.equals(PLAIN) ? plain.getOrDefault(key, NONE) : row.get().value;
      if (!value.equals(pinned)) {
        complain(scenario, key, value, "listed: " + pinned);
      }
    }
  }

  /** Each difference that is not listed, and each row that no longer occurs. */
  List<String> complaints() {
    List<String> all = new ArrayList<>(complaints);
    rows.stream().filter(row -> !used.contains(row)).forEach(row -> all.add("Stale: " + row));
    return all;
  }

  private Optional<Row> find(Scenario scenario, String key) {
    return rows.stream()
        .filter(row -> row.call.equals(scenario.call().name()) && row.covers(scenario, key))
        .findFirst();
  }

  private void complain(Scenario scenario, String key, String value, String instead) {
    complaints.add(String.join(" | ", scenario.id(), key, value) + "   <- " + instead);
  }
}
