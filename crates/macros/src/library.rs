//! What every shipped library has besides its rows.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Error, Expr, Result, Token};

use crate::export::{Library, short_name};

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let mut given =
        Punctuated::<Expr, Token![,]>::parse_separated_nonempty.parse2(input)?.into_iter();
    let status_name = given.next();
    let reason = given.next().map_or(quote!(|| None), |reason| quote!(#reason));
    let library = Library::find(None)?;
    let (key, class, plain) = (library.entry.0, library.class(None)?, library.entry.plain_class());
    let mut setters = vec![(
        plain.replace('.', "/"),
        "setLogLevelNative",
        short_name(&plain, "setLogLevelNative"),
    )];
    // Some of JCuda's classes wrap the method, and some declare it as it is.
    for method in ["setLogLevel", "setLogLevelNative"] {
        let export = library.published(class.name(), method, 1);
        let export = export.map_err(|complaint| Error::new(Span::call_site(), complaint))?;
        setters.extend(export.map(|export| (class.name().replace('.', "/"), method, export)));
    }
    let setters = setters.iter().map(|(class, method, export)| {
        quote! {
            const _: () = {
                #[unsafe(export_name = #export)]
                extern "system" fn set(_: ::jcuda_bind::jvm::Jvm, _class: usize, level: i32) {
                    ::jcuda_bind::log::set_level(level);
                }

                ::jcuda_bind::base::declare!(JavaNative {
                    class: #class,
                    method: #method,
                    descriptors: || vec!["I".into(), "V".into()],
                });
            };
        }
    });
    // The macros read this file, so cargo must watch it.
    let listing = (!library.entry.text("published").is_empty()).then(|| {
        quote!(
            const _: &str = include_str!("natives.txt");
        )
    });
    let plain = format_ident!("{}", library.entry.text("plain"));
    // What Java asks about a new handle, without loading the driver's natives for that.
    let questions = (!library.entry.is("contextless")).then(|| {
        quote! {
            ::jcuda_bind::natives! {
                #![class(#plain)]
                currentContext() -> usize => instead(|_| Ok(::jcuda_bind::lifetimes::current_context()));
                isCapturing(stream: usize) -> bool
                    => instead(|(stream,)| Ok(::jcuda_bind::lifetimes::may_be_capturing(*stream)));
            }
        }
    });
    Ok(quote! {
        const STATUS_NAME: ::jcuda_bind::native::StatusName = #status_name;
        const REASON: ::jcuda_bind::native::Reason = #reason;
        #listing
        #questions

        #[allow(unsafe_code)]
        const _: () = {
            #[unsafe(no_mangle)]
            extern "system" fn JNI_OnLoad(vm: ::jcuda_bind::jvm::thread::Vm, _reserved: usize) -> i32 {
                ::jcuda_bind::load::on_load(vm, #key)
            }

            #(#setters)*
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
            fn are_in_api_json() {
                ::jcuda_check::assert_api_is_current(#key);
            }

            #[test]
            fn match_the_java_classes() {
                ::jcuda_check::assert_jar_matches(#key);
            }
        }
    })
}
