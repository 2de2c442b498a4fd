//! Compares every Java declaration with the published jar.

use std::collections::{BTreeMap, BTreeSet};

use super::javap::{CLASSES, extends};
use super::{CMember, CStruct, JavaClass, JavaNative};

/// The build compiles this, and the driver's library defines it.
const OWN_CLASS: &str = "jcuda/LaunchWalk";

/// Java fields that no C member is declared for.
const UNMAPPED_FIELDS: [&str; 5] = [
    // `HostNode` reads these by itself.
    "jcuda/driver/CUDA_HOST_NODE_PARAMS.fn",
    "jcuda/driver/CUDA_HOST_NODE_PARAMS.userData",
    // It must be zero, and zero is sent.
    "jcuda/driver/CUDA_RESOURCE_DESC.flags",
    // Deprecated, and gone from C's struct.
    "jcuda/runtime/cudaPointerAttributes.isManaged",
    "jcuda/runtime/cudaPointerAttributes.memoryType",
];

/// Splits a method's descriptor into those of its parameters and its result.
fn types_in(method: &str) -> Vec<String> {
    let mut rest = method.replace(['(', ')'], "");
    std::iter::from_fn(|| {
        let element = rest.find(|letter| letter != '[')?;
        let end = if rest[element..].starts_with('L') { rest.find(';')? } else { element };
        Some(rest.drain(..=end).collect())
    })
    .collect()
}

/// A parameter that is read as a Pointer may have any of its subclasses.
fn accepts(declared: &str, published: &str) -> bool {
    let class = published.strip_prefix('L').and_then(|rest| rest.strip_suffix(';'));
    declared == published
        || (declared == "Ljcuda/Pointer;" && class.is_some_and(|c| extends(c, "jcuda/Pointer")))
}

fn native_mistakes<'a>(declared: impl IntoIterator<Item = &'a JavaNative>) -> Vec<String> {
    let mut mistakes = Vec::new();
    let mut unbound = BTreeMap::new();
    for (class, members) in CLASSES.iter().filter(|(name, _)| name.starts_with("jcuda/")) {
        for (method, descriptor) in &members.natives {
            let export = format!("Java/{class}/{method}").replace('_', "_1").replace('/', "_");
            // `api!` exports this one for each class.
            let is_built_in = method == "setLogLevel" && descriptor == "(I)V";
            if !is_built_in && unbound.insert(export.clone(), types_in(descriptor)).is_some() {
                mistakes.push(format!("{export} is overloaded, so it needs a longer name"));
            }
        }
    }
    for JavaNative { export, descriptors } in declared {
        let ours = descriptors();
        match unbound.remove(*export) {
            None => mistakes.push(format!("{export} is not in the jar")),
            Some(theirs) => {
                let mut pairs = ours.iter().zip(&theirs);
                if ours.len() != theirs.len() || !pairs.all(|(ours, theirs)| accepts(ours, theirs))
                {
                    mistakes.push(format!("{export} has {theirs:?}, not {ours:?}"));
                }
            }
        }
    }
    mistakes.extend(unbound.keys().map(|export| format!("{export} is not declared")));
    mistakes
}

fn class_mistakes<'a>(declared: impl IntoIterator<Item = &'a JavaClass>) -> Vec<String> {
    let mut mistakes = Vec::new();
    for JavaClass { name, bases } in declared {
        if !CLASSES.contains_key(*name) && *name != OWN_CLASS {
            mistakes.push(format!("{name} does not exist"));
        }
        let strangers = bases.iter().filter(|base| !extends(name, base));
        mistakes.extend(strangers.map(|base| format!("{name} does not extend {base}")));
    }
    mistakes
}

fn field_mistakes<'a>(declared: impl IntoIterator<Item = &'a CStruct>) -> Vec<String> {
    let mut mistakes = Vec::new();
    let mut classes = BTreeSet::new();
    let mut mapped = BTreeSet::from(UNMAPPED_FIELDS.map(String::from));
    for CStruct { java_class: class, members, .. } in declared {
        classes.insert(*class);
        for member in members.iter().filter(|member| (member.java_descriptor)() != "V") {
            let (name, ours) = (member.name.trim_start_matches("r#"), (member.java_descriptor)());
            mapped.insert(format!("{class}.{name}"));
            match CLASSES[*class].fields.get(name) {
                Some(theirs) if *theirs == ours => {}
                Some(theirs) => mistakes.push(format!("{class}.{name} is {theirs}, not {ours}")),
                None => mistakes.push(format!("{class}.{name} does not exist")),
            }
        }
    }
    for class in classes {
        let fields = CLASSES[class].fields.keys().map(|name| format!("{class}.{name}"));
        let unmapped = fields.filter(|field| !mapped.contains(field));
        mistakes.extend(unmapped.map(|field| format!("{field} is not mapped")));
    }
    mistakes
}

fn assert_none(mistakes: Vec<String>) {
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn the_natives_are_exactly_those_of_the_jar() {
    assert_none(native_mistakes(inventory::iter::<JavaNative>));
}

#[test]
fn every_class_exists_and_has_its_bases() {
    assert_none(class_mistakes(inventory::iter::<JavaClass>));
}

#[test]
fn members_and_java_fields_correspond() {
    assert_none(field_mistakes(inventory::iter::<CStruct>));
}

#[test]
fn wrong_natives_are_reported() {
    let mistakes = native_mistakes(&[
        JavaNative {
            export: "Java_jcuda_driver_JCudaDriver_cuInitNative",
            descriptors: || types_in("(J)I"),
        },
        JavaNative {
            export: "Java_jcuda_driver_JCudaDriver_cuStreamQueryNative",
            descriptors: || types_in("(Ljcuda/Pointer;)I"),
        },
        JavaNative { export: "Java_Invented", descriptors: Vec::new },
    ]);
    for part in [
        "cuInitNative has",
        "cuStreamQueryNative has",
        "Invented is not in",
        "cudaFreeNative is not",
    ] {
        assert!(mistakes.iter().any(|mistake| mistake.contains(part)), "no {part}");
    }
}

#[test]
fn wrong_classes_are_reported() {
    let mistakes = class_mistakes(&[
        JavaClass { name: "jcuda/Invented", bases: &[] },
        JavaClass { name: "jcuda/driver/CUstream", bases: &["jcuda/Pointer"] },
    ]);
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
        field_mistakes([&position]),
        [
            "jcuda/runtime/cudaPos.w does not exist",
            "jcuda/runtime/cudaPos.y is J, not I",
            "jcuda/runtime/cudaPos.z is not mapped",
        ]
    );
}
