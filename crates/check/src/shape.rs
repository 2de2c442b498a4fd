//! Translates the name of a Rust type into a shape of shapes.hpp.

use super::c_names::c_type;
use super::{CStruct, CUnion, CWord};

/// The shape of a function with these parameters, followed by its result.
pub fn of_function(types: &[&str]) -> String {
    let (result, parameters) = types.split_last().expect("a result");
    let shapes = Vec::from_iter([result].into_iter().chain(parameters).map(|rust| of(rust)));
    format!("Function<{}>", shapes.join(", "))
}

/// Takes a name as `std::any::type_name` gives it.
pub fn of(rust: &str) -> String {
    if let Some(pointee) = rust.strip_prefix("*mut ") {
        return format!("To<{}>", of(pointee));
    }
    if let Some((element, length)) = rust.strip_prefix('[').and_then(|rest| rest.rsplit_once("; "))
    {
        return format!("Array<{}, {}>", of(element), length.trim_end_matches(']'));
    }
    if let Some((parameters, result)) = function_pointer(rust) {
        let types = parameters.split(", ").chain([result.strip_prefix(" -> ").unwrap_or("()")]);
        return format!("To<{}>", of_function(&Vec::from_iter(types)));
    }
    let (path, arguments) = rust.split_once('<').unwrap_or((rust, ""));
    let arguments = arguments.strip_suffix('>').unwrap_or_default();
    let first = arguments.split(", ").next().unwrap_or_default();
    match last_segment(path) {
        "()" => "Named<void>".into(),
        "i8" | "u8" => "Integer<1>".into(),
        "i16" | "u16" => "Integer<2>".into(),
        "i32" | "u32" => "Integer<4>".into(),
        "i64" | "u64" | "usize" => "Integer<8>".into(),
        "f32" => "Named<float>".into(),
        "f64" => "Named<double>".into(),
        "Opaque" | "Pointer" | "PointerField" | "CudaTable" => "Address".into(),
        "CudaText" => "Named<char*>".into(),
        "Option" | "Exact" | "Reserved" | "Required" | "Added" | "Filled" | "Chosen" => {
            of(arguments)
        }
        "Listed" => format!("To<{}>", of(first)),
        // Its storage has the name of the member that fills it.
        "Inline" => "Anything".into(),
        // A `Fresh` has the layout of its first argument, and a `Tagged` the class of its head.
        "Fresh" | "Tagged" => of(first),
        name => format!("Named<{}>", c_type(class_of(path).unwrap_or(name))),
    }
}

fn function_pointer(rust: &str) -> Option<(&str, &str)> {
    rust.trim_start_matches("unsafe ").strip_prefix("extern \"system\" fn(")?.split_once(')')
}

fn last_segment(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

fn class_of(path: &str) -> Option<&'static str> {
    let union = inventory::iter::<CUnion>().find(|union| union.name == last_segment(path));
    let layout = union.map_or(path, |union| (union.members)()[0].2);
    let word = || inventory::iter::<CWord>().find(|word| word.name == last_segment(path));
    find_struct(layout).map(|found| found.java_class).or_else(|| Some(word()?.java_class))
}

pub fn find_struct(path: &str) -> Option<&'static CStruct> {
    inventory::iter::<CStruct>().find(|each| each.name == last_segment(path))
}
