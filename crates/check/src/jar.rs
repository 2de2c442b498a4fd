//! Compares every Java declaration with the classes of jcuda-rs.jar and the published siblings.

use std::collections::{BTreeMap, BTreeSet};

use jcuda_base::catalogue::Entry;

use super::javap::{Classes, published_classes, served_by};
use super::{CStruct, JavaClass, JavaNative, path};

/// The build compiles this, and the driver's library defines it.
const OWN_CLASS: &str = "jcuda/LaunchWalk";

/// Java fields that no C member is declared for.
const UNMAPPED_FIELDS: [&str; 11] = [
    // `HostNode` reads these by itself.
    "jcuda/driver/CUDA_HOST_NODE_PARAMS.fn",
    "jcuda/driver/CUDA_HOST_NODE_PARAMS.userData",
    "jcuda/runtime/cudaHostNodeParams.fn",
    "jcuda/runtime/cudaHostNodeParams.userData",
    // It must be zero, and zero is sent.
    "jcuda/driver/CUDA_RESOURCE_DESC.flags",
    // Deprecated, and gone from C's struct.
    "jcuda/runtime/cudaPointerAttributes.isManaged",
    "jcuda/runtime/cudaPointerAttributes.memoryType",
    // cuDNN gives them no meaning, and JCudnn's constructors leave them null.
    "jcuda/jcudnn/cudnnConvolutionBwdDataAlgoPerf.reserved",
    "jcuda/jcudnn/cudnnConvolutionBwdFilterAlgoPerf.reserved",
    "jcuda/jcudnn/cudnnConvolutionFwdAlgoPerf.reserved",
    "jcuda/jcudnn/cudnnDebug.reserved",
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
fn accepts(classes: &Classes, declared: &str, published: &str) -> bool {
    let class = published.strip_prefix('L').and_then(|rest| rest.strip_suffix(';'));
    let is_pointer = class.is_some_and(|class| classes.extends(class, "jcuda/Pointer"));
    declared == published || (declared == "Ljcuda/Pointer;" && is_pointer)
}

fn native_mistakes<'a>(
    classes: &Classes,
    entry: Entry,
    declared: impl IntoIterator<Item = &'a JavaNative>,
) -> Vec<String> {
    let mut mistakes = Vec::new();
    let mut unbound = BTreeMap::new();
    for class in served_by(entry) {
        for (method, descriptor) in &classes.0[&class].natives {
            if unbound.insert(format!("{class}.{method}"), types_in(descriptor)).is_some() {
                mistakes.push(format!("{class}.{method} is overloaded, so it needs a longer name"));
            }
        }
    }
    for JavaNative { class, method, descriptors } in declared {
        let (name, ours) = (format!("{class}.{method}"), descriptors());
        match unbound.remove(&name) {
            None => mistakes.push(format!("{name} is not in the jar")),
            Some(theirs) => {
                let fit =
                    ours.iter().zip(&theirs).all(|(ours, theirs)| accepts(classes, ours, theirs));
                if ours.len() != theirs.len() || !fit {
                    mistakes.push(format!("{name} has {theirs:?}, not {ours:?}"));
                }
            }
        }
    }
    mistakes.extend(unbound.keys().map(|name| format!("{name} is not declared")));
    mistakes
}

/// The exports for JCuda's own classes are named after natives.txt, so that must be what the jar has.
fn listing_mistakes(classes: &Classes, entry: Entry, listing: &str) -> Vec<String> {
    let mut published = BTreeSet::new();
    for class in published_classes(entry) {
        let simple = class.rsplit('/').next().unwrap_or_default();
        let natives = classes.0[&class].natives.iter();
        published
            .extend(natives.map(|(method, descriptor)| format!("{simple} {method} {descriptor}")));
    }
    let listed = BTreeSet::from_iter(listing.lines().map(String::from));
    let differences = published.symmetric_difference(&listed);
    differences.map(|line| format!("natives.txt and the jar differ in: {line}")).collect()
}

fn class_mistakes<'a>(
    classes: &Classes,
    declared: impl IntoIterator<Item = &'a JavaClass>,
) -> Vec<String> {
    let mut mistakes = Vec::new();
    for JavaClass { name, bases } in declared {
        if !classes.0.contains_key(*name) && *name != OWN_CLASS && !name.starts_with("jcuda/rs/") {
            mistakes.push(format!("{name} does not exist"));
        }
        let strangers = bases.iter().filter(|base| !classes.extends(name, base));
        mistakes.extend(strangers.map(|base| format!("{name} does not extend {base}")));
    }
    mistakes
}

fn field_mistakes<'a>(
    classes: &Classes,
    declared: impl IntoIterator<Item = &'a CStruct>,
) -> Vec<String> {
    let mut mistakes = Vec::new();
    let mut carriers = BTreeSet::new();
    let mut mapped = BTreeSet::from(UNMAPPED_FIELDS.map(String::from));
    for CStruct { java_class: class, members, .. } in declared {
        carriers.insert(*class);
        for member in members.iter().filter(|member| (member.java_descriptor)() != "V") {
            let (name, ours) = (member.name.trim_start_matches("r#"), (member.java_descriptor)());
            mapped.insert(format!("{class}.{name}"));
            match classes.0[*class].fields.get(name) {
                Some(theirs) if *theirs == ours => {}
                Some(theirs) => mistakes.push(format!("{class}.{name} is {theirs}, not {ours}")),
                None => mistakes.push(format!("{class}.{name} does not exist")),
            }
        }
    }
    for class in carriers {
        let fields = classes.0[class].fields.keys().map(|name| format!("{class}.{name}"));
        let unmapped = fields.filter(|field| !mapped.contains(field));
        mistakes.extend(unmapped.map(|field| format!("{field} is not mapped")));
    }
    mistakes
}

/// Panics with each difference between the jar and the declarations of the library with this key.
pub fn assert_jar_matches(key: &'static str) {
    let entry = Entry(key);
    let classes = Classes::of(entry, inventory::iter::<JavaClass>().map(|class| class.name));
    let mut mistakes = class_mistakes(&classes, inventory::iter::<JavaClass>);
    mistakes.extend(field_mistakes(&classes, inventory::iter::<CStruct>));
    mistakes.extend(native_mistakes(&classes, entry, inventory::iter::<JavaNative>));
    if !published_classes(entry).is_empty() {
        let listing = std::fs::read_to_string(path(&format!("src/{key}/natives.txt"))).unwrap();
        mistakes.extend(listing_mistakes(&classes, entry, &listing));
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[cfg(test)]
mod tests;
