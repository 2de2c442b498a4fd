//! A second native for a row of only a handle, ints, device addresses and real scalars.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::export::short_name;
use crate::row::{Action, Row};

pub struct Twin {
    pub code: TokenStream,
    /// What Java passes for each parameter.
    pub descriptors: Vec<String>,
}

/// Nothing if the row has any other parameter. The handle comes first.
pub fn twin(row: &Row, handle: &Ident, plain: &str, source: &TokenStream) -> Option<Twin> {
    let values = Vec::from_iter((0..row.parameters.len()).map(|i| format_ident!("value{i}")));
    let (mut descriptors, mut java_types, mut c_types, mut lowered) =
        (vec![], vec![], vec![], vec![]);
    for (parameter, value) in row.parameters.iter().zip(&values) {
        let opaque = quote!(::jcuda_bind::cuda::Opaque);
        let (descriptor, java, c, lowering) =
            match &*parameter.ty.to_token_stream().to_string().replace(' ', "") {
                "i32" => ("I", quote!(i32), quote!(i32), quote!(#value)),
                "Device" => ("J", quote!(usize), opaque.clone(), quote!(#opaque(#value))),
                "ScalarIn<f32>" => ("F", quote!(f32), quote!(*mut f32), quote!(&raw mut #value)),
                "ScalarIn<f64>" => ("D", quote!(f64), quote!(*mut f64), quote!(&raw mut #value)),
                other if handle == other => {
                    ("J", quote!(usize), quote!(#handle), quote!(#handle(#value)))
                }
                _ => return None,
            };
        descriptors.push(descriptor.to_string());
        java_types.push(java);
        c_types.push(c);
        lowered.push(lowering);
    }
    let has_scalar = descriptors.iter().any(|each| each == "F" || each == "D");
    if !has_scalar || !matches!(row.action, Action::Call) {
        return None;
    }
    let method = format!("{}Quickly", row.java_name());
    let (export, class) = (short_name(plain, &method), plain.replace('.', "/"));
    let (name, symbol) = (row.name.to_string(), row.symbol.to_string());
    let passed = Vec::from_iter((0..values.len()).map(|i| format_ident!("passed{i}")));
    let code = quote! {
        #[allow(unused_mut)]
        #[cfg_attr(not(test), unsafe(export_name = #export))]
        extern "system" fn quickly(_jvm: usize, _class: usize, #(mut #values: #java_types),*) -> i32 {
            ::jcuda_bind::quick::run(#handle(value0), move || {
                #(let #passed = #lowered;)*
                // SAFETY: the declaration tests compare this signature with NVIDIA's headers, and in
                // host mode the library has read each scalar when it returns.
                ::jcuda_bind::error::status(unsafe {
                    ::jcuda_bind::cuda::call_cuda!(#source, #name, #symbol, None,
                        (#(#passed: #c_types),*) -> i32)
                })
            })
        }
        ::jcuda_bind::base::declare!(JavaNative {
            class: #class,
            method: #method,
            descriptors: || vec![#(#descriptors.into(),)* "I".into()],
        });
    };
    Some(Twin { code, descriptors })
}
