package jcudars.compilers;

import static jcuda.nvrtc.JNvrtc.nvrtcCompileProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcCreateProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcGetProgramLogSize;
import static jcuda.nvrtc.nvrtcResult.NVRTC_SUCCESS;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jcuda.nvrtc.nvrtcProgram;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Kernels;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Kernel source compiles as people save it, and text comes back intact, in any locale. */
class SavedSourceTest {
  private static final String HEADER = "#pragma once\n#define ANSWER \\\n  4242\n";
  private static final String SOURCE =
      """
      #include "answer.h"
      extern "C" __global__ void answer(int *out) { *out = ANSWER; }
      """;
  private static final String FOREIGN = "Größe 大小 🚀";

  @ChildTest(
      on = Backend.NONE,
      nvrtc = {12, 13},
      environment = "LC_ALL=C.UTF-8")
  void textIsUtf8InAUtf8Locale() {
    assertTextIsUtf8BothWays();
  }

  @ChildTest(
      on = Backend.NONE,
      nvrtc = {12, 13},
      environment = "LC_ALL=C")
  void textIsUtf8InAnAsciiLocale() {
    assertTextIsUtf8BothWays();
  }

  @ChildTest(
      on = Backend.NONE,
      nvrtc = {12, 13},
      environment = "LC_ALL=C.UTF-8")
  void anIncludePathMayHoldAnyCharacter() throws IOException {
    Path folder = Files.createDirectory(Path.of(FOREIGN).toAbsolutePath());
    Files.write(folder.resolve("answer.h"), SavedText.CRLF.bytesOf(HEADER));
    assertContains(Kernels.ptx(SOURCE, "-I" + folder), "4242");
    assertContains(Kernels.ptx(SOURCE, "--include-path=" + folder), "4242");
  }

  /** There Java cannot even name the folder, but a path from a setting can still lead to it. */
  @EnabledOnOs(OS.LINUX)
  @ChildTest(on = Backend.NONE, environment = "LC_ALL=C")
  void anIncludePathMayHoldAnyCharacterInAnAsciiLocale() throws Exception {
    Files.writeString(Path.of("answer.h"), HEADER);
    Files.writeString(Path.of("move.sh"), "mkdir '%1$s' && mv answer.h '%1$s'".formatted(FOREIGN));
    assertEquals(0, new ProcessBuilder("sh", "move.sh").start().waitFor());
    assertContains(Kernels.ptx(SOURCE, "-I" + FOREIGN), "4242");
  }

  private static void assertTextIsUtf8BothWays() {
    assertEverySavedFormGivesTheSamePtx();
    assertLogComesBackIntact();
    // The UTF-8 of U+1F680, which JNI's own encoding would spell in six bytes.
    String rocket = "240, 159, 154, 128";
    assertContains(Kernels.ptx("__device__ char text[] = \"🚀\";"), rocket);
    assertContains(Kernels.ptx("__device__ char text[] = TEXT;", "-DTEXT=\"🚀\""), rocket);
  }

  private static void assertEverySavedFormGivesTheSamePtx() {
    String plain = ptx(SavedText.PLAIN);
    assertContains(plain, "4242");
    for (SavedText form : SavedText.values()) {
      assertEquals(plain, ptx(form), form.name());
    }
  }

  private static void assertLogComesBackIntact() {
    nvrtcProgram program = new nvrtcProgram();
    ok(nvrtcCreateProgram(program, "#error " + FOREIGN + " end", "größe.cu", 0, null, null));
    assertNotEquals(NVRTC_SUCCESS, nvrtcCompileProgram(program, 0, null));
    String log = Kernels.log(program);
    assertContains(log, "größe.cu(1)", FOREIGN + " end");

    long[] size = {-1};
    ok(nvrtcGetProgramLogSize(program, size));
    assertEquals(size[0] - 1, SavedText.PLAIN.bytesOf(log).length);
  }

  private static String ptx(SavedText form) {
    nvrtcProgram program = new nvrtcProgram();
    String[] headers = {form.of(HEADER)};
    ok(nvrtcCreateProgram(program, form.of(SOURCE), null, 1, headers, new String[] {"answer.h"}));
    return Kernels.ptx(Kernels.compile(program));
  }
}
