package jcudars.siblings;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a child has found, and the call that it has in hand, for the sake of a crash or a hang. */
final class Transcript implements AutoCloseable {
  /** The scenario of a note that a native is not exported. */
  static final String MISSING = "missing";

  /** The scenario of a note that says whether a null is refused, and so is no fault by itself. */
  static final String NULL_POLICY = "null policy";

  private static final int PROGRESS_BYTES = 512;

  private final PrintWriter notes;
  private final ByteBuffer progress;

  /** The subject is a parameter's name in the header, {@code return} or {@code call}. */
  record Topic(String call, String subject, String scenario) {
    @Override
    public String toString() {
      return call + " " + subject + " " + scenario;
    }
  }

  Transcript(Path folder) throws IOException {
    notes = new PrintWriter(Files.newBufferedWriter(folder.resolve("notes")));
    try (RandomAccessFile file = new RandomAccessFile(folder.resolve("progress").toFile(), "rw")) {
      progress = file.getChannel().map(MapMode.READ_WRITE, 0, PROGRESS_BYTES);
    }
  }

  /** Of several notes on a topic, the first. */
  static Map<Topic, String> read(Path folder) throws IOException {
    Map<Topic, String> found = new LinkedHashMap<>();
    for (String line : Files.readAllLines(folder.resolve("notes"))) {
      String[] cells = line.split("\t", 4);
      found.putIfAbsent(new Topic(cells[0], cells[1], cells[2]), cells[3]);
    }
    return found;
  }

  static String lastBegun(Path folder) throws IOException {
    Path file = folder.resolve("progress");
    return Files.exists(file) ? Files.readString(file).split("\n")[0] : "none";
  }

  void begin(String call) {
    progress.put(0, (call + "\n").getBytes(US_ASCII));
  }

  void note(Binding binding, String subject, Object scenario, String text) {
    notes.println(binding.name + "\t" + subject + "\t" + scenario + "\t" + text.replace('\n', ' '));
  }

  @Override
  public void close() {
    notes.close();
  }
}
