package jcuda.rs.internal.compile;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Splits a file into declarations, without expanding its macros or deciding its conditions. */
final class Outline {
  private static final int DEEPEST_SCOPE = 200;
  private static final Set<String> CLASS_KEYS = setOf("struct class union enum");
  private static final Set<String> BEFORE_A_BODY = setOf(") const noexcept override final & try");
  private static final Set<String> AFTER_A_NAME = setOf("; , = [ ( { : final");
  private static final Set<String> FIXED =
      setOf("typedef using namespace template const constexpr");
  private static final Set<String> NO_NAMES =
      setOf(
          "void bool char short int long float double signed unsigned const volatile auto struct"
              + " class union enum operator decltype sizeof alignas noexcept throw __attribute__"
              + " __declspec __align__ public private protected typename");

  /** Empty if the file's brackets do not match. */
  final List<Declaration> declarations = new ArrayList<>();

  private final Macros macros;
  private final List<Token> tokens = new ArrayList<>();

  /** For each opening bracket, the index of the closing one. */
  private final int[] partners;

  Outline(String file, Macros macros) {
    this.macros = macros;
    keepOneWayThroughConditions(Token.all(file));
    partners = new int[tokens.size()];
    if (matchBrackets()) {
      scope(0, tokens.size(), declarations, 0, false);
    }
  }

  private static Set<String> setOf(String words) {
    return new HashSet<>(Arrays.asList(words.split(" ")));
  }

  /** Where the branches of an {@code #if} each open a bracket, only the first may count. */
  private void keepOneWayThroughConditions(List<Token> all) {
    Deque<Integer> depthsAtIf = new ArrayDeque<>();
    int depth = 0;
    int skippedFrom = Integer.MAX_VALUE;
    boolean skipsOneBranch = false;
    for (Token token : all) {
      boolean isSkipping = depthsAtIf.size() >= skippedFrom;
      if (token.kind != Token.Kind.DIRECTIVE) {
        if (!isSkipping) {
          tokens.add(token);
          depth += opens(token) ? 1 : closes(token) ? -1 : 0;
        }
        continue;
      }
      List<Token> parts = token.parts();
      String word = parts.isEmpty() ? "" : parts.get(0).text;
      if (word.startsWith("if")) {
        depthsAtIf.push(depth);
        if (!isSkipping && parts.size() == 2 && parts.get(1).is("0")) {
          skippedFrom = depthsAtIf.size();
          skipsOneBranch = true;
        }
      } else if (word.startsWith("el") && !depthsAtIf.isEmpty()) {
        if (skippedFrom == depthsAtIf.size() && skipsOneBranch) {
          skippedFrom = Integer.MAX_VALUE;
        } else if (!isSkipping && depth != depthsAtIf.peek()) {
          skippedFrom = depthsAtIf.size();
          skipsOneBranch = false;
        }
      } else if (word.equals("endif")) {
        skippedFrom = skippedFrom == depthsAtIf.size() ? Integer.MAX_VALUE : skippedFrom;
        depthsAtIf.poll();
      }
    }
  }

  private static boolean opens(Token token) {
    return token.is("(") || token.is("[") || token.is("{");
  }

  private static boolean closes(Token token) {
    return token.is(")") || token.is("]") || token.is("}");
  }

  private boolean matchBrackets() {
    Deque<Integer> open = new ArrayDeque<>();
    for (int i = 0; i < tokens.size(); i++) {
      partners[i] = i;
      if (opens(tokens.get(i))) {
        open.push(i);
      } else if (closes(tokens.get(i))) {
        if (open.isEmpty() || !"() [] {}".contains(text(open.peek()) + text(i))) {
          return false;
        }
        partners[open.pop()] = i;
      }
    }
    return open.isEmpty();
  }

  private String text(int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index).text : "";
  }

  private boolean isWord(int index) {
    return index >= 0 && index < tokens.size() && tokens.get(index).kind == Token.Kind.WORD;
  }

  private void scope(int from, int to, List<Declaration> found, int depth, boolean isClass) {
    for (int at = from; at < to && depth < DEEPEST_SCOPE; ) {
      int opening = openingOfNamespace(at, to);
      if (opening >= 0) {
        scope(opening + 1, partners[opening], found, depth + 1, false);
        at = partners[opening] + 1;
      } else if (text(at).equals(";") || (isClass && isWord(at) && text(at + 1).equals(":"))) {
        at += text(at).equals(";") ? 1 : 2;
      } else {
        Declaration declaration = new Declaration();
        int end = endOfMacro(at, declaration);
        end = Math.min(to, end > at ? end : read(at, to, declaration, depth, isClass));
        describe(declaration, at, end);
        found.add(declaration);
        at = end;
      }
    }
  }

  /** The brace of a namespace or an {@code extern "C"} that starts here, or -1. */
  private int openingOfNamespace(int at, int to) {
    int next = text(at).equals("inline") ? at + 1 : at;
    if (text(next).equals("namespace")) {
      while (next < to && (isWord(next) || text(next).equals("::"))) {
        next++;
      }
    } else if (text(at).equals("extern") && text(at + 1).startsWith("\"")) {
      next = at + 2;
    } else {
      return -1;
    }
    return next < to && text(next).equals("{") ? next : -1;
  }

  /** Passes a macro that stands for declarations, and so needs no semicolon. */
  private int endOfMacro(int at, Declaration declaration) {
    if (!isWord(at) || !macros.statements.contains(text(at))) {
      return at;
    }
    boolean hasArguments = macros.hasParameters(text(at)) && text(at + 1).equals("(");
    int end = hasArguments ? partners[at + 1] + 1 : at + 1;
    if (text(end).equals("{")) {
      return at;
    }
    declaration.isUsedUnnamed = true;
    declaration.isIndispensable = macros.indispensable.contains(text(at));
    return end;
  }

  /** Returns the index after the declaration that starts at {@code from}. */
  private int read(int from, int to, Declaration declaration, int depth, boolean isMember) {
    int at = afterTemplateHeads(from, to);
    boolean isTemplate = at > from;
    declaration.isUsedUnnamed |= isTemplate && text(from + 2).equals(">");
    boolean hasParameters = false;
    boolean hasValue = false;
    String classKey = null;
    int initialisers = -1;
    for (; at < to && !text(at).equals(";"); at = partners[at] + 1) {
      String word = text(at);
      if (word.equals("operator")) {
        declaration.isUsedUnnamed = true;
        while (at + 1 < to && !opens(tokens.get(at + 1))) {
          at++;
        }
      } else if (word.equals("=")) {
        hasValue = true;
      } else if (word.equals(",")) {
        hasValue = false;
      } else if (hasValue) {
        continue;
      } else if (word.equals("(")) {
        declaration.isQualified |= !hasParameters && isQualifiedName(at - 1);
        hasParameters = true;
        if (text(at + 1).equals("*") && isWord(at + 2)) {
          declaration.names.add(text(at + 2));
        }
      } else if (word.equals(":") && hasParameters && classKey == null && initialisers < 0) {
        initialisers = at;
      } else if (word.equals("{")) {
        boolean followsHead = BEFORE_A_BODY.contains(text(at - 1)) && !text(at - 1).equals("final");
        boolean isBody =
            initialisers >= 0
                ? !isWord(at - 1) && !text(at - 1).equals(">")
                : hasParameters && (classKey == null || followsHead);
        if (isBody) {
          declaration.body = tokens.get(initialisers >= 0 ? initialisers : at).start;
          declaration.isIndispensable = false;
          return partners[at] + 1;
        } else if ("enum".equals(classKey)) {
          tokens.subList(at, partners[at]).forEach(token -> declaration.names.add(token.text));
        } else if (classKey != null) {
          scope(at + 1, partners[at], declaration.members, depth + 1, true);
        }
      } else if (CLASS_KEYS.contains(word)) {
        classKey = classKey == null ? word : classKey;
      } else if (isWord(at) && initialisers < 0) {
        boolean isSpecialised =
            isTemplate && text(at + 1).equals("<") && isSpecialisation(at, classKey);
        declaration.isIndispensable |= isSpecialised;
        if (!NO_NAMES.contains(word) && (AFTER_A_NAME.contains(text(at + 1)) || isSpecialised)) {
          declaration.names.add(word);
        }
      }
    }
    declaration.isMutable =
        !hasParameters
            && classKey == null
            && tokens.subList(from, Math.min(at, to)).stream()
                .noneMatch(each -> FIXED.contains(each.text));
    // A field has its place in the class, and a directive or an assertion has no name.
    boolean isField = isMember && !hasParameters && !text(from).equals("static");
    boolean isDirective = text(from).equals("using") && text(from + 1).equals("namespace");
    declaration.isIndispensable |= isField || isDirective || text(from).equals("static_assert");
    return at + 1;
  }

  /** Whether the word before a {@code <} names the class or variable that is being declared. */
  private boolean isSpecialisation(int at, String classKey) {
    int next = afterArguments(at + 1, tokens.size());
    return text(next).equals("=")
        || (classKey != null && text(next).matches("[{:]|final") && !followsColon(at));
  }

  /** Whether it is in a list of bases. */
  private boolean followsColon(int at) {
    int before = at;
    while (before > 0 && !CLASS_KEYS.contains(text(before)) && !text(before).equals(":")) {
      before--;
    }
    return text(before).equals(":");
  }

  private boolean isQualifiedName(int at) {
    return text(at - 1).equals("::") || (text(at - 1).equals("~") && text(at - 2).equals("::"));
  }

  private int afterTemplateHeads(int from, int to) {
    int at = from;
    while (at < to && text(at).equals("template") && text(at + 1).equals("<")) {
      at = afterArguments(at + 1, to);
    }
    return at;
  }

  private int afterArguments(int opening, int to) {
    int at = opening;
    for (int open = 0;
        at < to && !text(at).equals(";") && !text(at).equals("{");
        at = partners[at] + 1) {
      open += text(at).equals("<") ? 1 : text(at).equals(">") ? -1 : 0;
      if (open == 0) {
        return at + 1;
      }
    }
    return at;
  }

  private void describe(Declaration declaration, int from, int to) {
    declaration.start = tokens.get(from).start;
    declaration.end = tokens.get(to - 1).end();
    for (int at = from; at < to; at++) {
      if (isWord(at)) {
        declaration.words.add(text(at));
        // A host function may hold a lambda for the GPU.
        boolean isInBody = declaration.body >= 0 && tokens.get(at).start > declaration.body;
        declaration.isForGpu |= !isInBody && macros.annotations.contains(text(at));
      }
      declaration.launchesKernels |=
          text(at).equals("<") && text(at + 1).equals("<") && text(at + 2).equals("<");
    }
    declaration.isIndispensable |=
        declaration.members.isEmpty() && declaration.words.contains("virtual");
  }
}
