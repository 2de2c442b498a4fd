package jcudars.maths;

import static jcuda.jcusparse.JCusparse.cusparseCreate;
import static jcuda.jcusparse.JCusparse.cusparseDestroy;
import static jcuda.jcusparse.JCusparse.cusparseSetPointerMode;
import static jcuda.jcusparse.JCusparse.cusparseSetStream;
import static jcuda.jcusparse.cusparseOperation.CUSPARSE_OPERATION_NON_TRANSPOSE;
import static jcuda.jcusparse.cusparsePointerMode.CUSPARSE_POINTER_MODE_HOST;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.jcusparse.JCusparse;
import jcuda.jcusparse.cusparseHandle;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** What the tests of cuSPARSE share. In a call's name, {@code ?} is the precision's letter. */
abstract class Sparse {
  static final int N = 6;
  static final int PLAIN = CUSPARSE_OPERATION_NON_TRANSPOSE;
  private static final int BUFFER = 16 << 20;

  final long[] bytes = {-1};
  final int[] count = {-1};
  cusparseHandle handle;
  Pointer buffer;
  Precision p;
  Matrix a;
  Matrix x;
  Matrix y;
  Matrix alpha;
  Matrix beta;
  Csr csr;

  @BeforeEach
  void create() {
    handle = new cusparseHandle();
    ok(cusparseCreate(handle));
    ok(cusparseSetStream(handle, OnDevice.newStream()));
    buffer = OnDevice.allocate(BUFFER);
  }

  @AfterEach
  void destroy() {
    ok(cusparseDestroy(handle));
  }

  /** Reports every test and precision that fails. */
  void in(List<Precision> precisions, Runnable... tests) {
    assertAll(
        Stream.of(tests).flatMap(test -> precisions.stream().map(each -> () -> run(each, test))));
  }

  private void run(Precision precision, Runnable test) {
    p = precision;
    a = Csr.banded(p, N);
    csr = Csr.of(p, a);
    x = p.random(N, 1);
    y = p.random(N, 1);
    alpha = p.random(1, 1);
    beta = p.random(1, 1);
    ok(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST));
    test.run();
  }

  void call(String name, Object... arguments) {
    Object[] all = Stream.concat(Stream.of(handle), Stream.of(arguments)).toArray();
    ByName.call(JCusparse.class, "cusparse" + name.replace("?", p.name()), all);
  }

  /** Asks for the size of the buffer, and then makes the call with it. */
  void buffered(String query, String name, Object... arguments) {
    bytes[0] = -1;
    call(query, arguments, bytes);
    assertTrue(bytes[0] >= 0 && bytes[0] <= BUFFER, query);
    call(name, arguments, buffer);
  }

  Matrix update(Matrix product, Matrix old) {
    return product.scaled(alpha).plus(old.scaled(beta));
  }
}
