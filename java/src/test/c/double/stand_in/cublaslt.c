// A model of cuBLASLt over the test driver, whose memory the host can reach. It has one algorithm,
// for floats with a bias and ReLU, and refuses a leading dimension that is too small.
#include <cublasLt.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// Every kind of descriptor is a table of attributes.
typedef struct {
  int64_t of[64];
} Table;

#define OF(descriptor) (((Table*)(descriptor))->of)
#define REQUIRE(condition) \
  if (!(condition)) return CUBLAS_STATUS_INVALID_VALUE

enum { ALGORITHM = 5 };
static size_t capacity = 8192;

static cublasStatus_t set(int64_t* slot, const void* value, size_t size) {
  REQUIRE(value && size && size <= sizeof *slot);
  *slot = 0;
  memcpy(slot, value, size);
  return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t get(const int64_t* slot, void* value, size_t size, size_t* written) {
  REQUIRE(value && size && size <= sizeof *slot);
  memcpy(value, slot, size);
  if (written) *written = size;
  return CUBLAS_STATUS_SUCCESS;
}

#define DESCRIPTOR(Kind, Attribute)                                                                \
  cublasStatus_t cublasLt##Kind##Destroy(cublasLt##Kind##_t it) { return free(it), 0; }            \
  cublasStatus_t cublasLt##Kind##SetAttribute(cublasLt##Kind##_t it, Attribute which,              \
                                              const void* value, size_t size) {                    \
    return set(&OF(it)[which % 64], value, size);                                                  \
  }                                                                                                \
  cublasStatus_t cublasLt##Kind##GetAttribute(cublasLt##Kind##_t it, Attribute which, void* value, \
                                              size_t size, size_t* written) {                      \
    return get(&OF(it)[which % 64], value, size, written);                                         \
  }
DESCRIPTOR(MatrixLayout, cublasLtMatrixLayoutAttribute_t)
DESCRIPTOR(MatmulDesc, cublasLtMatmulDescAttributes_t)
DESCRIPTOR(MatrixTransformDesc, cublasLtMatrixTransformDescAttributes_t)
DESCRIPTOR(MatmulPreference, cublasLtMatmulPreferenceAttributes_t)

static void* new_table(void) { return calloc(1, sizeof(Table)); }

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) { return *handle = new_table(), 0; }
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return free(handle), 0; }
size_t cublasLtGetVersion(void) { return CUBLAS_VERSION; }
size_t cublasLtGetCudartVersion(void) { return 12060; }
cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int* value) {
  return *value = type == MAJOR_VERSION ? CUBLAS_VER_MAJOR : 0, 0;
}
const char* cublasLtGetStatusName(cublasStatus_t status) {
  return status ? "CUBLAS_STATUS_INVALID_VALUE" : "CUBLAS_STATUS_SUCCESS";
}
const char* cublasLtGetStatusString(cublasStatus_t status) {
  return status ? "failure" : "success";
}
cublasStatus_t cublasLtHeuristicsCacheGetCapacity(size_t* out) { return *out = capacity, 0; }
cublasStatus_t cublasLtHeuristicsCacheSetCapacity(size_t in) { return capacity = in, 0; }
cublasStatus_t cublasLtLoggerSetLevel(int level) { return level ? CUBLAS_STATUS_NOT_SUPPORTED : 0; }
cublasStatus_t cublasLtLoggerSetMask(int mask) { return cublasLtLoggerSetLevel(mask); }

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t leading) {
  REQUIRE(leading >= (int64_t)rows);
  int64_t* of = OF(*layout = new_table());
  of[CUBLASLT_MATRIX_LAYOUT_TYPE] = type;
  of[CUBLASLT_MATRIX_LAYOUT_ROWS] = (int64_t)rows;
  of[CUBLASLT_MATRIX_LAYOUT_COLS] = (int64_t)columns;
  of[CUBLASLT_MATRIX_LAYOUT_LD] = leading;
  of[CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT] = 1;
  return 0;
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* it, cublasComputeType_t compute,
                                        cudaDataType_t scale) {
  OF(*it = new_table())[CUBLASLT_MATMUL_DESC_COMPUTE_TYPE] = compute;
  return OF(*it)[CUBLASLT_MATMUL_DESC_SCALE_TYPE] = scale, 0;
}

cublasStatus_t cublasLtMatrixTransformDescCreate(cublasLtMatrixTransformDesc_t* it,
                                                 cudaDataType scale) {
  return OF(*it = new_table())[CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE] = scale, 0;
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* it) {
  return *it = new_table(), 0;
}

cublasStatus_t cublasLtMatmulAlgoGetIds(cublasLtHandle_t handle, cublasComputeType_t compute,
                                        cudaDataType_t scale, cudaDataType_t a, cudaDataType_t b,
                                        cudaDataType_t c, cudaDataType_t d, int most, int ids[],
                                        int* count) {
  return *ids = ALGORITHM, *count = 1, 0;
}

cublasStatus_t cublasLtMatmulAlgoInit(cublasLtHandle_t handle, cublasComputeType_t compute,
                                      cudaDataType_t scale, cudaDataType_t a, cudaDataType_t b,
                                      cudaDataType_t c, cudaDataType_t d, int id,
                                      cublasLtMatmulAlgo_t* algo) {
  return *algo = (cublasLtMatmulAlgo_t){{[CUBLASLT_ALGO_CONFIG_ID] = id, [7] = id}}, 0;
}

cublasStatus_t cublasLtMatmulAlgoConfigSetAttribute(cublasLtMatmulAlgo_t* algo,
                                                    cublasLtMatmulAlgoConfigAttributes_t which,
                                                    const void* value, size_t size) {
  return set((int64_t*)&algo->data[which % 7], value, size);
}

cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t* algo,
                                                    cublasLtMatmulAlgoConfigAttributes_t which,
                                                    void* value, size_t size, size_t* written) {
  return get((const int64_t*)&algo->data[which % 7], value, size, written);
}

cublasStatus_t cublasLtMatmulAlgoCapGetAttribute(const cublasLtMatmulAlgo_t* algo,
                                                 cublasLtMatmulAlgoCapAttributes_t which,
                                                 void* value, size_t size, size_t* written) {
  return get(&(int64_t){1}, value, size, written);
}

cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t it,
                                       cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                       cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                       const cublasLtMatmulAlgo_t* algo,
                                       cublasLtMatmulHeuristicResult_t* result) {
  REQUIRE(algo->data[7] == ALGORITHM);
  return result->wavesCount = 1, 0;
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t it,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t wishes, int most,
                                              cublasLtMatmulHeuristicResult_t found[], int* count) {
  bool hasGelu = OF(it)[CUBLASLT_MATMUL_DESC_EPILOGUE] & CUBLASLT_EPILOGUE_GELU;
  if (OF(a)[CUBLASLT_MATRIX_LAYOUT_TYPE] != CUDA_R_32F || hasGelu)
    return CUBLAS_STATUS_NOT_SUPPORTED;
  size_t workspace = OF(wishes)[CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES] ? 64 : 0;
  *found = (cublasLtMatmulHeuristicResult_t){
      {{[CUBLASLT_ALGO_CONFIG_ID] = ALGORITHM, [7] = ALGORITHM}}, workspace, 0, 1};
  return *count = 1, 0;
}

static float* at(const void* matrix, cublasLtMatrixLayout_t layout, int64_t turned, int64_t batch,
                 int64_t row, int64_t column) {
  int64_t leading = OF(layout)[CUBLASLT_MATRIX_LAYOUT_LD];
  return (float*)matrix + batch * OF(layout)[CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET] +
         (turned ? column + row * leading : row + column * leading);
}

static void wait_for(cudaStream_t stream) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  ((int (*)(cudaStream_t))dlsym(driver, "cuStreamSynchronize"))(stream);
}

#define FOR_EACH_ELEMENT(layout)                                                           \
  for (int64_t batch = 0; batch < OF(layout)[CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT]; batch++) \
    for (int64_t row = 0; row < OF(layout)[CUBLASLT_MATRIX_LAYOUT_ROWS]; row++)            \
      for (int64_t column = 0; column < OF(layout)[CUBLASLT_MATRIX_LAYOUT_COLS]; column++)

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t it, const void* alpha,
                              const void* A, cublasLtMatrixLayout_t a, const void* B,
                              cublasLtMatrixLayout_t b, const void* beta, const void* C,
                              cublasLtMatrixLayout_t c, void* D, cublasLtMatrixLayout_t d,
                              const cublasLtMatmulAlgo_t* algo, void* workspace, size_t size,
                              cudaStream_t stream) {
  int64_t turnsA = OF(it)[CUBLASLT_MATMUL_DESC_TRANSA],
          turnsB = OF(it)[CUBLASLT_MATMUL_DESC_TRANSB];
  int64_t inner = OF(a)[turnsA ? CUBLASLT_MATRIX_LAYOUT_ROWS : CUBLASLT_MATRIX_LAYOUT_COLS];
  int64_t epilogue = OF(it)[CUBLASLT_MATMUL_DESC_EPILOGUE];
  REQUIRE(inner == OF(b)[turnsB ? CUBLASLT_MATRIX_LAYOUT_COLS : CUBLASLT_MATRIX_LAYOUT_ROWS]);
  REQUIRE((!algo || algo->data[7] == ALGORITHM) && (workspace || !size));
  wait_for(stream);
  FOR_EACH_ELEMENT(d) {
    float sum = 0;
    for (int64_t k = 0; k < inner; k++)
      sum += *at(A, a, turnsA, batch, row, k) * *at(B, b, turnsB, batch, k, column);
    sum *= *(const float*)alpha;
    if (*(const float*)beta) sum += *(const float*)beta * *at(C, c, 0, batch, row, column);
    if (epilogue & CUBLASLT_EPILOGUE_BIAS)
      sum += ((float*)OF(it)[CUBLASLT_MATMUL_DESC_BIAS_POINTER])[row];
    *at(D, d, 0, batch, row, column) = epilogue & CUBLASLT_EPILOGUE_RELU && sum < 0 ? 0 : sum;
  }
  return 0;
}

cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t handle, cublasLtMatrixTransformDesc_t it,
                                       const void* alpha, const void* A, cublasLtMatrixLayout_t a,
                                       const void* beta, const void* B, cublasLtMatrixLayout_t b,
                                       void* C, cublasLtMatrixLayout_t c, cudaStream_t stream) {
  int64_t turnsA = OF(it)[CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA];
  wait_for(stream);
  FOR_EACH_ELEMENT(c) {
    *at(C, c, 0, batch, row, column) =
        *(const float*)alpha * *at(A, a, turnsA, batch, row, column) +
        *(const float*)beta * *at(B, b, 0, batch, row, column);
  }
  return 0;
}
