package jcuda.rs.check;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** The findings by name, for people and for scripts. */
final class Report {
  private static final String ROW = "%-10s %-8s %s";
  private static final int DETAIL_WIDTH = 80;

  private final Map<String, Finding> findings = new LinkedHashMap<>();

  /** Returns whether checks that depend on this one can go ahead. */
  boolean add(String name, Finding finding) {
    findings.put(name, finding);
    return finding.status == Finding.Status.OK || finding.status == Finding.Status.WARNING;
  }

  boolean passed() {
    return findings.values().stream().noneMatch(finding -> finding.status == Finding.Status.FAILED);
  }

  String text() {
    StringJoiner text = new StringJoiner(System.lineSeparator());
    findings.forEach(
        (name, finding) -> {
          String status = finding.status.name();
          boolean loud = finding.fix != null;
          addRow(text, name, loud ? status : status.toLowerCase(Locale.ROOT), finding.detail);
          if (loud) {
            addRow(text, "", "fix:", finding.fix);
          }
        });
    return text.add(passed() ? "JCuda works here." : "JCuda does not work here yet.").toString();
  }

  String json() {
    Map<String, Object> checks = new LinkedHashMap<>();
    findings.forEach((name, finding) -> checks.put(name, finding.fields));
    Map<String, Object> whole = new LinkedHashMap<>();
    whole.put("ok", passed());
    whole.put("checks", checks);
    return Json.of(whole);
  }

  /** Wraps between words only, so that a path can still be copied. */
  private static void addRow(StringJoiner text, String name, String status, String detail) {
    boolean first = true;
    for (String paragraph : detail.split("\n")) {
      for (String rest = paragraph; !rest.isEmpty(); first = false) {
        int end = endOfLine(rest);
        text.add(
            String.format(ROW, first ? name : "", first ? status : "", rest.substring(0, end)));
        rest = rest.substring(end).trim();
      }
    }
  }

  private static int endOfLine(String text) {
    if (text.length() <= DETAIL_WIDTH) {
      return text.length();
    }
    int space = text.lastIndexOf(' ', DETAIL_WIDTH);
    if (space <= 0) {
      space = text.indexOf(' ', DETAIL_WIDTH);
    }
    return space < 0 ? text.length() : space;
  }
}
