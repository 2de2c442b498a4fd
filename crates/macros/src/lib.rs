//! The macros that turn rows into native methods. CONTRIBUTING.md shows them in use.
//!
//! The code that they write carries the spans of the row, so the compiler's errors point there.

mod emit;
mod export;
mod family;
mod library;
mod quick;
mod row;
mod structs;

use proc_macro::TokenStream;

fn finish(result: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    result.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Makes a crate the library of its entry in the catalogue. It takes a `StatusName`, and then a
/// `Reason` if NVIDIA's library keeps one.
///
/// This gives it `JNI_OnLoad`, `setLogLevel`, and the tests of its declarations. Its rows call the
/// static that is named by the key of NVIDIA's library in capitals.
#[proc_macro]
pub fn library(input: TokenStream) -> TokenStream {
    finish(library::expand(input.into()))
}

/// Exports one native method for each row.
///
/// A row names the Java method, the C symbol if that differs, and what each parameter means. A type
/// that needs a size or a count gets it in brackets, where the other parameters are in scope:
///
/// ```text
/// cuMemcpyDtoH = cuMemcpyDtoH_v2(dst: HostOut[size], src: CUdeviceptr, size: usize);
/// ```
///
/// The result is a status, unless `-> T` names another. `=> around(f)` hands the arguments and the C
/// call to `f`, and `=> instead(f)` hands over the arguments alone. Either way outputs reach Java
/// only if `f` succeeds.
///
/// | Before a row | Meaning |
/// |---|---|
/// | `#[method(name)]` | The Java method is not the row's name followed by `Native` |
/// | `#[renamed]` | The symbol is a newer name of the call, which the headers do not lead to |
/// | `#[until_13(successor)]` | CUDA 13 has removed the call |
/// | `#[since(12.4)]` | The version of CUDA that brought it, for the message of a library that lacks it |
/// | `#[plain_in_13]` | CUDA 13 has the symbol's form under the row's own name |
///
/// | Before a row, for Java | Meaning |
/// |---|---|
/// | `#[makes(handle)]` | It lives until it is ended, or the current context is |
/// | `#[makes(handle, owner)]` | The same with another parameter in the context's place |
/// | `#[makes_on(memory, stream)]` | It outlives contexts, and one that is captured is never marked |
/// | `#[ends(handle)]` | After a success, calls refuse the object and those made from it |
/// | `#[any_address]` | The call may be asked about memory that has been freed |
/// | `#[reason = "expression"]` | Java's expression for what the exception says after the `status` |
/// | `#[by_hand]` | The public method is in the class's template |
/// | `#[plain_by_hand]` | The plain method is in that class's template, and calls `<name>Directly` |
/// | `#[deviceless]` | A call of the runtime that does not need the thread's device |
///
/// | Before all rows | Meaning |
/// |---|---|
/// | `#![class(Name)]` | The class is not the first of the library's |
/// | `#![quick(Handle)]` | Java reads the real scalars of those rows that have only ints and device memory besides |
/// | `#![calls(STATIC)]` | The functions are in another of NVIDIA's libraries |
///
/// A family of calls is one row in a loop. Loops nest, and `let` names a table for several of them.
/// In a name, what stands in braces is pasted in, and `""` is nothing:
///
/// ```text
/// let REAL = [(S, f32), (D, f64)];
/// for (X, T) in REAL {
///     cublas{X}scal = cublas{X}scal_v2(handle: cublasHandle, n: i32, alpha: ScalarIn<T>[handle],
///         x: Device, incx: i32);
/// }
/// ```
#[proc_macro]
pub fn natives(input: TokenStream) -> TokenStream {
    finish(emit::expand(input.into()))
}

/// Declares C structs, each carried by the Java class of the same name in the given package.
///
/// `Name in Class` declares a layout whose members are fields of another type's class: one member
/// of a union, or a second form of the same struct. `#[by(other)]` before a list or a union names the
/// member that holds its count or its tag.
#[proc_macro]
pub fn structs(input: TokenStream) -> TokenStream {
    finish(structs::expand(input.into()))
}
