// For C++ the header overloads cublasGemmEx and its batched forms. The rows are held against C's.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#pragma push_macro("__cplusplus")
#undef __cplusplus
#include <cublas_v2.h>
#pragma pop_macro("__cplusplus")
