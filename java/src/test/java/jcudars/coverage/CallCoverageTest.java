package jcudars.coverage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.Set;
import jcudars.harness.Api;
import jcudars.harness.Backend;
import jcudars.harness.CallLog;
import jcudars.harness.Platform;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** Runs after all the others, and alone, to judge what they called. */
@Isolated
@Order(Integer.MAX_VALUE)
class CallCoverageTest {
  @Test
  void everyNativeWasCalledByAPassingTestThatChecksValues() {
    assumeTrue(Platform.name().equals("linux-x86_64"), "The whole suite runs only on linux-x86_64");
    assumeTrue(
        Backend.DOUBLE.isSelected() && Backend.NONE.isSelected(), "Some backends were left out");
    List<Class<?>> leftOut = Selection.leftOut();
    assumeTrue(leftOut.isEmpty(), () -> "Only part of the suite ran, without " + leftOut.get(0));

    Set<String> called = CallLog.called();
    List<String> uncalled =
        Api.all().stream()
            .flatMap(api -> api.nativeMethods().stream())
            .map(method -> method.getDeclaringClass().getName() + "." + method.getName())
            .filter(name -> !called.contains(name))
            .sorted()
            .toList();
    assertEquals(List.of(), uncalled, uncalled.size() + " natives were never called");
  }
}
