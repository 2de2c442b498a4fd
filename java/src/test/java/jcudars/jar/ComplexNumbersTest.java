package jcudars.jar;

import static org.junit.jupiter.api.Assertions.assertEquals;

import jcuda.cuComplex;
import jcuda.cuDoubleComplex;
import org.junit.jupiter.api.Test;

class ComplexNumbersTest {
  @Test
  void arithmeticSurvivesPartsWhoseSquaresOverflow() {
    cuComplex large = cuComplex.cuCmplx(3e30f, 4e30f);
    assertEquals(5e30f, cuComplex.cuCabs(large), 1e24f);
    cuComplex quotient = cuComplex.cuCdiv(cuComplex.cuCmul(large, cuComplex.cuCmplx(1, 2)), large);
    assertEquals(1, quotient.x, 1e-6);
    assertEquals(2, quotient.y, 1e-6);

    cuDoubleComplex huge = cuDoubleComplex.cuCmplx(3e300, 4e300);
    assertEquals(5e300, cuDoubleComplex.cuCabs(huge), 1e286);
    cuDoubleComplex sum = cuDoubleComplex.cuCadd(huge, cuDoubleComplex.cuConj(huge));
    assertEquals(-0.96, cuDoubleComplex.cuCdiv(sum, huge).y, 1e-14);
  }
}
