package jcudars.bench;

import static jcudars.bench.Checks.require;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import jcudars.bench.Binding.Api;
import jcudars.bench.HostData.Kind;
import jcudars.bench.Workloads.Style;

/**
 * One Java contender, driven by tools/bench, whose worker.py describes the protocol.
 *
 * <p>Arguments: the contender, the PTX file, {@code gpu} or {@code test-driver}, and {@code serve},
 * {@code program} or {@code start}.
 */
public final class Main {
  private static final int LARGEST_COPY = 256 << 20;

  private final Workloads work;
  private final CopyCases copies;
  private final boolean kernelsRun;

  // Not every contender has the classes for these.
  private OwnCases own;
  private CallCases calls;

  private Main(Binding cuda, Workloads work, boolean kernelsRun) {
    this.work = work;
    this.kernelsRun = kernelsRun;
    copies = cuda instanceof JCudaBinding jcuda ? new CopyCases(jcuda, work) : null;
  }

  public static void main(String[] args) throws Exception {
    boolean serve = args[3].equals("serve");
    String ptx = Files.readString(Path.of(args[1]));
    Binding cuda = open(args[0], ptx, serve ? LARGEST_COPY : Workloads.PROGRAM_BYTES);
    boolean kernelsRun = args[2].equals("gpu");
    Workloads workloads = new Workloads(cuda, kernelsRun);
    if (args[3].equals("program")) {
      workloads.program();
    }
    if (!serve) {
      return;
    }
    HostData.warmUp();
    ageTheHeap();
    System.out.println("= " + Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName());
    BufferedReader requests =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    Main contender = new Main(cuda, workloads, kernelsRun);
    PlainC plain = null;
    for (String line; (line = requests.readLine()) != null; ) {
      String[] parts = line.split(" beside ");
      String[] words = parts[0].toUpperCase(Locale.ROOT).split(" ");
      double[] figures;
      if (parts.length == 1) {
        figures = contender.answer(words);
      } else {
        plain = plain == null ? new PlainC(args[1], args[2]) : plain;
        figures = plain.beside(words[0] + " " + parts[1], () -> contender.answer(words));
      }
      System.out.println(
          Arrays.stream(figures)
              .mapToObj(Double::toString)
              .collect(Collectors.joining(" ", "= ", "")));
    }
  }

  /**
   * Allocates until the young generation has been through a few collections. Before that, whoever
   * allocates also pays for the first touch of each page, which a program does only once.
   */
  private static void ageTheHeap() {
    List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
    byte[][] recent = new byte[1024][];
    while (collectors.stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum() < 4) {
      Arrays.setAll(recent, unused -> new byte[1024]);
    }
  }

  private static Binding open(String contender, String ptx, long capacity)
      throws ReflectiveOperationException {
    switch (contender) {
      case "stock", "stock25", "release", "natives", "ours", "ours25":
        Binding jcuda = new JCudaBinding(ptx, capacity);
        boolean isOurs = System.getProperty("jcuda.rs.driver.version") != null;
        require(isOurs != contender.startsWith("stock"), "the wrong natives were loaded");
        boolean hasOurs = Main.class.getResource("/jcuda/rs/Gpu.class") != null;
        require(hasOurs == contender.startsWith("ours"), "the wrong classes were loaded");
        return jcuda;
      case "javacpp":
        return new JavaCppBinding(ptx, capacity);
      case "ffm":
        // By name, since it is compiled for a newer JDK than this class.
        return Class.forName("jcudars.bench.ffm.FfmBinding")
            .asSubclass(Binding.class)
            .getConstructor(String.class, long.class)
            .newInstance(ptx, capacity);
      default:
        throw new IllegalArgumentException("unknown contender " + contender);
    }
  }

  private double[] answer(String[] words) throws Exception {
    return switch (words[1]) {
      case "CASE" -> copies.answer(words);
      case "OWN" -> (own = own == null ? new OwnCases(work) : own).answer(words);
      case "CALL" -> (calls = calls == null ? new CallCases(kernelsRun) : calls).answer(words);
      default -> answerAsEveryBinding(words);
    };
  }

  private double[] answerAsEveryBinding(String[] words) throws Exception {
    int millis = Integer.parseInt(words[0]);
    if (words[1].equals("COPY")) {
      int size = Integer.parseInt(words[2]);
      return work.copy(millis, Api.valueOf(words[3]), Kind.valueOf(words[4]), size);
    }
    if (words[1].equals("SPACED")) {
      return work.spacedCopy(millis, Integer.parseInt(words[2]));
    }
    double nanoseconds =
        switch (words[1]) {
          case "DEVICE" -> work.deviceQuery(millis, Api.valueOf(words[2]));
          case "SELECT" -> work.deviceSelection(millis);
          case "SYNCHRONIZE" -> work.idleSynchronize(millis);
          case "LAUNCH" -> work.launch(millis, Kernel.valueOf(words[2]), Style.valueOf(words[3]));
          case "THREADS" -> work.launchFromThreads(millis, Integer.parseInt(words[2]));
          case "CALLBACK" -> work.callback(millis);
          case "PAUSE" -> work.pause(Integer.parseInt(words[2]));
          default -> throw new IllegalArgumentException("unknown request " + words[1]);
        };
    return new double[] {nanoseconds};
  }
}
