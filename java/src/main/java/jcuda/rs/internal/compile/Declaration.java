package jcuda.rs.internal.compile;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A declaration in a namespace or a class, as far as its tokens tell. */
final class Declaration {
  /** How much of it the compiler is shown. */
  enum Extent {
    ALL,
    /** A function without its body, so that overloads and a class's layout stay as they are. */
    HEAD,
    NOTHING
  }

  /** Its characters in the file. */
  int start;

  int end;

  /** Where a function's body or initialisers begin, or -1. */
  int body = -1;

  /** The names that it may declare, and all that it mentions. */
  final Set<String> names = new HashSet<>();

  final Set<String> words = new HashSet<>();
  final List<Declaration> members = new ArrayList<>();

  /** Whether it or a member has {@code __device__} or the like. */
  boolean isForGpu;

  /** Whether it may be used with no mention of its name, as an operator is. */
  boolean isUsedUnnamed;

  /** Whether other code would silently mean something else without it. */
  boolean isIndispensable;

  /** Whether it defines what a class or a namespace has declared, and so cannot be a head alone. */
  boolean isQualified;

  /** Whether it is a variable that may change, which no kernel can use, and which may be huge. */
  boolean isMutable;

  boolean launchesKernels;
  Extent extent = Extent.ALL;

  /** The errors for which it was cut. */
  final List<Diagnostic> errors = new ArrayList<>();
}
