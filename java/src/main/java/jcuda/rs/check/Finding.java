package jcuda.rs.check;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The result of one check. */
final class Finding {
  enum Status {
    OK,
    /** Some programs will work, and some may not. */
    WARNING,
    FAILED,
    /** An earlier failure leaves nothing to check. */
    SKIPPED
  }

  static final String SEE_THE_MANUAL = "see docs/troubleshooting.md";

  final Status status;
  final String detail;

  /** What the user should do, or null if nothing is wrong. */
  final String fix;

  /** The JSON form, in which {@code cause} is a stable name for what is wrong. */
  final Map<String, Object> fields = new LinkedHashMap<>();

  private Finding(Status status, String cause, String detail, String fix) {
    this.status = status;
    this.detail = detail;
    this.fix = fix;
    with("status", status.name().toLowerCase(Locale.ROOT)).with("cause", cause);
    with("detail", detail).with("fix", fix);
  }

  static Finding of(Status status, String cause, String detail, String fix) {
    return new Finding(status, cause, detail, fix);
  }

  static Finding ok(String detail) {
    return new Finding(Status.OK, null, detail, null);
  }

  static Finding warning(String cause, String detail, String fix) {
    return new Finding(Status.WARNING, cause, detail, fix);
  }

  static Finding failed(String cause, String detail, String fix) {
    return new Finding(Status.FAILED, cause, detail, fix);
  }

  static Finding skipped(String reason) {
    return new Finding(Status.SKIPPED, null, reason, null);
  }

  /** Takes apart the first line of a load error, which has the form "cause; fix." */
  static Finding unloadable(Status status, String cause, Throwable error) {
    Throwable root = error.getCause() == null ? error : error.getCause();
    String sentence = String.valueOf(root.getMessage()).split("\\R", 2)[0].replaceAll("\\.$", "");
    int split = sentence.lastIndexOf("; ");
    return split < 0
        ? new Finding(status, cause, sentence, SEE_THE_MANUAL)
        : new Finding(status, cause, sentence.substring(0, split), sentence.substring(split + 2));
  }

  String fixOr(String otherwise) {
    return fix == null ? otherwise : fix;
  }

  /** Adds a fact for scripts, unless it is null. */
  Finding with(String name, Object value) {
    if (value != null) {
      fields.put(name, value);
    }
    return this;
  }
}
