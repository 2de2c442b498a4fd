//! The handle, and the descriptors.

use jcuda_bind::handles;

handles!("jcuda/jcusparse":
    bsric02Info(usize), bsrilu02Info(usize), bsrsm2Info(usize), bsrsv2Info(usize),
    csric02Info(usize), csrilu02Info(usize), csru2csrInfo(usize), cusparseColorInfo(usize),
    cusparseConstDnMatDescr(usize), cusparseConstDnVecDescr(usize), cusparseConstSpMatDescr(usize),
    cusparseConstSpVecDescr(usize), cusparseDnMatDescr(usize), cusparseDnVecDescr(usize),
    cusparseHandle(usize), cusparseMatDescr(usize), cusparseSpGEMMDescr(usize),
    cusparseSpMMOpPlan(usize), cusparseSpMatDescr(usize), cusparseSpSMDescr(usize),
    cusparseSpSVDescr(usize), cusparseSpVecDescr(usize), pruneInfo(usize),
);
