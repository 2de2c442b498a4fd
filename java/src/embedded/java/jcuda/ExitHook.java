package jcuda;

/**
 * Tells a library that has given CUDA a callback that the JVM has begun to shut down. The library
 * embeds this class, and defines it in a class loader of its own.
 */
final class ExitHook extends Thread {
  private ExitHook() {
    super("jcuda-exit");
    // It lives as long as the JVM, and must not keep an application's class loader that long.
    setContextClassLoader(null);
  }

  static void add() {
    Runtime.getRuntime().addShutdownHook(new ExitHook());
  }

  @Override
  public native void run();
}
