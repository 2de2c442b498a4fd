//! The graph API, and the fused operations that came before it.

use jcuda_bind::prelude::*;

use crate::attributes::{Elements, PackIn, PackOut, bytes_in, constant, variant};
use crate::handles::*;

natives! {
    cudnnBackendCreateDescriptor(descriptorType: i32, descriptor: Out<cudnnBackendDescriptor>);
    #[ends(descriptor)]
    cudnnBackendDestroyDescriptor(descriptor: Backend);
    cudnnBackendInitialize(descriptor: Backend);
    cudnnBackendFinalize(descriptor: Backend);
    cudnnBackendSetAttribute(descriptor: Backend, attributeName: i32, attributeType: i32,
        elementCount: i64, arrayOfElements: Option<Elements>[(attributeType, elementCount)]);
    cudnnBackendGetAttribute(descriptor: Backend, attributeName: i32, attributeType: i32,
        requestedElementCount: i64, elementCount: OptionalOut<i64>,
        arrayOfElements: Option<ValueInOut>[bytes_in(attributeType, requestedElementCount)]);
    cudnnBackendExecute(handle: Context, executionPlan: Backend, variantPack: Backend);

    cudnnCreateFusedOpsConstParamPack(constPack: Out<cudnnFusedOpsConstParamPack>, ops: i32);
    #[ends(constPack)]
    cudnnDestroyFusedOpsConstParamPack(constPack: ConstPack);
    cudnnSetFusedOpsConstParamPackAttribute(constPack: ConstPack, paramLabel: i32,
        param: Option<PackIn>[constant(paramLabel)]);
    cudnnGetFusedOpsConstParamPackAttribute(constPack: ConstPack, paramLabel: i32,
        param: Option<PackOut>[constant(paramLabel)], isNULL: OptionalOut<i32>);
    cudnnCreateFusedOpsVariantParamPack(varPack: Out<cudnnFusedOpsVariantParamPack>, ops: i32);
    #[ends(varPack)]
    cudnnDestroyFusedOpsVariantParamPack(varPack: VariantPack);
    cudnnSetFusedOpsVariantParamPackAttribute(varPack: VariantPack, paramLabel: i32,
        ptr: Option<PackIn>[variant(paramLabel)]);
    cudnnGetFusedOpsVariantParamPackAttribute(varPack: VariantPack, paramLabel: i32,
        ptr: Option<ValueOut>[size_of::<u64>()]);
    cudnnCreateFusedOpsPlan(plan: Out<cudnnFusedOpsPlan>, ops: i32);
    #[ends(plan)]
    cudnnDestroyFusedOpsPlan(plan: FusedPlan);
    cudnnMakeFusedOpsPlan(handle: Context, plan: FusedPlan, constPack: ConstPack,
        workspaceSizeInBytes: OptionalOut<usize>);
    cudnnFusedOpsExecute(handle: cudnnHandle, plan: cudnnFusedOpsPlan,
        varPack: cudnnFusedOpsVariantParamPack);
}
