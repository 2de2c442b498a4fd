package jcuda.rs;

import java.util.Collections;
import java.util.List;

/** Code that the driver can load, and what is known of its kernels. */
final class Compiled {
  final byte[] code;
  final List<String> symbols;

  /** For each symbol, what {@link Mangling} reads, or nothing. */
  final List<String> signatures;

  final String log;

  Compiled(byte[] code, List<String> symbols, List<String> signatures, String log) {
    this.code = code;
    this.symbols = symbols;
    this.signatures = signatures;
    this.log = log;
  }

  static Compiled readyMade(byte[] code, String symbol) {
    return new Compiled(code, Collections.singletonList(symbol), Collections.singletonList(""), "");
  }
}
