use super::*;

jcuda_base::declare!(CStruct {
    name: "StreamPolicy",
    java_class: "jcuda/driver/CUstreamAttrValue",
    size: 4,
    members: &[CMember {
        name: "syncPolicy",
        offset: 0,
        size: 4,
        rust_type: || "i32",
        java_descriptor: String::new,
    }],
});

#[test]
fn each_kind_of_wrong_declaration_is_reported() {
    let mut wrong = Assertions::new(Entry("driver"), 12);
    let mut declare = |name, symbol, types| {
        wrong.function(&CFunction { library: "DRIVER", module: "", name, symbol, types });
    };
    declare("cuInit", "cuInit", || vec!["u64", "i32"]);
    declare("cuCtxSynchronize", "cuCtxSynchronize", || vec!["u32", "i32"]);
    declare("cuDeviceGetCount", "cuDeviceGetCount", || vec!["*mut f32", "i32"]);
    declare("cuStreamQuery", "cuStreamQuery", || vec!["CUevent", "i32"]);
    declare("cuMemFree", "cuMemFree", || vec!["u64", "i32"]);
    wrong.word(&CWord { name: "CUdevice", java_class: "CUdevice", size: 8 });
    const fn member(name: &'static str, offset: usize, rust_type: fn() -> &'static str) -> CMember {
        CMember { name, offset, size: 8, rust_type, java_descriptor: String::new }
    }
    const POSITION: &[CMember] = &[member("x", 0, || "Opaque"), member("z", 8, || "usize")];
    wrong.structure(&CStruct { name: "", java_class: "cudaPos", size: 16, members: POSITION });
    wrong.constant(&CConstant { name: "CUDA_ERROR_NOT_READY", value: 601 });
    let members = || vec![(2, "", "StreamPolicy")];
    wrong.union(&CUnion { name: "", size: 32, members });

    let errors = wrong.errors(&host()).expect("errors");
    let failed = Vec::from_iter(errors.lines().filter(|line| line.contains("error")));
    let expected = [
        "signature of cuInit",
        "signature of cuCtxSynchronize",
        "signature of cuDeviceGetCount",
        "signature of cuStreamQuery",
        "symbol of cuMemFree",
        "size of CUdevice",
        "size of cudaPos",
        "type of cudaPos.x",
        "offset of cudaPos.z",
        "size of CUstreamAttrValue",
        "value of CUDA_ERROR_NOT_READY",
        "tag of StreamPolicy",
    ];
    for subject in expected {
        assert!(failed.iter().any(|line| line.contains(subject)), "no {subject} in\n{errors}");
    }
}
