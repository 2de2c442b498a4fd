package jcuda.rs.check;

import java.util.Arrays;

/**
 * What {@code java -jar jcuda-rs.jar} runs: says whether JCuda works here and, if not, what to do.
 * Run on a program's class path, it also finds what shadows the jar there, and checks the siblings.
 */
public final class SelfCheck {
  private static final int PASSED = 0;
  private static final int FAILED = 1;
  private static final int MISUSED = 2;

  private static final String USAGE =
      "Usage: java -jar jcuda-rs.jar [--json]\n"
          + "Checks the natives, CUDA and the GPUs, and runs a small kernel.\n"
          + "The exit status is 0 if no check failed, and 1 if one did.";

  private SelfCheck() {}

  public static void main(String[] args) {
    System.exit(run(args));
  }

  private static int run(String[] args) {
    if (Arrays.equals(args, new String[] {"--help"})) {
      System.out.println(USAGE);
      return PASSED;
    }
    boolean json = Arrays.equals(args, new String[] {"--json"});
    if (args.length > 0 && !json) {
      System.err.println(USAGE);
      return MISUSED;
    }
    // Each library is reported by itself, which a class that fails to load would prevent.
    System.setProperty("jcuda.eager", "false");
    Report report = new Report();
    if (InstallCheck.run(report)) {
      new CudaCheck(report).run();
    }
    System.out.println(json ? report.json() : report.text());
    return report.passed() ? PASSED : FAILED;
  }
}
