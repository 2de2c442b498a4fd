package jcuda;

/** A complex number of two floats, with the arithmetic of C's cuComplex.h. */
public class cuComplex {
  /** The real part. */
  public float x;

  /** The imaginary part. */
  public float y;

  private cuComplex() {}

  /** Returns a number with these parts. */
  public static cuComplex cuCmplx(float r, float i) {
    cuComplex number = new cuComplex();
    number.x = r;
    number.y = i;
    return number;
  }

  /** Returns the real part. */
  public static float cuCreal(cuComplex x) {
    return x.x;
  }

  /** Returns the imaginary part. */
  public static float cuCimag(cuComplex x) {
    return x.y;
  }

  /** Returns the conjugate. */
  public static cuComplex cuConj(cuComplex x) {
    return cuCmplx(x.x, -x.y);
  }

  /** Returns the sum. */
  public static cuComplex cuCadd(cuComplex x, cuComplex y) {
    return cuCmplx(x.x + y.x, x.y + y.y);
  }

  /** Returns the product. */
  public static cuComplex cuCmul(cuComplex x, cuComplex y) {
    return cuCmplx(x.x * y.x - x.y * y.y, x.x * y.y + x.y * y.x);
  }

  /** Returns the quotient. */
  public static cuComplex cuCdiv(cuComplex x, cuComplex y) {
    // Scaled first, so that the squares neither overflow nor vanish.
    float scale = 1 / (Math.abs(y.x) + Math.abs(y.y));
    cuComplex divisor = cuCmplx(y.x * scale, y.y * scale);
    cuComplex product = cuCmul(cuCmplx(x.x * scale, x.y * scale), cuConj(divisor));
    float inverse = 1 / (divisor.x * divisor.x + divisor.y * divisor.y);
    return cuCmplx(product.x * inverse, product.y * inverse);
  }

  /** Returns the magnitude. */
  public static float cuCabs(cuComplex x) {
    return (float) Math.hypot(x.x, x.y);
  }

  @Override
  public String toString() {
    return "(" + x + "," + y + ")";
  }
}
