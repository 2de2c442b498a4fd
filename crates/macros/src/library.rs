//! What every shipped library has besides its rows.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Error, Expr, Result, Token};

use crate::export::Library;

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let mut given =
        Punctuated::<Expr, Token![,]>::parse_separated_nonempty.parse2(input)?.into_iter();
    let status_name = given.next();
    let reason = given.next().map_or(quote!(|| None), |reason| quote!(#reason));
    let library = Library::find(None)?;
    let (key, class) = (library.entry.0, library.class(None)?);
    // Some siblings' classes wrap the method, and some declare it as it is.
    let export = |method| library.export(class, method, 1).map(|export| (method, export));
    let (method, export) = (export("setLogLevel").or_else(|_| export("setLogLevelNative")))
        .map_err(|complaint| Error::new(Span::call_site(), complaint))?;
    let (source, called, class) =
        (library.source(), library.entry.called().0, class.replace('.', "/"));
    let of_sibling = library.entry.is_sibling().then(|| {
        quote! {
            static #source: ::jcuda_bind::cuda::Library = ::jcuda_bind::cuda::Library::new(#called);
            // The macros read this file, so cargo must watch it.
            const _: &str = include_str!("natives.txt");
        }
    });
    Ok(quote! {
        const STATUS_NAME: ::jcuda_bind::native::StatusName = #status_name;
        const REASON: ::jcuda_bind::native::Reason = #reason;
        #of_sibling

        #[allow(unsafe_code)]
        const _: () = {
            #[unsafe(no_mangle)]
            extern "system" fn JNI_OnLoad(vm: ::jcuda_bind::jvm::thread::Vm, _reserved: usize) -> i32 {
                ::jcuda_bind::load::on_load(vm, #key)
            }

            #[unsafe(export_name = #export)]
            extern "system" fn set_log_level(_: ::jcuda_bind::jvm::Jvm, _class: usize, level: i32) {
                ::jcuda_bind::log::set_level(level);
            }

            ::jcuda_bind::base::declare!(JavaNative {
                class: #class,
                method: #method,
                descriptors: || vec!["I".into(), "V".into()],
            });
        };

        #[cfg(test)]
        mod declarations {
            #[test]
            fn match_the_headers_of_cuda_12() {
                ::jcuda_check::assert_headers_match(#key, 12);
            }

            #[test]
            fn match_the_headers_of_cuda_13() {
                ::jcuda_check::assert_headers_match(#key, 13);
            }

            #[test]
            fn match_the_published_jar() {
                ::jcuda_check::assert_jar_matches(#key);
            }
        }
    })
}
