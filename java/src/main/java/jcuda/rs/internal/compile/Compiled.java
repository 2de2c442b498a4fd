package jcuda.rs.internal.compile;

import java.util.List;

/** What NVRTC has made of one source. */
final class Compiled {
  /** A kernel's symbol, and those of the two probes that hold its types. These may be empty. */
  static final class Entry {
    final String symbol;
    final String named;
    final String measured;

    Entry(String symbol, String named, String measured) {
      this.symbol = symbol;
      this.named = named;
      this.measured = measured;
    }
  }

  final byte[] code;
  final List<Entry> entries;
  final String log;
  final int nvrtcVersion;

  /** It is valid while NVRTC's file and the installed headers that it has read stay as they are. */
  final FileStates tools;

  final FileStates headers;

  Compiled(
      byte[] code,
      List<Entry> entries,
      String log,
      int nvrtcVersion,
      FileStates tools,
      FileStates headers) {
    this.code = code;
    this.entries = entries;
    this.log = log;
    this.nvrtcVersion = nvrtcVersion;
    this.tools = tools;
    this.headers = headers;
  }
}
