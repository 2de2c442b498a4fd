package jcudars.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One scenario for each member of a union that an added call takes. */
final class UnionScenarios {
  /** The values of a tag, by a pattern of its path. */
  private static final Map<String, List<Integer>> TAGS =
      Map.of(
          "nodeParams\\.type", List.of(0, 1, 3, 4, 5, 6, 7, 10, 11, 13),
          ".*onfig\\.attrs\\[1]\\.id", List.of(0, 1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16),
          "memHandleDesc\\.type", List.of(2, 8));

  private UnionScenarios() {}

  static List<Scenario> of(Call call) {
    List<Scenario> scenarios = new ArrayList<>();
    for (Arguments.Slot slot : new Arguments(call, Style.BUFFERS).slots()) {
      String path = slot.path();
      TAGS.entrySet().stream()
          .filter(tag -> path.matches(tag.getKey()))
          .flatMap(tag -> tag.getValue().stream())
          .map(
              tag ->
                  Scenario.usual(call, "tag " + tag, Scenario.Kind.SUCCESS, a -> a.set(path, tag)))
          .forEach(scenarios::add);
    }
    return scenarios;
  }
}
