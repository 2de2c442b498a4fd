//! Everything that the macros declare, collected so that tests can compare it with the published
//! jar and with NVIDIA's headers. No declaration can be left out, since each registers itself.

#[doc(hidden)]
pub use inventory::submit;

/// Registers one of the structs of this module.
#[macro_export]
macro_rules! declare {
    ($kind:ident { $($fields:tt)* }) => {
        // Thousands of these would double the linter's time, and none is written by hand.
        #[cfg(not(clippy))]
        $crate::declarations::submit!($crate::declarations::$kind { $($fields)* });
    };
}

/// A Java class that the natives use.
pub struct JavaClass {
    pub name: &'static str,
    pub bases: &'static [&'static str],
}

/// A native method. The descriptors are those of its parameters, then of its result.
pub struct JavaNative {
    pub class: &'static str,
    pub method: &'static str,
    pub descriptors: fn() -> Vec<String>,
}

/// A row, from which a method of the public class and one of the plain class are printed.
pub struct JavaCall {
    pub class: &'static str,
    pub method: &'static str,
    /// The name that C programs write, and the symbol if the arguments reach that one for one.
    pub name: &'static str,
    pub symbol: Option<&'static str>,
    pub doc: &'static str,
    pub parameters: &'static [JavaParameter],
    pub result: fn() -> String,
    pub is_status: bool,
    /// The row's attributes that concern Java, each with its arguments.
    pub facts: &'static [(&'static str, &'static [&'static str])],
}

pub struct JavaParameter {
    pub name: &'static str,
    pub descriptor: fn() -> String,
    pub meaning: crate::meaning::Meaning,
}

/// A CUDA function. The types are the Rust names of its parameters, then of its result.
pub struct CFunction {
    pub library: &'static str,
    /// It ends in `v12` or `v13` for a function that only that CUDA has in this form.
    pub module: &'static str,
    /// The name that C programs write.
    pub name: &'static str,
    pub symbol: &'static str,
    pub types: fn() -> Vec<&'static str>,
}

/// A C struct, or one member of a union, with the Java class that carries it.
pub struct CStruct {
    pub name: &'static str,
    pub java_class: &'static str,
    pub size: usize,
    pub members: &'static [CMember],
}

pub struct CMember {
    pub name: &'static str,
    pub offset: usize,
    pub size: usize,
    pub rust_type: fn() -> &'static str,
    /// `V` where Java has no such field.
    pub java_descriptor: fn() -> String,
}

/// A handle or an address, which C passes as one number or pointer.
pub struct CWord {
    pub name: &'static str,
    pub java_class: &'static str,
    pub size: usize,
}

/// The storage of a C union, with each tag, its name if given, and the layout that it selects.
pub struct CUnion {
    pub name: &'static str,
    pub size: usize,
    pub members: fn() -> Vec<(i32, &'static str, &'static str)>,
}

/// A number that stands in a header under this name.
pub struct CConstant {
    pub name: &'static str,
    pub value: i64,
}

inventory::collect!(CConstant);
inventory::collect!(CWord);
inventory::collect!(CUnion);
inventory::collect!(JavaClass);
inventory::collect!(JavaNative);
inventory::collect!(JavaCall);
inventory::collect!(CFunction);
inventory::collect!(CStruct);
