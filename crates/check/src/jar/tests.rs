use std::sync::LazyLock;

use super::*;
use crate::CMember;

const DRIVER: Entry = Entry("driver");

static CLASSES: LazyLock<Classes> = LazyLock::new(|| {
    Classes::of(
        DRIVER,
        ["jcuda/Invented", "jcuda/driver/CUstream", "jcuda/runtime/cudaPos"].into_iter(),
    )
});

#[test]
fn wrong_natives_are_reported() {
    let class = "jcuda/driver/JCudaDriver";
    let mistakes = native_mistakes(
        &CLASSES,
        DRIVER,
        &[
            JavaNative { class, method: "cuInitNative", descriptors: || types_in("(J)I") },
            JavaNative {
                class,
                method: "cuStreamQueryNative",
                descriptors: || types_in("(Ljcuda/Pointer;)I"),
            },
            JavaNative { class, method: "Invented", descriptors: Vec::new },
        ],
    );
    for part in [
        "cuInitNative has",
        "cuStreamQueryNative has",
        "Invented is not in",
        "cuMemFreeNative is not",
    ] {
        assert!(mistakes.iter().any(|mistake| mistake.contains(part)), "no {part}");
    }
}

#[test]
fn wrong_classes_are_reported() {
    let mistakes = class_mistakes(
        &CLASSES,
        &[
            JavaClass { name: "jcuda/Invented", bases: &[] },
            JavaClass { name: "jcuda/driver/CUstream", bases: &["jcuda/Pointer"] },
        ],
    );
    assert_eq!(
        mistakes,
        ["jcuda/Invented does not exist", "jcuda/driver/CUstream does not extend jcuda/Pointer"]
    );
}

#[test]
fn wrong_fields_are_reported() {
    const fn member(name: &'static str, java_descriptor: fn() -> String) -> CMember {
        CMember { name, offset: 0, size: 0, rust_type: || "", java_descriptor }
    }
    const MEMBERS: &[CMember] =
        &[member("w", || "J".into()), member("x", || "J".into()), member("y", || "I".into())];
    let position =
        CStruct { name: "", java_class: "jcuda/runtime/cudaPos", size: 0, members: MEMBERS };
    assert_eq!(
        field_mistakes(&CLASSES, [&position]),
        [
            "jcuda/runtime/cudaPos.w does not exist",
            "jcuda/runtime/cudaPos.y is J, not I",
            "jcuda/runtime/cudaPos.z is not mapped",
        ]
    );
}

#[test]
fn a_stale_listing_is_reported() {
    let mistakes = listing_mistakes(&CLASSES, DRIVER, "JCudaDriver cuInitNative (J)I");
    for line in ["JCudaDriver cuInitNative (J)I", "JCudaDriver cuInitNative (I)I"] {
        assert!(mistakes.iter().any(|mistake| mistake.ends_with(line)), "no {line}");
    }
}
