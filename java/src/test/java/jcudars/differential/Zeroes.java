package jcudars.differential;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;

/** The outputs that JCuda sets to zero when a call fails. */
public final class Zeroes {
  private static final Map<String, List<String>> BY_CALL =
      Table.lines("zeroes-on-failure.txt").stream()
          .map(line -> List.of(line.split(" ")))
          .collect(toMap(words -> words.get(0), words -> words.subList(1, words.size())));

  private Zeroes() {}

  public static List<String> of(String call) {
    return BY_CALL.getOrDefault(call, List.of());
  }
}
