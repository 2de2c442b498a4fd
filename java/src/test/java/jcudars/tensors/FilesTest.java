package jcudars.tensors;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.rs.Type.BF16;
import static jcuda.rs.Type.C128;
import static jcuda.rs.Type.F32;
import static jcuda.rs.Type.I32;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.rs.Gpu;
import jcuda.rs.Type;
import jcuda.rs.maths.Ops;
import jcuda.rs.maths.Tensor;
import jcudars.harness.ChildTest;

/** .npy and safetensors files. NumPyTest has those that NumPy itself writes and reads. */
class FilesTest {
  private Path file;

  @ChildTest(allJdks = false)
  void filesAreReadRefusedAndReplaced() throws IOException {
    file = Files.createTempDirectory("tensors").resolve("some file");
    try (Gpu gpu = Gpu.open();
        Ops o = Ops.on(gpu)) {
      wrongFilesTakeNoMemory(o);
      assertEquals(0, gpu.peakBytes());
      filesOfOthersAreRead(o);
      ourFilesAreReadBack(new Trial(o, "files", 0));
      aFailedWriteLeavesTheOldFile(o);
    }
  }

  private Path write(byte[] start, byte[] header, int... data) throws IOException {
    ByteBuffer all =
        ByteBuffer.allocate(start.length + header.length + data.length).put(start).put(header);
    Arrays.stream(data).forEach(value -> all.put((byte) value));
    return Files.write(file, all.array());
  }

  private Path npy(String type, String shape, int... data) throws IOException {
    byte[] header =
        ("{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + ", }  \n")
            .getBytes(UTF_8);
    return write(
        ("\u0093NUMPY\1\0" + (char) (header.length % 256) + (char) (header.length / 256))
            .getBytes(ISO_8859_1),
        header,
        data);
  }

  private Path safetensors(String json, int... data) throws IOException {
    byte[] header = json.replace('\'', '"').getBytes(UTF_8);
    return write(
        ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(header.length).array(),
        header,
        data);
  }

  private static void assertNoNpy(Ops o, Path file, String cause) {
    assertThrowsSaying(IOException.class, () -> o.readNpy(file), file.toString(), cause);
  }

  private static void assertNoSafetensors(Ops o, Path file, String cause) {
    assertThrowsSaying(IOException.class, () -> o.readSafetensors(file), file.toString(), cause);
  }

  private void wrongFilesTakeNoMemory(Ops o) throws IOException {
    assertNoNpy(o, npy("'<f4'", "(1000000000,)", 1, 2, 3), "cut short");
    assertNoNpy(o, npy("'<f4'", "(4294967296, 4294967296)"), "shape");
    assertNoNpy(o, npy("'<f4'", "(-1,)"), "negative");
    assertNoNpy(o, npy("'|O'", "()"), "cannot hold its type '|O'");
    assertNoNpy(o, npy("[('x', '<f4')]", "()"), "records");
    assertNoNpy(o, npy("'<f4'", "(".repeat(10_000)), "records");
    assertNoNpy(
        o,
        write("\u0093NUMPY\2\0".getBytes(ISO_8859_1), new byte[0], -1, -1, -1, -1),
        "claims 4294967295");
    assertNoNpy(o, Files.writeString(file, "PK\3\4 and so on"), "archive");
    assertNoSafetensors(o, file, "archive");
    assertNoNpy(o, Files.writeString(file, ""), "magic not found");
    assertNoSafetensors(o, file, "too short");
    assertNoSafetensors(
        o, Files.writeString(file, "version 1 of a pointer to a large file"), "header claims");
    String one = "{'x':{'dtype':'%s','shape':[%d],'data_offsets':[0,%d]}}";
    assertNoSafetensors(o, safetensors(one.formatted("U8", 1 << 30, 1 << 30), 1), "cut short");
    assertNoSafetensors(o, safetensors(one.formatted("F32", 2, 4), 1, 2, 3, 4), "invalid");
    assertNoSafetensors(o, safetensors(one.formatted("U8", 1, 1), 1, 2), "belong to no tensor");
    assertNoSafetensors(o, safetensors(one.formatted("F8_E4M3", 1, 1), 1), "x's type F8_E4M3");
  }

  private void filesOfOthersAreRead(Ops o) throws IOException {
    assertArrayEquals(
        new int[] {0x01020304, -2},
        o.readNpy(npy("'>i4'", "(2,)", 1, 2, 3, 4, -1, -1, -1, -2)).toInts());
    assertArrayEquals(
        new float[] {1, -2},
        o.readNpy(npy("'>c8'", "()", 0x3f, 0x80, 0, 0, 0xc0, 0, 0, 0)).toFloats());
    assertArrayEquals(new long[] {3, 0}, o.readNpy(npy("'<f8'", "(3, 0)")).shape());
    assertArrayEquals(
        new byte[] {0, 1}, o.readNpy(npy("'|b1'", "(2,)", 0, 7)).array().asBytes().toArray());
    Map<String, Tensor> unaligned =
        o.readSafetensors(
            safetensors(
                "{'__metadata__':{'format':'pt'},'b':{'dtype':'I32','shape':[],'data_offsets':[1,5]},'a':{'dtype':'I8','shape':[1],'data_offsets':[0,1]}}"
                    + " ",
                9,
                7,
                0,
                0,
                0));
    assertEquals(List.of("a", "b"), List.copyOf(unaligned.keySet()));
    assertArrayEquals(new int[] {7}, unaligned.get("b").toInts());
    assertEquals(Map.of(), o.readSafetensors(safetensors("{}")));
  }

  private void ourFilesAreReadBack(Trial t) throws IOException {
    Map<String, Host> values = new HashMap<>();
    Map<String, Tensor> tensors = new HashMap<>();
    for (Type type : Trial.ORDERED) {
      String name = type + " \"\u00e9\ud83d\ude00\"\r\n\0";
      values.put(
          name, t.wild(type, true, t.any(List.of(new long[0], new long[] {0}, new long[] {3, 5}))));
      tensors.put(name, t.plain(values.get(name)));
      if (type != BF16) {
        t.o.writeNpy(file, tensors.get(name));
        values.get(name).assertIs(t.o.readNpy(file));
      }
    }
    t.o.writeSafetensors(file, tensors);
    Map<String, Tensor> found = t.o.readSafetensors(file);
    assertEquals(values.keySet(), found.keySet());
    values.forEach((name, host) -> host.assertIs(found.get(name)));
    int[] several = IntStream.range(0, 5_000_001).toArray();
    t.o.writeNpy(file, t.o.upload(several));
    assertArrayEquals(several, t.o.readNpy(file).toInts());
  }

  private void aFailedWriteLeavesTheOldFile(Ops o) throws IOException {
    Files.writeString(file, "old");
    Tensor closed = o.zeros(I32, 2);
    closed.close();
    assertThrowsSaying(
        IllegalStateException.class,
        () -> o.writeSafetensors(file, Map.of("a", o.zeros(F32, 2), "b", closed)),
        "is closed");
    assertRefused(() -> o.writeNpy(file, o.zeros(BF16)), "NumPy has no BF16");
    assertRefused(() -> o.writeSafetensors(file, Map.of("z", o.zeros(C128))), "no C128");
    assertRefused(
        () -> o.writeSafetensors(file, Map.of("__metadata__", o.zeros(F32))), "__metadata__");
    assertEquals("old", Files.readString(file));
    try (Stream<Path> all = Files.list(file.getParent())) {
      assertEquals(List.of(file), all.toList());
    }
  }
}
