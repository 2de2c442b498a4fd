"""What C types leave unsaid: how far a pointer reaches, and which member of a union is in use.

Without a rule, `const T *` is one input, `T *` is one output, and `void *` is only an address.
"""

from __future__ import annotations

import re
from dataclasses import dataclass


@dataclass
class Items:
    """A pointer to `count` values of its type. Without a count, to one."""

    count: str | None
    read: bool = True
    written: bool = False


@dataclass
class Memory:
    """A function of recorder.h that follows the pointer, and its further arguments.

    In the arguments of a struct member's rule, `$` stands for that struct.
    """

    function: str
    arguments: str = ""


def reads(region: str) -> Memory:
    return Memory("recorder_read", region)


def writes(region: str) -> Memory:
    return Memory("recorder_write", region)


def outputs(count: str) -> Items:
    return Items(count, read=False, written=True)


def _driver_region(side: str, depth: bool) -> str:
    slices = f"${side}Z, $Depth, ${side}Height" if depth else "0, 1, 0"
    rows = f"${side}XInBytes, $WidthInBytes, ${side}Y, $Height, ${side}Pitch"
    return f"only_if(${side}MemoryType == CU_MEMORYTYPE_HOST, (Region){{{rows}, {slices}}})"


def _runtime_region(side: str) -> str:
    unit = "(p->srcArray || p->dstArray ? ARRAY_ELEMENT_BYTES : 1)"
    rows = f"p->{side}Pos.x * {unit}, p->extent.width * {unit}"
    rows += f", p->{side}Pos.y, p->extent.height, $pitch"
    slices = f"p->{side}Pos.z, p->extent.depth, $ysize"
    return f"only_if(!p->{side}Array, (Region){{{rows}, {slices}}})"


_IN_OUT = Items(None, written=True)
_MEMSET_3D = "(Region){0, extent.width, 0, extent.height, $pitch, 0, extent.depth, $ysize}"
_NODE_LISTS = (
    "cu(da)?Graph(GetNodes|GetRootNodes|GetEdges|NodeGetDependencies|NodeGetDependentNodes)"
)

_TAKE_NODES = "cu(da)?(GraphAdd.*Node|StreamBeginCaptureToGraph|StreamUpdateCaptureDependencies)"
_ANY_NODE = "cu(da)?Graph(AddNode|(Exec)?NodeSetParams)"
_POOL_ATTRIBUTE = "linear((unsigned)attr - 1 < 3 ? 4 : 8)"
_NODE_KINDS = ["kernel", "memcpy", "memset", "host", "graph", "", "eventWait", "eventRecord"]
_NODE_KINDS += ["", "", "alloc", "free", "", "conditional"]
_LAUNCH_ATTRIBUTES = ["", "accessPolicyWindow", "cooperative", "syncPolicy", "clusterDim"]
_LAUNCH_ATTRIBUTES += ["clusterSchedulingPolicyPreference"]
_LAUNCH_ATTRIBUTES += ["programmaticStreamSerializationAllowed", "programmaticEvent", "priority"]
_LAUNCH_ATTRIBUTES += ["memSyncDomainMap", "memSyncDomain", "preferredClusterDim"]
_LAUNCH_ATTRIBUTES += ["launchCompletionEvent", "deviceUpdatableKernelNode", "sharedMemCarveout"]
_LAUNCH_ATTRIBUTES += ["", "nvlinkUtilCentricScheduling"]

# A pattern of symbols without their version, a pattern of paths, and the rule. The first match wins.
RULES: list[tuple[str, str, Items | Memory]] = [
    ("cuDeviceGetName|cu(da)?DeviceGetPCIBusId", "name|pciBusId", Memory("recorder_name", "len")),
    ("cuDeviceGetLuid", "luid", writes("linear(8)")),
    ("cuGetError(Name|String)", "pStr", Memory("recorder_constant_text")),
    # Every image is taken for PTX, which ends at a NUL.
    ("cuModuleLoad.*", "image|fatCubin", Memory("recorder_log_text")),
    ("cuLinkAddData", "data", reads("linear(size)")),
    ("cuModuleLoadDataEx|cuLink.*", "options", Items("numOptions")),
    ("cuModuleLoadDataEx|cuLink.*", "optionValues", Memory("recorder_jit", "numOptions, options")),
    ("cuMemHostRegister", "p", reads("linear(bytesize)")),
    ("cudaHostRegister", "ptr", reads("linear(size)")),
    ("cuMemcpyHto.*", "srcHost", reads("linear(ByteCount)")),
    ("cuMemcpy.toH.*", "dstHost", writes("linear(ByteCount)")),
    ("cuMemcpy2D.*", "pCopy.srcHost", reads(_driver_region("src", depth=False))),
    ("cuMemcpy2D.*", "pCopy.dstHost", writes(_driver_region("dst", depth=False))),
    ("cuMemcpy3D.*", "pCopy.srcHost", reads(_driver_region("src", depth=True))),
    ("cuMemcpy3D.*", "pCopy.dstHost", writes(_driver_region("dst", depth=True))),
    ("cudaMemcpy3D(Peer)?(Async)?", "p.srcPtr.ptr", reads(_runtime_region("src"))),
    ("cudaMemcpy3D(Peer)?(Async)?", "p.dstPtr.ptr", writes(_runtime_region("dst"))),
    ("cudaMemcpy2D(ToArray)?(Async)?", "src", reads("rows(spitch, width, height)")),
    ("cudaMemcpy2D(FromArray)?(Async)?", "dst", writes("rows(dpitch, width, height)")),
    ("cudaMemcpy(Peer|ToArray)?(Async)?", "src", reads("linear(count)")),
    ("cudaMemcpy(Peer|FromArray)?(Async)?", "dst", writes("linear(count)")),
    ("cudaMemset(Async)?", "devPtr", writes("linear(count)")),
    ("cudaMemset2D(Async)?", "devPtr", writes("rows(pitch, width, height)")),
    ("cudaMemset3D(Async)?", "pitchedDevPtr.ptr", writes(_MEMSET_3D)),
    ("cuMemSetAccess", "desc", Items("count")),
    ("cuMemExportToShareableHandle", "shareableHandle", writes("os_handle(handleType)")),
    ("cuMemImport.*Handle", "osHandle", reads("only_if(shHandleType == 8, os_handle(8))")),
    ("cuPointerGetAttribute", "data", writes("pointer_attribute(attribute)")),
    ("cuPointerSetAttribute", "value", reads("pointer_attribute(attribute)")),
    ("cuPointerGetAttributes", "data", Memory("recorder_attributes", "numAttributes, attributes")),
    ("cu(da)?MemRangeGetAttribute", "data", writes("linear(dataSize)")),
    ("cu(da)?MemRangeGetAttributes", "data", Memory("recorder_ranges", "numAttributes, dataSizes")),
    (".*GetAttributes", "dataSizes", Items("numAttributes")),
    ("cuPointerGetAttributes|.*MemRangeGetAttributes", "attributes", Items("numAttributes")),
    ("cuParamSetv", "ptr", reads("linear(numbytes)")),
    ("cuLaunch.*|cuGraph.*KernelNode(SetParams)?", ".*kernelParams", Memory("recorder_arguments")),
    ("cuLaunch.*|cuGraph.*KernelNode(SetParams)?", ".*extra", Memory("recorder_extra")),
    ("cuLaunchCooperativeKernelMultiDevice", "launchParamsList", Items("numDevices")),
    (_TAKE_NODES, "p?[dD]ependencies|dependencyData", Items("numDependencies")),
    ("cu(da)?Graph(Add|Remove)Dependencies", "from|to|edgeData", Items("numDependencies")),
    (_NODE_LISTS, "num.*|pNum.*", _IN_OUT),
    (_NODE_LISTS, "pRootNodes", outputs("*pNumRootNodes")),
    (_NODE_LISTS, "pDependencies", outputs("*pNumDependencies")),
    (_NODE_LISTS, "pDependentNodes", outputs("*pNumDependentNodes")),
    ("cu(da)?GraphGetEdges", "edgeData", outputs("*numEdges")),
    ("cudaGraphNodeGetDependencies", "edgeData", outputs("*pNumDependencies")),
    ("cudaGraphNodeGetDependentNodes", "edgeData", outputs("*pNumDependentNodes")),
    (_NODE_LISTS, "nodes", outputs("*numNodes")),
    (_NODE_LISTS, "rootNodes", outputs("*numRootNodes")),
    (_NODE_LISTS, "from|to", outputs("*numEdges")),
    (_NODE_LISTS, "dependencies", outputs("*numDependencies")),
    (_NODE_LISTS, "dependentNodes", outputs("*numDependentNodes")),
    ("cuTexRefSetBorderColor", "pBorderColor", Items("4")),
    ("cuTexRefGetBorderColor", "pBorderColor", outputs("4")),
    ("cuThreadExchangeStreamCaptureMode", "mode", _IN_OUT),
    ("cu(da)?Graphics(Map|Unmap)Resources", "resources", Items("count")),
    ("cu(da)?GLGetDevices", "pCudaDevices", outputs("at_most(cudaDeviceCount, *pCudaDeviceCount)")),
    ("cudaSetValidDevices", "device_arr", Items("len")),
    ("cudaLaunch.*", "args", Memory("recorder_arguments")),
    (_ANY_NODE, ".*kernelParams", Memory("recorder_arguments")),
    (_ANY_NODE, ".*extra", Memory("recorder_extra")),
    (".*", "(launchC|c)onfig.attrs", Items("$numAttrs")),
    (".*", "nodeParams.*accessDescs", Items("$accessDescCount")),
    (".*", "args.gpuPairs", Items("$gpuPairsCount")),
    (f"{_ANY_NODE}|cuGraphAddMemAllocNode", "nodeParams", Items(None)),
    ("cuCheckpointProcess.*", "args", Items(None)),
    ("cu(da)?GraphInstantiateWithParams", "instantiateParams", Items(None)),
    (
        "cu(da)?Mem(Pool)?(Get|Set).*|.*PoolImportPointer",
        "location|shareData|exportData",
        Items(None),
    ),
    ("cudaThreadExchangeStreamCaptureMode", "mode", _IN_OUT),
    ("cuTensorMapReplaceAddress", "tensorMap", _IN_OUT),
    ("cuTensorMap.*", "globalDim|boxDim|elementStrides", Items("tensorRank")),
    ("cuTensorMap.*", "globalStrides", Items("(long)tensorRank - 1")),
    ("cuTensorMap.*", "pixelBox(Lower|Upper)Corner", Items("(long)tensorRank - 2")),
    ("cuMem.*BatchAsync", "dsts|srcs|dptrs|sizes", Items("count")),
    ("cuMemcpyBatchAsync", "attrs|attrsIdxs", Items("numAttrs")),
    ("cuMem.*BatchAsync", "prefetchLocs|prefetchLocIdxs", Items("numPrefetchLocs")),
    ("cu(da)?MemPoolSetAccess", "map|descList", Items("count")),
    ("cu(da)?MemPoolGetAttribute", "value", writes(_POOL_ATTRIBUTE)),
    ("cu(da)?MemPoolSetAttribute", "value", reads(_POOL_ATTRIBUTE)),
    (
        "cu(da)?MemPoolExportToShareableHandle",
        "handle_out|shareableHandle",
        writes("os_handle(handleType)"),
    ),
    ("cu(da)?DeviceGetGraphMemAttribute", "value", writes("linear(8)")),
    ("cu(da)?DeviceSetGraphMemAttribute", "value", reads("linear(8)")),
    ("cu(da)?LibraryLoadData", "code", Memory("recorder_log_text")),
    ("cu(da)?LibraryLoad.*", "jitOptions", Items("numJitOptions")),
    (
        "cu(da)?LibraryLoad.*",
        "jitOptionsValues",
        Memory("recorder_jit", "numJitOptions, jitOptions"),
    ),
    ("cu(da)?LibraryLoad.*", "libraryOption(Value)?s", Items("numLibraryOptions")),
    ("cu(da)?LibraryEnumerateKernels", "kernels", outputs("numKernels")),
    ("cuModuleEnumerateFunctions", "functions", outputs("numFunctions")),
    ("cu(Func|Kernel)GetName", "name", Memory("recorder_constant_text")),
    ("cuDevResourceGenerateDesc", "resources", Items("nbResources")),
    ("cuDevSmResourceSplitByCount", "nbGroups", _IN_OUT),
    ("cuDevSmResourceSplitByCount", "result", outputs("*nbGroups")),
]

# By a pattern of symbols and the last part of a path: the tag, and the member that each value selects.
UNIONS: list[tuple[str, str, str, dict[int, str]]] = [
    (".*", "res", "$resType", {0: "array", 1: "mipmap", 2: "linear", 3: "pitch2D"}),
    (_ANY_NODE, "nodeParams", "nodeParams->type", dict(enumerate(_NODE_KINDS))),
    (".*(LaunchKernelExC?|Cluster.*)", "val(ue)?", "$id", dict(enumerate(_LAUNCH_ATTRIBUTES))),
    ("cuImportExternalMemory", "handle", "$type", {1: "fd", 2: "win32", 8: "nvSciBufObject"}),
    (".*DevResource.*|cuDevSm.*", r"(resource|result|input|remaining).*", "0", {0: "sm"}),
    (".*Stream.etAttribute", "value(_out)?", "attr", {1: "accessPolicyWindow", 3: "syncPolicy"}),
    (
        ".*KernelNode.etAttribute",
        "value(_out)?",
        "attr",
        {1: "accessPolicyWindow", 2: "cooperative"},
    ),
]

# What a successful call does besides filling its outputs.
EFFECTS = {
    "cuDeviceGetAttribute": 'recorder_answer("pi", pi, attribute_value(attrib));',
    "cudaDeviceGetAttribute": 'recorder_answer("value", value, attribute_value(attr));',
    "cuDriverGetVersion": 'recorder_answer("driverVersion", driverVersion, CUDA_VERSION);',
    "cudaRuntimeGetVersion": 'recorder_answer("runtimeVersion", runtimeVersion, CUDART_VERSION);',
    "cu(da)?LaunchHostFunc": "recorder_run_host_function(fn, userData);",
    "cu(da)?StreamAddCallback": "recorder_run_stream_callback(callback, userData);",
    "cuOccupancyMaxPotentialBlockSize.*": "recorder_ask_size(blockSizeToDynamicSMemSize);",
    "cuGraph(AddHostNode|(Exec)?HostNodeSetParams)": "recorder_keep_host_node(nodeParams);",
    "cuGraphHostNodeGetParams": "recorder_get_host_node(nodeParams);",
    "cuGraphLaunch": "recorder_run_host_node();",
    "cuLinkCreate": "recorder_keep_linker_options(numOptions, options, optionValues);",
    "cuLinkComplete": "recorder_write_linker_logs();",
}


def _matches(pattern: str, symbol: str) -> bool:
    return re.fullmatch(rf"(?:{pattern})(_v\d)?", symbol) is not None


def rule_for(symbol: str, path: str) -> Items | Memory | None:
    for symbols, paths, rule in RULES:
        if _matches(symbols, symbol) and re.fullmatch(paths, path):
            return rule
    return None


def union_for(symbol: str, path: str) -> tuple[str, dict[int, str]] | None:
    for symbols, names, tag, members in UNIONS:
        if _matches(symbols, symbol) and re.fullmatch(names, path.rpartition(".")[2]):
            return tag, members
    return None


def effects_of(symbol: str) -> list[str]:
    return [effect for symbols, effect in EFFECTS.items() if _matches(symbols, symbol)]
