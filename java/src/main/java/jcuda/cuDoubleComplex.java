package jcuda;

/** A complex number of two doubles, with the arithmetic of C's cuComplex.h. */
public class cuDoubleComplex {
  /** The real part. */
  public double x;

  /** The imaginary part. */
  public double y;

  private cuDoubleComplex() {}

  /** Returns a number with these parts. */
  public static cuDoubleComplex cuCmplx(double r, double i) {
    cuDoubleComplex number = new cuDoubleComplex();
    number.x = r;
    number.y = i;
    return number;
  }

  /** Returns the real part. */
  public static double cuCreal(cuDoubleComplex x) {
    return x.x;
  }

  /** Returns the imaginary part. */
  public static double cuCimag(cuDoubleComplex x) {
    return x.y;
  }

  /** Returns the conjugate. */
  public static cuDoubleComplex cuConj(cuDoubleComplex x) {
    return cuCmplx(x.x, -x.y);
  }

  /** Returns the sum. */
  public static cuDoubleComplex cuCadd(cuDoubleComplex x, cuDoubleComplex y) {
    return cuCmplx(x.x + y.x, x.y + y.y);
  }

  /** Returns the product. */
  public static cuDoubleComplex cuCmul(cuDoubleComplex x, cuDoubleComplex y) {
    return cuCmplx(x.x * y.x - x.y * y.y, x.x * y.y + x.y * y.x);
  }

  /** Returns the quotient. */
  public static cuDoubleComplex cuCdiv(cuDoubleComplex x, cuDoubleComplex y) {
    // Scaled first, so that the squares neither overflow nor vanish.
    double scale = 1 / (Math.abs(y.x) + Math.abs(y.y));
    cuDoubleComplex divisor = cuCmplx(y.x * scale, y.y * scale);
    cuDoubleComplex product = cuCmul(cuCmplx(x.x * scale, x.y * scale), cuConj(divisor));
    double inverse = 1 / (divisor.x * divisor.x + divisor.y * divisor.y);
    return cuCmplx(product.x * inverse, product.y * inverse);
  }

  /** Returns the magnitude. */
  public static double cuCabs(cuDoubleComplex x) {
    return Math.hypot(x.x, x.y);
  }

  @Override
  public String toString() {
    return "(" + x + "," + y + ")";
  }
}
