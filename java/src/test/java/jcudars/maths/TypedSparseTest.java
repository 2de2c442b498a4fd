package jcudars.maths;

import static jcuda.jcusparse.JCusparse.cusparseCreateBsrsm2Info;
import static jcuda.jcusparse.JCusparse.cusparseCreateBsrsv2Info;
import static jcuda.jcusparse.JCusparse.cusparseCreateColorInfo;
import static jcuda.jcusparse.JCusparse.cusparseCreateCsrilu02Info;
import static jcuda.jcusparse.JCusparse.cusparseDestroyColorInfo;
import static jcuda.jcusparse.JCusparse.cusparseXcsrilu02_zeroPivot;
import static jcuda.jcusparse.cusparseAction.CUSPARSE_ACTION_NUMERIC;
import static jcuda.jcusparse.cusparseCsr2CscAlg.CUSPARSE_CSR2CSC_ALG1;
import static jcuda.jcusparse.cusparseDirection.CUSPARSE_DIRECTION_ROW;
import static jcuda.jcusparse.cusparseStatus.CUSPARSE_STATUS_ZERO_PIVOT;
import static jcudars.harness.Statuses.ok;
import static jcudars.maths.ByName.several;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.jcusparse.JCusparse;
import jcuda.jcusparse.bsric02Info;
import jcuda.jcusparse.bsrilu02Info;
import jcuda.jcusparse.bsrsm2Info;
import jcuda.jcusparse.bsrsv2Info;
import jcuda.jcusparse.csric02Info;
import jcuda.jcusparse.csrilu02Info;
import jcuda.jcusparse.cusparseColorInfo;
import jcuda.jcusparse.cusparseMatDescr;

/** cuSPARSE's calls that have a type letter, against plain Java. */
class TypedSparseTest extends Sparse {
  private static final int BY_ROWS = CUSPARSE_DIRECTION_ROW;
  private static final int BLOCKS = N / 2;

  private Object[] described(Csr matrix) {
    return several(Csr.general(), matrix.onDevice()[0], matrix.onDevice()[1], matrix.onDevice()[2]);
  }

  /** In blocks of two by two, whose number it leaves in {@code count}. */
  private Csr blocked(Csr matrix) {
    Csr blocks = Csr.room(p, N);
    cusparseMatDescr general = Csr.general();
    call(
        "Xcsr2bsrNnz",
        BY_ROWS,
        N,
        N,
        general,
        matrix.pattern(),
        2,
        general,
        blocks.onDevice()[1],
        Pointer.to(count));
    call("?csr2bsr", BY_ROWS, N, N, described(matrix), 2, described(blocks));
    return blocks;
  }

  private Matrix unblocked(Csr blocks, int number) {
    Csr back = Csr.room(p, N);
    call("?bsr2csr", BY_ROWS, BLOCKS, BLOCKS, described(blocks), 2, described(back));
    assertEquals(4 * number, OnDevice.ints(back.onDevice()[1], N + 1)[N]);
    return back.read();
  }

  @OnGpu
  void formatsAreConverted() {
    in(
        Precision.ALL,
        () -> {
          call("?nnz", BY_ROWS, N, N, Csr.general(), p.upload(a), N, buffer, Pointer.to(count));
          assertEquals(csr.count(), count[0]);
          Csr flipped = Csr.room(p, N);
          Object[] conversion = {p.dataType, CUSPARSE_ACTION_NUMERIC, 0, CUSPARSE_CSR2CSC_ALG1};
          Object[] all =
              Stream.of(several(N, N, csr.count()), csr.arrays(), flipped.arrays(), conversion)
                  .flatMap(Stream::of)
                  .toArray();
          buffered("Csr2cscEx2_bufferSize", "Csr2cscEx2", all);
          p.assertClose(a.transposed(), flipped.read());
          Pointer starts = OnDevice.allocate(4 * (N + 1));
          call("Xcsr2coo", csr.onDevice()[1], csr.count(), N, buffer, 0);
          call("Xcoo2csr", buffer, csr.count(), N, starts, 0);
          assertArrayEquals(csr.starts(), OnDevice.ints(starts, N + 1));
        },
        () -> p.assertClose(a, unblocked(blocked(csr), 7)),
        () -> {
          Csr blocks = Csr.room(p, N);
          Csr back = Csr.room(p, N);
          cusparseMatDescr general = Csr.general();
          call("?csr2gebsr_bufferSize", BY_ROWS, N, N, described(csr), 2, 3, count);
          call(
              "Xcsr2gebsrNnz",
              BY_ROWS,
              N,
              N,
              general,
              csr.pattern(),
              general,
              blocks.onDevice()[1],
              2,
              3,
              Pointer.to(count),
              buffer);
          assertEquals(4, count[0]);
          call("?csr2gebsr", BY_ROWS, N, N, described(csr), described(blocks), 2, 3, buffer);
          call("?gebsr2csr", BY_ROWS, 3, 2, described(blocks), 2, 3, described(back));
          p.assertClose(a, back.read());
        },
        () -> {
          Csr kept = Csr.room(p, N);
          Pointer[] from = csr.onDevice();
          Pointer[] to = kept.onDevice();
          Object limit = p.byValue(Matrix.vector(2));
          call(
              "?nnz_compress",
              N,
              Csr.general(),
              from[0],
              from[1],
              buffer,
              Pointer.to(count),
              limit);
          assertEquals(N, count[0]);
          call(
              "?csr2csr_compress",
              N,
              N,
              Csr.general(),
              from[0],
              from[2],
              from[1],
              csr.count(),
              buffer,
              to[0],
              to[2],
              to[1],
              limit);
          p.assertClose(a.where(Integer::equals), kept.read());
        });
  }

  @OnGpu
  void indicesAreSortedAndSmallElementsPruned() {
    in(
        Precision.REAL,
        () -> {
          Pointer order = OnDevice.allocate(12);
          for (String format : List.of("Xcsrsort", "Xcscsort")) {
            Object[] pattern = {OnDevice.upload(0, 3, 3, 3), OnDevice.upload(2, 0, 1)};
            call("CreateIdentityPermutation", 3, order);
            call(format + "_bufferSizeExt", 3, 3, 3, pattern, bytes);
            call(format, 3, 3, 3, Csr.general(), pattern, order, buffer);
            assertArrayEquals(new int[] {1, 2, 0}, OnDevice.ints(order, 3));
          }
          Object[] places = {OnDevice.upload(2, 0, 1), OnDevice.upload(0, 1, 2)};
          call("Xcoosort_bufferSizeExt", 3, 3, 3, places, bytes);
          call("XcoosortByRow", 3, 3, 3, places, order, buffer);
          assertArrayEquals(new int[] {2, 0, 1}, OnDevice.ints(order, 3));
        },
        () -> assertPrunes("?pruneDense2csr", several(N, N, p.upload(a), N)),
        () ->
            assertPrunes(
                "?pruneCsr2csr",
                several(
                    N,
                    N,
                    csr.count(),
                    Csr.general(),
                    csr.onDevice()[0],
                    csr.onDevice()[1],
                    csr.onDevice()[2])));
  }

  private void assertPrunes(String name, Object[] source) {
    Csr kept = Csr.room(p, N);
    Pointer threshold = p.onHost(Matrix.vector(2));
    call(name + "_bufferSizeExt", source, threshold, described(kept), bytes);
    call(
        name + "Nnz",
        source,
        threshold,
        Csr.general(),
        kept.onDevice()[1],
        Pointer.to(count),
        buffer);
    assertEquals(N, count[0]);
    call(name, source, threshold, described(kept), buffer);
    p.assertClose(a.where(Integer::equals), kept.read());
  }

  @OnGpu
  void sumsAndProducts() {
    in(
        Precision.ALL,
        () -> {
          Matrix b = p.random(N, N).upper();
          Csr other = Csr.of(p, b);
          Csr sum = Csr.room(p, N);
          cusparseMatDescr general = Csr.general();
          Object[] all =
              Stream.of(
                      several(N, N, p.onHost(alpha), general, csr.count()),
                      csr.arrays(),
                      several(p.onHost(beta), general, other.count()),
                      other.arrays(),
                      described(sum))
                  .flatMap(Stream::of)
                  .toArray();
          call("?csrgeam2_bufferSizeExt", all, bytes);
          call(
              "Xcsrgeam2Nnz",
              N,
              N,
              general,
              csr.count(),
              csr.pattern(),
              general,
              other.count(),
              other.pattern(),
              general,
              sum.onDevice()[1],
              Pointer.to(count),
              buffer);
          assertEquals(other.count() + N - 1, count[0]);
          call("?csrgeam2", all, buffer);
          p.assertClose(update(a, b), sum.read());
        },
        () -> {
          Object[] blocks = described(blocked(csr));
          Pointer out = p.upload(y);
          call(
              "?bsrmv",
              BY_ROWS,
              PLAIN,
              BLOCKS,
              BLOCKS,
              count[0],
              p.onHost(alpha),
              blocks,
              2,
              p.upload(x),
              p.onHost(beta),
              out);
          p.assertHolds(update(a.times(x), y), out);
          out = p.upload(y);
          call(
              "?bsrmm",
              BY_ROWS,
              PLAIN,
              PLAIN,
              BLOCKS,
              1,
              BLOCKS,
              count[0],
              p.onHost(alpha),
              blocks,
              2,
              p.upload(x),
              N,
              p.onHost(beta),
              out,
              N);
          p.assertHolds(update(a.times(x), y), out);
          out = p.upload(y);
          call("?gemvi_bufferSize", PLAIN, N, N, 1, count);
          call(
              "?gemvi",
              PLAIN,
              N,
              N,
              p.onHost(alpha),
              p.upload(a),
              N,
              1,
              p.upload(x),
              OnDevice.upload(2),
              p.onHost(beta),
              out,
              0,
              buffer);
          p.assertHolds(update(a.column(2).scaled(x.block(0, 0, 1, 1)), y), out);
        });
  }

  @OnGpu
  void bandedAndTriangularSystems() {
    in(
        Precision.ALL,
        () -> {
          assertSolves("?gtsv2", b -> several(N, 1, diagonal(-1), diagonal(0), diagonal(1), b, N));
          assertSolves(
              "?gtsv2_nopivot", b -> several(N, 1, diagonal(-1), diagonal(0), diagonal(1), b, N));
          assertSolves(
              "?gtsv2StridedBatch",
              b -> several(N, diagonal(-1), diagonal(0), diagonal(1), b, 1, N));
          assertSolves(
              "?gtsvInterleavedBatch",
              b -> several(0, N, diagonal(-1), diagonal(0), diagonal(1), b, 1));
          assertSolves(
              "?gpsvInterleavedBatch",
              b ->
                  several(
                      0,
                      N,
                      diagonal(-2),
                      diagonal(-1),
                      diagonal(0),
                      diagonal(1),
                      diagonal(2),
                      b,
                      1));
        },
        () -> {
          Object[] lower = described(blocked(Csr.of(p, a.lower())));
          int number = count[0];
          Pointer right = p.upload(a.lower().times(x));
          bsrsv2Info one = new bsrsv2Info();
          ok(cusparseCreateBsrsv2Info(one));
          Object[] shape = {BY_ROWS, PLAIN, BLOCKS, number};
          Pointer out = p.zeroes(N);
          call("?bsrsv2_bufferSize", shape, lower, 2, one, count);
          call("?bsrsv2_analysis", shape, lower, 2, one, 0, buffer);
          call("?bsrsv2_solve", shape, p.onHost(alpha), lower, 2, one, right, out, 0, buffer);
          p.assertHolds(x.scaled(alpha), out);
          assertNoZeroPivot("bsrsv2", one);
          bsrsm2Info many = new bsrsm2Info();
          ok(cusparseCreateBsrsm2Info(many));
          shape = several(BY_ROWS, PLAIN, PLAIN, BLOCKS, 1, number);
          out = p.zeroes(N);
          call("?bsrsm2_bufferSize", shape, lower, 2, many, count);
          call("?bsrsm2_analysis", shape, lower, 2, many, 0, buffer);
          call(
              "?bsrsm2_solve", shape, p.onHost(alpha), lower, 2, many, right, N, out, N, 0, buffer);
          p.assertHolds(x.scaled(alpha), out);
          assertNoZeroPivot("bsrsm2", many);
        });
  }

  private Pointer diagonal(int above) {
    return p.upload(
        a.gather(
            N,
            1,
            (row, unused) -> row + above < 0 || row + above >= N ? -1 : row + (row + above) * N));
  }

  private void assertSolves(String name, Function<Pointer, Object[]> arguments) {
    Pointer b = p.upload(a.times(x));
    buffered(name + "_bufferSizeExt", name, arguments.apply(b));
    p.assertHolds(x, b);
  }

  private void assertNoZeroPivot(String kind, Object info) {
    count[0] = 7;
    call("X" + kind + "_zeroPivot", info, Pointer.to(count));
    assertEquals(-1, count[0], kind);
  }

  @OnGpu
  void incompleteFactorsAreCompleteForABand() {
    in(
        Precision.ALL,
        () -> assertLu(factorised("csrilu02", new csrilu02Info())),
        () -> assertLu(factorised("bsrilu02", new bsrilu02Info())),
        () -> assertCholesky(factorised("csric02", new csric02Info())),
        () -> assertCholesky(factorised("bsric02", new bsric02Info())),
        () -> {
          Csr hollow = Csr.of(p, a.where((row, column) -> row != 3 || column != 3));
          csrilu02Info info = new csrilu02Info();
          ok(cusparseCreateCsrilu02Info(info));
          call("?csrilu02_bufferSize", N, hollow.count(), described(hollow), info, count);
          call("?csrilu02_analysis", N, hollow.count(), described(hollow), info, 0, buffer);
          assertEquals(
              CUSPARSE_STATUS_ZERO_PIVOT,
              cusparseXcsrilu02_zeroPivot(handle, info, Pointer.to(count)));
          assertEquals(3, count[0]);
        });
  }

  private Matrix factorised(String kind, Object info) {
    String title = Character.toUpperCase(kind.charAt(0)) + kind.substring(1);
    ByName.call(JCusparse.class, "cusparseCreate" + title + "Info", info);
    boolean inBlocks = kind.startsWith("bsr");
    Csr matrix = inBlocks ? blocked(csr) : csr;
    Object[] shape = inBlocks ? several(BY_ROWS, BLOCKS, count[0]) : several(N, csr.count());
    Object[] last = inBlocks ? several(2, info) : several(info);
    call("?" + kind + "_bufferSize", shape, described(matrix), last, count);
    call("?" + kind + "_analysis", shape, described(matrix), last, 0, buffer);
    call("?" + kind, shape, described(matrix), last, 0, buffer);
    assertNoZeroPivot(kind, info);
    ByName.call(JCusparse.class, "cusparseDestroy" + title + "Info", info);
    return inBlocks ? unblocked(matrix, 7) : matrix.read();
  }

  private void assertLu(Matrix factors) {
    p.assertClose(a, factors.unitLower().times(factors.upper()));
  }

  private void assertCholesky(Matrix factor) {
    p.assertClose(a, factor.lower().times(factor.lower().adjoint()));
  }

  @OnGpu
  void neighboursGetDifferentColours() {
    in(
        Precision.ALL,
        () -> {
          cusparseColorInfo info = new cusparseColorInfo();
          ok(cusparseCreateColorInfo(info));
          Pointer all = p.real().onHost(Matrix.vector(1));
          call(
              "?csrcolor",
              N,
              csr.count(),
              described(csr),
              all,
              Pointer.to(count),
              buffer,
              OnDevice.allocate(4 * N),
              info);
          int[] colours = OnDevice.ints(buffer, N);
          assertTrue(
              count[0] >= 2 && IntStream.range(1, N).allMatch(i -> colours[i] != colours[i - 1]));
          ok(cusparseDestroyColorInfo(info));
        });
  }
}
