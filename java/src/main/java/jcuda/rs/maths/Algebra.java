package jcuda.rs.maths;

import java.util.Arrays;
import java.util.function.Consumer;
import jcuda.rs.Type;

/** Solves with, and factorises, a matrix or each of a batch. */
final class Algebra {
  /** From here on the polar method finds singular vectors faster than QR iteration. */
  private static final int SMALLEST_FOR_POLAR = 64;

  private final Scope scope;
  private final String operation;
  private final Tensor a;
  private final long[] batch;
  private final long rows;
  private final long columns;
  private final long rank;

  Algebra(Scope scope, String operation, Tensor a) {
    if (a.rank() < 2) {
      throw new IllegalArgumentException(operation + " takes matrices, not " + a.label());
    }
    scope.requireRunning(operation);
    this.scope = scope;
    this.operation = operation;
    this.a = a;
    batch = Shapes.endingIn(a.shape, 2);
    rows = a.size(-2);
    columns = a.size(-1);
    rank = Math.min(rows, columns);
  }

  private static Type workingType(Type type) {
    return Types.widened(Types.inexactOrDouble(type));
  }

  /** Returns a copy in the layout of {@link Solver}. */
  private Tensor inColumns(Tensor matrices, Type type) {
    long count = Shapes.product(matrices.shape, 0, matrices.rank() - 2);
    return Maps.copyOf(scope, matrices.t(), type)
        .reshape(count, matrices.size(-1), matrices.size(-2));
  }

  private Tensor inColumns() {
    return inColumns(a, workingType(a.type));
  }

  /** Returns a view in which the matrices are the right way round, and have the batch's axes. */
  private static Tensor inRows(Tensor matrices, long[] batch) {
    return matrices.reshape(Shapes.endingIn(batch, 0, matrices.shape[1], matrices.shape[2])).t();
  }

  private Tensor result(Tensor inColumns) {
    return Maps.contiguous(scope, inRows(inColumns, batch));
  }

  private Tensor perMatrix(Type type, long... shape) {
    return scope.allocate(type, Shapes.spliced(shape, 0, 0, Shapes.lengthOf(batch)));
  }

  private void requireSquare() {
    if (rows != columns) {
      throw new IllegalArgumentException(operation + " takes square matrices, not " + a.label());
    }
  }

  /** An iteration over NaNs would never converge. */
  private void requireFinite(Tensor matrices) {
    if (Reduction.ANY.of(scope, Formula.of("!isfinite(a)", matrices)).toBooleans()[0]) {
      throw new ArithmeticException(operation + ": " + a.label() + " has a NaN or an infinity");
    }
  }

  private void forEach(
      Tensor matrices, String complaint, Consumer<Solver> routine, Tensor... others) {
    long failed = SolverHandles.forEach(scope, matrices, routine, others);
    if (failed >= 0) {
      String which = a.rank() == 2 ? "the matrix " : "matrix " + failed + " of ";
      throw new ArithmeticException(operation + ": " + which + a.label() + " " + complaint);
    }
  }

  /** Returns the right-hand sides as matrices. */
  private Tensor sidesOf(Tensor b) {
    Tensor sides = b.rank() == 1 ? b.newAxis(1) : b;
    if (b.rank() == 0
        || sides.size(-2) != rows
        || Shapes.broadcast(batch, Shapes.endingIn(sides.shape, 2)) == null) {
      throw new IllegalArgumentException(
          operation
              + " needs a right-hand side with the rows and the batch of "
              + a.label()
              + ", not "
              + b.label());
    }
    return sides;
  }

  Tensor solve(Tensor b) {
    requireSquare();
    Tensor sides = sidesOf(b);
    long[] both = Shapes.broadcast(batch, Shapes.endingIn(sides.shape, 2));
    Type type = Types.common(workingType(a.type), workingType(b.type));
    Tensor matrices = inColumns(a.broadcastTo(Shapes.endingIn(both, 0, rows, rows)), type);
    Tensor x = inColumns(sides.broadcastTo(Shapes.endingIn(both, 0, rows, sides.size(-1))), type);
    Tensor pivots = scope.allocate(Type.I32, matrices.shape[0], rows);
    Tensor spare = scope.allocate(Type.I32, matrices.shape[0]);
    forEach(matrices, "is singular", solver -> solver.solve(pivots, x, spare), pivots, x, spare);
    Tensor solution = Maps.contiguous(scope, inRows(x, both));
    return b.rank() == 1 ? solution.select(-1, 0) : solution;
  }

  Tensor inverse() {
    return solve(Creation.identity(scope, workingType(a.type), rows));
  }

  Tensor cholesky() {
    requireSquare();
    Tensor matrices = inColumns();
    forEach(matrices, "is not positive definite", Solver::cholesky);
    return Creation.triangle(scope, inRows(matrices, batch), true);
  }

  Qr qr() {
    Tensor matrices = inColumns();
    Tensor factors = perMatrix(matrices.type, rank);
    forEach(matrices, "has no QR factors", solver -> solver.reflect(factors), factors);
    Tensor r = Creation.triangle(scope, inRows(matrices, batch).slice(-2, 0, rank), false);
    Tensor q = Maps.contiguous(scope, matrices.slice(1, 0, rank));
    forEach(q, "has no QR factors", solver -> solver.expandReflectors(factors), factors);
    return new Qr(result(q), r);
  }

  /** The vectors are null unless they are wanted. */
  Eigen eigen(boolean wantsVectors) {
    requireSquare();
    Tensor matrices = inColumns(Creation.triangle(scope, a, true), workingType(a.type));
    requireFinite(matrices);
    Tensor values = perMatrix(Types.partOf(matrices.type), rows);
    forEach(matrices, "did not converge", solver -> solver.eigen(values, wantsVectors), values);
    return new Eigen(
        values.reshape(Shapes.endingIn(batch, 0, rows)), wantsVectors ? result(matrices) : null);
  }

  /** The vectors are null unless they are wanted. */
  Svd svd(boolean wantsVectors) {
    Svd views = svdViews(workingType(a.type), wantsVectors);
    return wantsVectors
        ? new Svd(Maps.contiguous(scope, views.u()), views.s(), Maps.contiguous(scope, views.vt()))
        : views;
  }

  private Svd svdViews(Type type, boolean wantsVectors) {
    if (rows < columns) {
      Svd turned = new Algebra(scope, operation, a.t()).svdViews(type, wantsVectors);
      return wantsVectors ? new Svd(turned.vt().t(), turned.s(), turned.u().t()) : turned;
    }
    requireFinite(a);
    Tensor values = perMatrix(Types.partOf(type), rank);
    Tensor s = values.reshape(Shapes.endingIn(batch, 0, rank));
    Tensor u = wantsVectors ? perMatrix(type, rank, rows) : null;
    Tensor v = wantsVectors ? perMatrix(type, rank, rank) : null;
    if (wantsVectors && rank >= SMALLEST_FOR_POLAR) {
      boolean[] isExact = {true};
      Consumer<Solver> polar = solver -> isExact[0] = isExact[0] && solver.fastSvd(values, u, v);
      if (SolverHandles.forEach(scope, inColumns(a, type), polar, values, u, v) < 0 && isExact[0]) {
        return new Svd(inRows(u, batch), s, adjoint(inRows(v, batch)));
      }
    }
    forEach(
        inColumns(a, type), "did not converge", solver -> solver.svd(values, u, v), values, u, v);
    return wantsVectors ? new Svd(inRows(u, batch), s, inRows(v, batch)) : new Svd(null, s, null);
  }

  private Tensor adjoint(Tensor matrices) {
    return Types.isComplex(matrices.type)
        ? Maps.contiguous(scope, Formula.of("conj(a)", matrices.t()))
        : matrices.t();
  }

  /** Singular values that rounding could have made are taken for 0, as NumPy does. */
  Tensor leastSquares(Tensor b) {
    Type type = Types.common(workingType(a.type), workingType(b.type));
    Tensor sides = Maps.contiguous(scope, sidesOf(b), type);
    double cutoff =
        Math.max(rows, columns) * (Types.partOf(type) == Type.F32 ? Math.ulp(1f) : Math.ulp(1.0));
    boolean isTall =
        rows >= columns && a.length > 0 && Arrays.equals(batch, Shapes.endingIn(sides.shape, 2));
    Tensor solution = isTall ? solveIfOfFullRank(sides, cutoff) : null;
    if (solution == null) {
      Svd svd = svdViews(type, true);
      Tensor s = svd.s().newAxis(-1);
      Tensor along = Products.matmul(scope, adjoint(svd.u()), sides);
      Maps.store(
          scope,
          Formula.of("b > c * d ? a / b : 0", along, s, s.slice(-2, 0, Math.min(1, rank)), cutoff),
          along);
      solution = Products.matmul(scope, adjoint(svd.vt()), along);
    }
    return b.rank() == 1 ? solution.select(-1, 0) : solution;
  }

  /**
   * By QR, which is many times faster. Returns null unless the norms of R and of its inverse show
   * that no singular value is near the cutoff.
   */
  private Tensor solveIfOfFullRank(Tensor sides, double cutoff) {
    Tensor joined =
        Creation.concatenate(
            scope, operation, -2, Maps.contiguous(scope, a.t(), sides.type), sides.t());
    Tensor matrices = joined.reshape(Shapes.lengthOf(batch), -1, rows);
    Tensor factors = perMatrix(sides.type, Math.min(rows, matrices.shape[1]));
    forEach(matrices, "has no QR factors", solver -> solver.reflect(factors), factors);
    Tensor top = matrices.slice(2, 0, columns);
    Tensor triangles = Creation.triangle(scope, top.slice(1, 0, columns), true);
    Tensor squares = sumOfSquares(triangles);
    if (SolverHandles.forEach(scope, triangles, Solver::invertUpperTriangle) >= 0) {
      return null;
    }
    Formula isSound = Formula.of("sqrt(a * b) * c < 0.5", squares, sumOfSquares(triangles), cutoff);
    Tensor turnedSides = top.slice(1, columns, top.shape[1]);
    return Reduction.ALL.of(scope, isSound).toBooleans()[0]
        ? Products.matmul(scope, inRows(triangles, batch), inRows(turnedSides, batch))
        : null;
  }

  private Tensor sumOfSquares(Tensor matrices) {
    return Reduction.SUM.of(scope, Formula.of("f64(abs(a)) ** 2", matrices), 1, 2);
  }
}
