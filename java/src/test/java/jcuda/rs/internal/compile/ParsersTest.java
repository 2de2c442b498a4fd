package jcuda.rs.internal.compile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** Our parsers read right input rightly, and survive seeded damage to it without an exception. */
class ParsersTest {
  private static final int ROUNDS = Integer.getInteger("jcuda.test.fuzz", 3000);

  private static final String SOURCE =
      """
      #include "one.h" // #include "comment.h"
      /* #include "block.h"
      */ # include <two.h>
      const char *raw = R"x(
      #include "raw.h"
      )x", *text = "#include \\"text.h\\"";
      #if __has_include(<three.h>) && 1'000
      #include \\
         "four.h"
      #else
      #define GPU __device__
      #endif
      namespace n { template <class T> struct S : B<T> { S() : x{1} {} GPU int f(); int x; }; }
      extern "C" { int host(int a) { return a < 1 ? '}' : a; } }
      template <> struct S<int> {}; enum E { A, B };
      __global__ void k(n::S<E> s) { s.f(); }
      int main() { k<<<1, 1>>>({}); }
      """;

  private static final String PTX =
      """
      .version 8.0 // .entry comment()
      .extern .func (.param .b32 r) vprintf(.param .b64 p);
      .const .align 4 .b8 table[8] = {1, 0};
      .global .attribute(.managed) .align 4 .f32 gain;
      .visible .entry none() { ret; }
      .visible .entry k(.param .u64 .ptr .global .align 4 a, .param .f32 b, .param .align 8 .b8 c[8])
      .maxntid 64, 1, 1 { ld.global.u32 %r1, [gain]; }
      .global .u32 last;
      """;

  /** Cuts, repeats, moves and changes pieces. A failure names the round, which is the seed. */
  private static void fuzz(byte[] sample, ThrowingConsumer<byte[]> parser) {
    for (int seed = 0; seed < ROUNDS; seed++) {
      Random random = new Random(seed * 7919L);
      StringBuilder text = new StringBuilder(new String(sample, ISO_8859_1));
      for (int edits = 1 + random.nextInt(4); edits > 0 && text.length() > 0; edits--) {
        int at = random.nextInt(text.length());
        int end = Math.min(text.length(), at + 1 + random.nextInt(12));
        switch (random.nextInt(seed % 2 == 0 ? 6 : 2)) {
          case 0 -> text.setCharAt(at, (char) random.nextInt(256));
          case 1 -> text.setCharAt(at, text.charAt(random.nextInt(text.length())));
          case 2 -> text.delete(at, end);
          case 3 -> text.insert(random.nextInt(text.length()), text.substring(at, end));
          case 4 -> text.insert(at, text.substring(at, end).repeat(random.nextInt(300)));
          default -> text.setLength(at);
        }
      }
      try {
        parser.accept(text.toString().getBytes(ISO_8859_1));
      } catch (Throwable failure) {
        throw new AssertionError("Round " + seed, failure);
      }
    }
  }

  private static void fuzz(String sample, ThrowingConsumer<String> parser) {
    fuzz(sample.getBytes(ISO_8859_1), bytes -> parser.accept(new String(bytes, ISO_8859_1)));
  }

  @Test
  void symbols() {
    String kernel = "_ZN2ns5scaleIfLi3EEEvPKT_3VecIS1_Li3EEPFviE";
    String probe = "_Z17__jcuda_signatureIFvPK12__jcuda_someILi16ELi8ELi0EEiXadL_Z1gEEfEEvv";
    assertEquals("ns::scale<float, 3>", Mangling.nameOf(kernel));
    assertEquals(
        "[const float*, Vec<float, 3>, void(int)*]", Mangling.parametersOf(kernel).toString());
    assertEquals("[const struct*, int, null]", Mangling.parametersOf(probe).toString());
    assertEquals(8, Mangling.parametersOf(probe).get(0).target.alignment());
    for (String sample : List.of(kernel, probe)) {
      fuzz(
          sample,
          symbol -> {
            assertTrue(Mangling.nameOf(symbol).length() <= Math.max(500, symbol.length()));
            Mangling.parametersOf(symbol).stream()
                .filter(type -> type != null)
                .forEach(CType::alignment);
          });
    }
  }

  @Test
  void ptx() {
    Symbols symbols = Symbols.of(PTX.getBytes(ISO_8859_1));
    assertEquals(List.of("none", "k"), symbols.kernels);
    assertEquals(List.of("table", "gain", "last"), symbols.variables);
    assertEquals(List.of("table"), symbols.constants);
    assertEquals("[.u64, float, ?]", symbols.parameters.get("k").toString());
    fuzz(PTX.getBytes(ISO_8859_1), ptx -> new Code(ptx, "k").parameters(0, new int[] {8, 4, 8}));
  }

  @Test
  void includes() {
    assertEquals(
        List.of("one.h", "two.h", "three.h", "four.h"),
        Include.allIn(SOURCE).stream().map(each -> each.name).toList());
    fuzz(
        SOURCE,
        text -> {
          for (Include each : Include.allIn(text)) {
            assertTrue(
                each.name == null
                    || text.substring(each.start + 1, each.end - 1).equals(each.name));
          }
        });
  }

  @Test
  void hostCodeKeepsEveryLineInItsPlace() {
    String kept = withoutHostCode(SOURCE);
    assertEquals(
        List.of(true, true, false, false),
        List.of(
            kept.contains("S<int>"),
            kept.contains("enum E"),
            kept.contains("host("),
            kept.contains("main")));
    fuzz(
        SOURCE,
        text -> {
          String cleaned = SourceText.cleaned(text);
          assertEquals(
              cleaned.replaceAll("[^\n]", " "), withoutHostCode(text).replaceAll("[^\n]", " "));
        });
  }

  private static String withoutHostCode(String text) {
    Unit unit = Program.of(text).unit();
    HostCode hostCode = new HostCode(unit, List.of("k"));
    hostCode.cutFor(Diagnostic.allIn("kernel.cu(13): error: one\n  x\n  " + " ".repeat(58) + "^"));
    return hostCode.textOf(unit.parts.get(0));
  }

  @Test
  void logs() {
    String log =
        """
        a b.cu(3): error: namespace "std" has no member "vector"
          \tstd::vector<int> v;
          \t     ^
                  detected during instantiation of "void f<T>() [with T=int]" at line 9 of c.h

        a b.cu(4): warning #177-D: variable "error" was declared but never referenced
        ptxas fatal   : Unresolved extern function '_Z1fi'
        1 error detected in the compilation of "x".\
        """;
    List<Diagnostic> all = Diagnostic.allIn(log);
    assertEquals(List.of(true, false, true), all.stream().map(each -> each.isError).toList());
    assertEquals(
        List.of("vector", 6, "c.h", "f"),
        List.of(
            all.get(0).unknownName(),
            all.get(0).positions.get(0).column,
            all.get(0).positions.get(1).file,
            all.get(2).names().get(0)));
    Unit unit = Program.of("").unit();
    fuzz(log, text -> new Prelude(unit).mend(Diagnostic.allIn(text)));
  }

  @ChildTest(
      on = Backend.NONE,
      classes = Classes.OWN,
      nvrtc = {12, 13},
      allJdks = false,
      environment = "JCUDA_KERNEL_CACHE=0",
      timeoutSeconds = 120)
  void cubinsAndCacheEntries() throws IOException {
    String source =
        "namespace n { struct S { float2 v[3]; S *next; }; static __constant__ S table[2]; }\n"
            + "__global__ void k(n::S s) { *s.next = n::table[1]; }";
    Job job = new Job(Program.of(source), List.of("k"), new Target(90, 13_000, false));
    Code code = new Code(List.of(job), List.of());
    String symbol = code.symbolOfVariable("n::table");
    assertEquals(64, code.typeOfVariable(symbol).size);
    assertTrue(code.isConstant(symbol));
    List<String> members = new ArrayList<>();
    code.layoutOf(0, 0)
        .members()
        .forEach(each -> members.add(each.type.kind + " " + each.name + "@" + each.offset));
    assertEquals(List.of("ARRAY v@0", "POINTER next@24"), members);

    byte[] cubin = job.forLayouts(List.of("__jcuda_layout<n::S>")).run().code;
    fuzz(cubin, Symbols::of);
    fuzz(cubin, Layouts::read);
    byte[] entry = KernelCache.encode(code.results.get(0));
    assertArrayEquals(entry, KernelCache.encode(KernelCache.decode(entry)));
    fuzz(
        entry,
        bytes -> {
          try {
            KernelCache.decode(bytes).tools.areCurrent();
          } catch (IOException miss) {
            // That is how damage should end.
          }
        });
  }
}
