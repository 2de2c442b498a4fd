package jcudars.maths;

import static jcuda.jcublas.JCublas2.cublasCreate;
import static jcuda.jcublas.JCublas2.cublasDestroy;
import static jcuda.jcublas.JCublas2.cublasSetPointerMode;
import static jcuda.jcublas.cublasDiagType.CUBLAS_DIAG_NON_UNIT;
import static jcuda.jcublas.cublasFillMode.CUBLAS_FILL_MODE_UPPER;
import static jcuda.jcublas.cublasOperation.CUBLAS_OP_C;
import static jcuda.jcublas.cublasOperation.CUBLAS_OP_N;
import static jcuda.jcublas.cublasPointerMode.CUBLAS_POINTER_MODE_DEVICE;
import static jcuda.jcublas.cublasPointerMode.CUBLAS_POINTER_MODE_HOST;
import static jcuda.jcublas.cublasSideMode.CUBLAS_SIDE_LEFT;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Method;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.cuComplex;
import jcuda.cuDoubleComplex;
import jcuda.jcublas.JCublas;
import jcuda.jcublas.JCublas2;
import jcuda.jcublas.cublasHandle;

/** One precision of BLAS, in one of the ways to call it. A {@code ?} in a name is its letter. */
record Blas(Way way, Precision p, cublasHandle handle) {
  enum Way {
    SCALARS_ON_HOST,
    SCALARS_ON_DEVICE,
    WIDE,
    FIRST_API
  }

  enum Flag {
    N(CUBLAS_OP_N, 'n'),
    H(CUBLAS_OP_C, 'c'),
    UPPER(CUBLAS_FILL_MODE_UPPER, 'u'),
    LEFT(CUBLAS_SIDE_LEFT, 'l'),
    NON_UNIT(CUBLAS_DIAG_NON_UNIT, 'n');

    private final int number;
    private final char letter;

    Flag(int number, char letter) {
      this.number = number;
      this.letter = letter;
    }
  }

  /** A scalar that is real in a complex call. A plain {@link Matrix} is one of the call's type. */
  record Real(Matrix value) {}

  /** Reports every way and precision that fails. */
  static void inEveryWay(Consumer<Blas> test) {
    cublasHandle handle = new cublasHandle();
    ok(cublasCreate(handle));
    ok(JCublas.cublasInit());
    assertAll(
        Stream.of(Way.values())
            .flatMap(way -> Precision.ALL.stream().map(p -> new Blas(way, p, handle)))
            .map(blas -> () -> blas.run(test)));
    ok(JCublas.cublasShutdown());
    ok(cublasDestroy(handle));
  }

  private void run(Consumer<Blas> test) {
    boolean onDevice = way == Way.SCALARS_ON_DEVICE;
    int mode = onDevice ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST;
    ok(cublasSetPointerMode(handle, mode));
    test.accept(this);
  }

  /** The letters of a call on complex vectors with a real result, or with a real factor. */
  String mixed(boolean inResult) {
    return switch (p) {
      case C -> inResult ? "Sc" : "Cs";
      case Z -> inResult ? "Dz" : "Zd";
      default -> "?";
    };
  }

  /** Memory for scalars, where the pointer mode wants it. */
  Pointer scalars(Precision type, Matrix values) {
    return way == Way.SCALARS_ON_DEVICE ? type.upload(values) : type.onHost(values);
  }

  /** Makes the call, if it exists in this way, and then expects a matrix in {@code output}. */
  void gives(Matrix expected, Pointer output, String name, Object... arguments) {
    call(name, arguments).ifPresent(status -> compare(p, expected, output, name));
  }

  /** The same for a call whose last parameter, or return value, is one number. */
  void yields(Precision type, Matrix expected, String name, Object... arguments) {
    if (way != Way.FIRST_API) {
      Pointer result = scalars(type, new Matrix(1, 1));
      call(name, with(arguments, result)).orElseThrow();
      compare(type, expected, result, name);
      return;
    }
    Matrix actual = new Matrix(1, 1);
    Object value = call(name, arguments).orElseThrow();
    if (value instanceof cuComplex z) {
      value = cuDoubleComplex.cuCmplx(z.x, z.y);
    }
    actual.re[0] = value instanceof cuDoubleComplex z ? z.x : ((Number) value).doubleValue();
    actual.im[0] = value instanceof cuDoubleComplex z ? z.y : 0;
    type.assertClose(expected, actual);
  }

  long index(String name, Object... arguments) {
    if (way == Way.FIRST_API) {
      return (int) call(name, arguments).orElseThrow();
    }
    long[] wide = {-1};
    Pointer narrow = way == Way.SCALARS_ON_HOST ? Pointer.to(new int[1]) : OnDevice.allocate(4);
    call(name, with(arguments, way == Way.WIDE ? wide : narrow)).orElseThrow();
    return way == Way.WIDE ? wide[0] : OnDevice.ints(narrow, 1)[0];
  }

  /** Empty if the call does not exist in this way, which is wrong for the plain ones. */
  Optional<Object> call(String name, Object... arguments) {
    String whole = "cublas" + name.replace("?", p.name());
    Stream<Object> converted = Stream.of(arguments).map(this::converted);
    if (way == Way.FIRST_API) {
      Optional<Object> result =
          ByName.find(JCublas.class, whole, arguments.length)
              .map(
                  method ->
                      Objects.requireNonNullElse(ByName.invoke(method, converted.toArray()), 0));
      assertEquals(0, JCublas.cublasGetError(), whole);
      return result;
    }
    Object[] all = Stream.concat(Stream.of(handle), converted).toArray();
    Stream<String> names =
        way == Way.WIDE
            ? Stream.of(whole + "_v2_64", whole + "_64", whole.replace("_new", "_64_new"))
                .filter(each -> each.contains("_64"))
            : Stream.of(whole);
    Optional<Method> method =
        names.flatMap(each -> ByName.find(JCublas2.class, each, all.length).stream()).findFirst();
    assertTrue(method.isPresent() || way == Way.WIDE, whole);
    Optional<Object> status = method.map(found -> ByName.invoke(found, all));
    status.ifPresent(code -> assertEquals(0, code, whole + " " + way));
    return status;
  }

  private void compare(Precision type, Matrix expected, Pointer output, String name) {
    assertAll(name + " " + p + " " + way, () -> type.assertHolds(expected, output));
  }

  private Object converted(Object argument) {
    if (argument instanceof Flag flag) {
      return way == Way.FIRST_API ? (Object) flag.letter : (Object) flag.number;
    }
    Precision type = argument instanceof Real ? p.real() : p;
    if ((argument instanceof Real real ? real.value : argument) instanceof Matrix value) {
      return way == Way.FIRST_API ? type.byValue(value) : scalars(type, value);
    }
    return argument;
  }

  private static Object[] with(Object[] arguments, Object last) {
    return Stream.concat(Stream.of(arguments), Stream.of(last)).toArray();
  }
}
