package jcudars.compilers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerCompile;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerCreate;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerDestroy;
import static jcuda.nvptxcompiler.JNvPTXCompiler.nvPTXCompilerGetVersion;
import static jcuda.nvptxcompiler.nvPTXCompileResult.NVPTXCOMPILE_ERROR_COMPILATION_FAILURE;
import static jcuda.nvptxcompiler.nvPTXCompileResult.NVPTXCOMPILE_ERROR_COMPILER_INVOCATION_INCOMPLETE;
import static jcuda.nvptxcompiler.nvPTXCompileResult.NVPTXCOMPILE_ERROR_INVALID_COMPILER_HANDLE;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import jcuda.nvptxcompiler.JNvPTXCompiler;
import jcuda.nvptxcompiler.nvPTXCompilerHandle;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;

/** NVIDIA's real PTX compiler, which is linked into our library and needs no GPU. */
class PtxCompilerTest {
  private static final byte[] PTX = SavedText.PLAIN.bytesOf(SavedText.PTX);
  private static final String HOPPER = "--gpu-name=sm_90";

  private static final Output<nvPTXCompilerHandle> PROGRAM =
      new Output<>(
          JNvPTXCompiler::nvPTXCompilerGetCompiledProgramSize,
          JNvPTXCompiler::nvPTXCompilerGetCompiledProgram);
  private static final Output<nvPTXCompilerHandle> ERROR_LOG =
      new Output<>(
          JNvPTXCompiler::nvPTXCompilerGetErrorLogSize, JNvPTXCompiler::nvPTXCompilerGetErrorLog);
  private static final Output<nvPTXCompilerHandle> INFO_LOG =
      new Output<>(
          JNvPTXCompiler::nvPTXCompilerGetInfoLogSize, JNvPTXCompiler::nvPTXCompilerGetInfoLog);

  @ChildTest(on = Backend.NONE)
  void isTheLastOfCuda12AndTakesItsPtx() {
    int[] major = {-1};
    int[] minor = {-1};
    ok(nvPTXCompilerGetVersion(major, minor));
    assertEquals("12.9", major[0] + "." + minor[0]);
    String newest = ".version 8.8\n.target sm_120\n.address_size 64\n.visible .entry f() {ret;}\n";
    byte[] cubin = PROGRAM.read(compiled(newest.getBytes(ISO_8859_1), "--gpu-name=sm_120"));
    assertContains(new String(cubin, ISO_8859_1), ".text.f");
  }

  @ChildTest(on = Backend.NONE)
  void compilesForVoltaAndHopper() {
    for (int architecture : new int[] {70, 90}) {
      byte[] cubin = PROGRAM.read(compiled(PTX, "--gpu-name=sm_" + architecture));
      Output.assertCubinFor(architecture, cubin);
      assertContains(new String(cubin, ISO_8859_1), ".text.answer");
    }
  }

  /** The getter of an empty log writes a NUL although the size is 0. */
  @ChildTest(on = Backend.NONE)
  void anEmptyLogFitsAnEmptyArray() {
    nvPTXCompilerHandle compiler = compiled(PTX, HOPPER);
    assertEquals(0, ERROR_LOG.read(compiler).length);
    assertEquals(0, INFO_LOG.read(compiler).length);
  }

  @ChildTest(on = Backend.NONE)
  void logsWhatItDidWhenVerbose() {
    assertContains(text(INFO_LOG, compiled(PTX, HOPPER, "--verbose")), "'answer' for 'sm_90'");
  }

  @ChildTest(on = Backend.NONE)
  void logsWhyCompilationFailed() {
    nvPTXCompilerHandle compiler =
        created(SavedText.PTX.replace("ret;", "retire;").getBytes(UTF_8));
    assertEquals(NVPTXCOMPILE_ERROR_COMPILATION_FAILURE, compile(compiler, HOPPER));
    assertContains(text(ERROR_LOG, compiler), "line 8", "retire");
    PROGRAM.assertFails(NVPTXCOMPILE_ERROR_COMPILER_INVOCATION_INCOMPLETE, compiler);
  }

  /** NVIDIA's compiler crashes on any byte outside ASCII. */
  @ChildTest(on = Backend.NONE)
  void junkAnywhereFailsAndTheNextCompilationWorks() {
    for (String junk : List.of("junk ", "\u0001\u0002", "€", "<html>\n")) {
      assertDoesNotCompile((junk + SavedText.PTX).getBytes(UTF_8));
      assertDoesNotCompile((SavedText.PTX + junk).getBytes(UTF_8));
    }
    assertDoesNotCompile(SavedText.PTX.getBytes(UTF_16));
    Output.assertCubinFor(90, PROGRAM.read(compiled(PTX, HOPPER)));
  }

  @ChildTest(on = Backend.NONE, environment = "LC_ALL=C")
  void everySavedFormGivesTheSameProgram() {
    byte[] plain = PROGRAM.read(compiled(PTX, HOPPER));
    for (SavedText form : SavedText.values()) {
      for (String end : List.of("", "\0")) {
        byte[] ptx = (form.of(SavedText.PTX) + end).getBytes(UTF_8);
        byte[] original = ptx.clone();
        assertArrayEquals(plain, PROGRAM.read(compiled(ptx, HOPPER)), form.name());
        assertArrayEquals(original, ptx, "The caller's array changed");
      }
    }
  }

  @ChildTest(on = Backend.NONE)
  void readsNoMorePtxThanItsLength() {
    nvPTXCompilerHandle compiler = new nvPTXCompilerHandle();
    for (long length : new long[] {-1, PTX.length + 1, 1L << 32}) {
      assertRefused(() -> nvPTXCompilerCreate(compiler, length, PTX), "ptxCode");
    }
    assertEquals(new nvPTXCompilerHandle(), compiler);
    ok(nvPTXCompilerCreate(compiler, PTX.length, (SavedText.PTX + "junk").getBytes(UTF_8)));
    ok(compile(compiler, HOPPER));
  }

  @ChildTest(on = Backend.NONE)
  void optionsMayBeLongerThanTheirCountButNotShorter() {
    nvPTXCompilerHandle compiler = created(PTX);
    String[] options = {HOPPER, "--no-such-option"};
    assertRefused(() -> nvPTXCompilerCompile(compiler, 3, options), "compileOptions");
    assertRefused(() -> nvPTXCompilerCompile(compiler, -1, options), "compileOptions");
    assertThrowsSaying(
        NullPointerException.class,
        () -> nvPTXCompilerCompile(compiler, 0, null),
        "Parameter 'compileOptions' is null for nvPTXCompilerCompile");
    ok(nvPTXCompilerCompile(compiler, 1, options));
    Output.assertCubinFor(90, PROGRAM.read(compiler));
  }

  @ChildTest(on = Backend.NONE)
  void aNullOptionIsRefused() {
    assertThrowsSaying(
        NullPointerException.class, () -> compile(created(PTX), HOPPER, null), "compileOptions");
  }

  @ChildTest(on = Backend.NONE)
  void destroyingClearsTheHandle() {
    nvPTXCompilerHandle compiler = compiled(PTX, HOPPER);
    ok(nvPTXCompilerDestroy(compiler));
    assertEquals(new nvPTXCompilerHandle(), compiler);
    assertEquals(NVPTXCOMPILE_ERROR_INVALID_COMPILER_HANDLE, nvPTXCompilerDestroy(compiler));
    assertEquals(NVPTXCOMPILE_ERROR_INVALID_COMPILER_HANDLE, compile(compiler, HOPPER));
    for (Output<nvPTXCompilerHandle> output : List.of(PROGRAM, ERROR_LOG, INFO_LOG)) {
      output.assertFails(NVPTXCOMPILE_ERROR_INVALID_COMPILER_HANDLE, compiler);
    }
  }

  private static void assertDoesNotCompile(byte[] ptx) {
    nvPTXCompilerHandle compiler = created(ptx);
    assertEquals(NVPTXCOMPILE_ERROR_COMPILATION_FAILURE, compile(compiler, HOPPER));
    assertContains(text(ERROR_LOG, compiler), "fatal");
    ok(nvPTXCompilerDestroy(compiler));
  }

  private static nvPTXCompilerHandle created(byte[] ptx) {
    nvPTXCompilerHandle compiler = new nvPTXCompilerHandle();
    ok(nvPTXCompilerCreate(compiler, ptx.length, ptx));
    return compiler;
  }

  private static int compile(nvPTXCompilerHandle compiler, String... options) {
    return nvPTXCompilerCompile(compiler, options.length, options);
  }

  private static nvPTXCompilerHandle compiled(byte[] ptx, String... options) {
    nvPTXCompilerHandle compiler = created(ptx);
    assertEquals(0, compile(compiler, options), () -> text(ERROR_LOG, compiler));
    return compiler;
  }

  private static String text(Output<nvPTXCompilerHandle> log, nvPTXCompilerHandle compiler) {
    return new String(log.read(compiler), UTF_8);
  }
}
