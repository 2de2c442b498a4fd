// What the runtime's declarations need beyond its headers.

// These have no name of their own in C.
using cudaLaunchAttributeValue_clusterDim = decltype(cudaLaunchAttributeValue::clusterDim);
using cudaLaunchAttributeValue_programmaticEvent =
    decltype(cudaLaunchAttributeValue::programmaticEvent);
using cudaLaunchAttributeValue_launchCompletionEvent =
    decltype(cudaLaunchAttributeValue::launchCompletionEvent);
using cudaLaunchAttributeValue_deviceUpdatableKernelNode =
    decltype(cudaLaunchAttributeValue::deviceUpdatableKernelNode);
#if CUDART_VERSION >= 13000
using cudaLaunchAttributeValue_preferredClusterDim =
    decltype(cudaLaunchAttributeValue::preferredClusterDim);
#endif

SAME_LAYOUT(cudaHostNodeParams, cudaHostNodeParamsV2, userData);

// Where the runtime takes a kernel's host symbol, it takes a kernel's handle too.
template <>
struct Fits<Named<cudaKernel_t>, const void*> : std::true_type {};
template <>
struct Fits<Named<cudaKernel_t>, void*> : std::true_type {};
