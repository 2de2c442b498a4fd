package jcudars.differential;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import jcudars.harness.MathsLibrary;
import jcudars.harness.Platform;
import jcudars.harness.Testbed;

/** A child's side of the recording libraries. The protocol is in recorder.h. */
public final class Recorder {
  public static final String OPENS_BUFFERS = "--add-opens=java.base/java.nio=ALL-UNNAMED";

  private static final String FILE = "recorder.journal";
  private static final int ROUND = 0;
  private static final int LOG_LENGTH = 8;
  private static final int PRESETS = 16;
  private static final int LOG = PRESETS + (1 << 16);
  private static final int SIZE = LOG + (1 << 20);

  private final ByteBuffer journal;

  /** One call that reached CUDA, with what it was given and what it wrote, by path. */
  public record Entry(String symbol, Map<String, String> given, Map<String, String> written) {}

  /** Must exist before the first call to CUDA. */
  public Recorder() {
    try (RandomAccessFile file = new RandomAccessFile(FILE, "rw")) {
      journal = file.getChannel().map(MapMode.READ_WRITE, 0, SIZE).order(ByteOrder.nativeOrder());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Puts the recorder in the place of a child's driver, runtime and maths libraries. */
  public static Child under(Child child, int runtimeVersion) {
    assumeTrue(
        Platform.name().equals("linux-x86_64") && !Platform.isEmulated(),
        "The recorder is built for Linux x86-64 only");
    child.on(Backend.DOUBLE, runtimeVersion);
    MathsLibrary.all().forEach(library -> child.library(library, maths(runtimeVersion)));
    return child
        .onlyRecorded()
        .driver(folder().resolve(Platform.driverFile()))
        .runtime(folder().resolve(runtimeVersion + "/" + Platform.runtimeFile(runtimeVersion)))
        .environment("CUDA_RECORDER_FILE", FILE)
        .options(OPENS_BUFFERS);
  }

  /** With the functions of CUDA 13's driver and runtime. */
  public static Child underNewest(Child child) {
    return under(child, 13).driver(folder().resolve("newest").resolve(Platform.driverFile()));
  }

  /** The folder of the recording maths libraries of CUDA 12 or 13. */
  public static Path maths(int version) {
    return mathsFolder().resolve(Integer.toString(version));
  }

  public static Path mathsFolder() {
    return Testbed.path("recorder-maths");
  }

  static Path folder() {
    return Testbed.path("recorder");
  }

  /** Makes the recorder forget everything. Of two presets for one output, the first wins. */
  public void start(List<String> presets) {
    journal.putLong(ROUND, journal.getLong(ROUND) + 1).putLong(LOG_LENGTH, 0);
    journal.put(PRESETS, ("\n" + String.join("\n", presets) + "\n\0").getBytes(US_ASCII));
  }

  /** The calls since the start. */
  public List<Entry> entries() {
    byte[] log = new byte[(int) journal.getLong(LOG_LENGTH)];
    journal.get(LOG, log);
    List<Entry> entries = new ArrayList<>();
    for (String line : new String(log, US_ASCII).lines().toList()) {
      String[] words = line.split(" ");
      if (words[0].equals("call")) {
        entries.add(new Entry(words[1], new LinkedHashMap<>(), new LinkedHashMap<>()));
      } else {
        Entry entry = entries.get(entries.size() - 1);
        (words[0].equals("in") ? entry.given : entry.written).put(words[1], words[2]);
      }
    }
    return entries;
  }
}
