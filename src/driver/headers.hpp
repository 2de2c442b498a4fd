// What the driver's declarations need beyond its headers.

#include <cudaTypedefs.h>

// The header has a type for each call and the version that brought it.
#define SIZE_OF_CALL(type) SIZE_OF_CALL_IN_13(type)
#if CUDA_VERSION >= 13000
#define SIZE_OF_CALL_IN_13(type) sizeof(type)
using CUlaunchAttributeValue_preferredClusterDim =
    decltype(CUlaunchAttributeValue::preferredClusterDim);
#else
#define SIZE_OF_CALL_IN_13(type) sizeof(void*)
#endif

// These have no name of their own in C.
using CUlaunchAttributeValue_clusterDim = decltype(CUlaunchAttributeValue::clusterDim);
using CUlaunchAttributeValue_programmaticEvent =
    decltype(CUlaunchAttributeValue::programmaticEvent);
using CUlaunchAttributeValue_launchCompletionEvent =
    decltype(CUlaunchAttributeValue::launchCompletionEvent);
using CUlaunchAttributeValue_deviceUpdatableKernelNode =
    decltype(CUlaunchAttributeValue::deviceUpdatableKernelNode);
using CUDA_EXTERNAL_MEMORY_HANDLE_DESC_handle = decltype(CUDA_EXTERNAL_MEMORY_HANDLE_DESC::handle);
using CUDA_EXTERNAL_MEMORY_HANDLE_DESC_win32 =
    decltype(CUDA_EXTERNAL_MEMORY_HANDLE_DESC_handle::win32);

SAME_LAYOUT(CUDA_KERNEL_NODE_PARAMS, CUDA_KERNEL_NODE_PARAMS_v3, ctx);
SAME_LAYOUT(CUDA_HOST_NODE_PARAMS, CUDA_HOST_NODE_PARAMS_v2, userData);
SAME_LAYOUT(CUDA_MEM_ALLOC_NODE_PARAMS, CUDA_MEM_ALLOC_NODE_PARAMS_v2, dptr);
