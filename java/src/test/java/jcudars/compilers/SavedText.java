package jcudars.compilers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.UnaryOperator;

/** The ways in which editors and tools save one and the same text. */
enum SavedText {
  PLAIN(text -> text),
  BYTE_ORDER_MARK(text -> "\ufeff" + text),
  CRLF(text -> text.replace("\n", "\r\n")),
  NON_ASCII_COMMENTS(text -> "// Größe, 大小, 🚀\n" + text + "/* π */\n"),
  CR_AFTER_A_COMMENT(text -> ("// A comment must end at its CR.\n" + text).replace('\n', '\r')),
  NO_TRAILING_NEWLINE(String::stripTrailing),
  ALL_AT_ONCE(
      text -> BYTE_ORDER_MARK.of(CRLF.of(NO_TRAILING_NEWLINE.of(NON_ASCII_COMMENTS.of(text)))));

  /** PTX that needs no compiler. Its kernel {@code answer} stores 42. */
  static final String PTX =
      """
      .version 7.8
      .target sm_70
      .address_size 64
      .visible .entry answer(.param .u64 out) {
        .reg .b64 %address;
        ld.param.u64 %address, [out];
        st.u32 [%address], 42;
        ret;
      }
      """;

  private final UnaryOperator<String> save;

  SavedText(UnaryOperator<String> save) {
    this.save = save;
  }

  String of(String text) {
    return save.apply(text);
  }

  /** What {@code Files.readAllBytes} gives, so with no NUL at the end. */
  byte[] bytesOf(String text) {
    return of(text).getBytes(UTF_8);
  }
}
