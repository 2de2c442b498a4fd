package jcudars.coverage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import jcudars.harness.Api;
import jcudars.harness.Backend;
import jcudars.harness.CallLog;
import jcudars.harness.MathsLibrary;
import jcudars.harness.Platform;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs after all the others, and alone, to judge what they called. */
@Isolated
@Order(Integer.MAX_VALUE)
class CallCoverageTest {
  @Test
  void everyNativeWasCalledByAPassingTestThatChecksValues() {
    assumeWholeSuiteRan(Backend.DOUBLE, Backend.NONE);
    Set<String> uncalled = new TreeSet<>();
    for (Api api : Api.all()) {
      Set<String> names = namesOf(api);
      List.of(CallLog.values()).forEach(log -> names.removeAll(log.called(api)));
      uncalled.addAll(names);
    }
    assertEquals(Set.of(), uncalled, uncalled.size() + " natives were never called");
  }

  /** The recorder reaches every native by reflection, so only this notices a lost test. */
  @ParameterizedTest
  @MethodSource("jcudars.harness.Api#all")
  void realWorkWithoutAGpuReachesItsNatives(Api api) throws IOException {
    assumeWholeSuiteRan(Backend.DOUBLE, Backend.NONE);
    assertReaches(api, CallLog.WORKED);
  }

  @ParameterizedTest
  @MethodSource("jcudars.harness.Api#all")
  void realWorkOnTheGpuReachesItsNatives(Api api) throws IOException {
    assumeTrue(Backend.hasGpu(), "This machine has no GPU");
    assumeWholeSuiteRan(Backend.GPU);
    assumeTrue(
        MathsLibrary.all().stream().allMatch(library -> library.real(13).isPresent()),
        "The floors are for a machine with all of CUDA 13 and cuDNN");
    assertReaches(api, CallLog.ON_GPU);
  }

  /** Leaves the names in target/coverage. */
  private static void assertReaches(Api api, CallLog log) throws IOException {
    Set<String> reached = namesOf(api);
    reached.retainAll(log.called(api));
    String name = api.key() + "." + log;
    Path folder = Files.createDirectories(Testbed.target().resolve("coverage"));
    Files.write(folder.resolve(name), reached);

    Properties floors = new Properties();
    try (InputStream in = CallCoverageTest.class.getResourceAsStream("floors.properties")) {
      floors.load(in);
    }
    String listed = floors.getProperty(name);
    assertNotNull(listed, "floors.properties needs a line for " + name);
    assumeTrue(listed.matches("[1-9]\\d*"), listed);
    int floor = Integer.parseInt(listed);
    assertTrue(reached.size() >= floor, name + " fell from " + floor + " to " + reached.size());
  }

  private static Set<String> namesOf(Api api) {
    Set<String> names = new TreeSet<>();
    api.ownNatives().forEach(method -> names.add(Api.callName(method.getName())));
    // Every library has these, and only those that make handles or memory ask them.
    names.removeAll(List.of("currentContext", "isCapturing"));
    return names;
  }

  private static void assumeWholeSuiteRan(Backend... backends) {
    assumeTrue(Platform.name().equals("linux-x86_64"), "The whole suite runs only on linux-x86_64");
    assumeTrue(List.of(backends).stream().allMatch(Backend::isSelected), "A backend was left out");
    List<Class<?>> leftOut = Selection.leftOut();
    assumeTrue(leftOut.isEmpty(), () -> "Only part of the suite ran, without " + leftOut.get(0));
  }
}
