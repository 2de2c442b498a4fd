//! The code of a row: an exported function that takes its arguments through the life of a call.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Index, Result};

use crate::export::{Class, Library, short_name};
use crate::row::{Action, Parameter, Row, Rows};
use crate::{family, quick};

/// The version of CUDA 12 whose headers the tests have.
const HEADERS_OF_12: (u32, u32) = (12, 6);

/// What the rows of one `natives!` share.
struct Chapter {
    library: Library,
    class: Class,
    source: TokenStream,
    quick: Option<syn::Ident>,
}

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let Rows { library, class, calls, quick, rows } = syn::parse2(family::unroll(input)?)?;
    let library = Library::find(library.as_ref())?;
    let own_source = library.source();
    let source = calls.map_or(quote!(crate::#own_source), ToTokens::into_token_stream);
    let chapter = Chapter { class: library.class(class.as_ref())?, library, source, quick };
    Ok(rows
        .iter()
        .map(|row| chapter.native(row).unwrap_or_else(Error::into_compile_error))
        .collect())
}

/// A variable of ours, which no row's expression can see.
fn own(name: &str) -> syn::Ident {
    syn::Ident::new(name, Span::mixed_site())
}

impl Parameter {
    fn arg(&self) -> TokenStream {
        let ty = &self.ty;
        quote_spanned!(ty.span()=> <#ty as ::jcuda_bind::args::Arg>)
    }

    /// `inspect`, `read` or `lower`. A number's steps are nothing once they are inlined.
    fn step(&self, name: &str, is_compact: bool) -> TokenStream {
        const NUMBERS: [&str; 7] = ["i32", "u32", "i64", "u64", "usize", "f32", "f64"];
        let (ty, name) = (&self.ty, format_ident!("{name}"));
        if is_compact && !NUMBERS.contains(&&*ty.to_token_stream().to_string()) {
            return quote_spanned!(ty.span()=> ::jcuda_bind::compact::#name::<#ty>);
        }
        let arg = self.arg();
        quote!(#arg::#name)
    }

    /// A signature infers no lifetimes, so those that the row leaves out are filled in.
    fn java_type(&self) -> TokenStream {
        let ty = &self.ty;
        quote_spanned!(ty.span()=> <
            <fn(&'call ()) -> #ty as ::jcuda_bind::native::Elision>::Filled
            as ::jcuda_bind::args::Arg<'call>
        >::Java)
    }

    fn rule(&self) -> TokenStream {
        match &self.rule {
            Some(rule) => quote_spanned!(rule.span()=> Into::into(#rule)),
            None => quote_spanned!(self.ty.span()=> Into::into(())),
        }
    }
}

impl Chapter {
    /// The calls that the driver and the runtime have always had are short enough for every nanosecond to show.
    fn is_compact(&self, row: &Row) -> bool {
        !self.library.entry.is("hot") || row.since.is_some()
    }

    fn steps(&self, row: &Row, name: &str) -> Vec<TokenStream> {
        row.parameters.iter().map(|each| each.step(name, self.is_compact(row))).collect()
    }

    /// A closure that lowers the arguments and calls the C function.
    fn c_call(&self, row: &Row) -> TokenStream {
        let Row { name, symbol, reply, .. } = row;
        let values = Vec::from_iter((0..row.parameters.len()).map(|i| own(&format!("value{i}"))));
        let args = Vec::from_iter(row.parameters.iter().map(Parameter::arg));
        let lowering = self.steps(row, "lower");
        let blanks = row.parameters.iter().map(|_| quote!(_));
        let c_name = if row.is_renamed { symbol } else { name }.to_string();
        let (source, symbol) = (&self.source, symbol.to_string());
        let successor = row.successor.as_ref().map(ToString::to_string);
        let successor = successor.map_or(quote!(None), |name| quote!(Some(#name)));
        let returned = quote_spanned!(reply.span()=> <#reply as ::jcuda_bind::args::Returned>);
        let call = |name: &str, symbol: &str, only: Option<&str>| {
            let only = only.into_iter();
            quote!(
                ::jcuda_bind::cuda::call_cuda!(#source, #name, #symbol, #successor, #(in #only,)*
                (#(#values: #args::C),*) -> #returned::C)
            )
        };
        let call = if row.is_plain_in_13 {
            let plain = name.to_string();
            let (new, old) =
                (call(&plain, &plain, Some("v13")), call(&symbol, &symbol, Some("v12")));
            quote!(if #source.is_13()? { #new } else { #old })
        } else {
            call(&c_name, &symbol, (row.since > Some(HEADERS_OF_12)).then_some("v13"))
        };
        quote! {
            |(#(#values,)*): &mut (#(#blanks,)*)| -> ::jcuda_bind::error::Result<#reply> {
                #(let #values = #lowering(#values)?;)*
                // SAFETY: the declaration tests compare this signature with NVIDIA's headers, and
                // each argument owns what it points at, with the size that its rule gave.
                #returned::from_c(unsafe { #call })
            }
        }
    }

    fn action(&self, row: &Row, args: &syn::Ident) -> TokenStream {
        match &row.action {
            Action::Call => {
                let call = self.c_call(row);
                quote!(::jcuda_bind::native::act(&mut #args, #call))
            }
            Action::Around(function) => {
                let call = self.c_call(row);
                quote_spanned!(function.span()=> ::jcuda_bind::native::act_around(&mut #args, #function, #call))
            }
            Action::Copy(shape) => {
                let call = self.c_call(row);
                quote_spanned!(shape.span()=> ::jcuda_bind::copy::run(&mut #args, #shape, #call))
            }
            Action::Instead(function) => {
                quote_spanned!(function.span()=> ::jcuda_bind::native::act(&mut #args, #function))
            }
        }
    }

    /// What the generated classes need of a row: its description, and maybe a quick twin.
    fn for_java(&self, row: &Row) -> TokenStream {
        let Class::Public(class) = &self.class else { return quote!() };
        let plain = self.library.entry.plain_class();
        let twin =
            self.quick.as_ref().and_then(|handle| quick::twin(row, handle, &plain, &self.source));
        let mut facts = row.facts.clone();
        facts.extend(
            row.since.map(|(major, minor)| ("since".into(), vec![format!("{major}.{minor}")])),
        );
        facts.extend(row.successor.iter().map(|name| ("until_13".into(), vec![name.to_string()])));
        facts.extend(twin.iter().map(|twin| ("quick".into(), twin.descriptors.clone())));
        let facts = facts.iter().map(|(name, arguments)| quote!((#name, &[#(#arguments),*])));
        let (method, name, doc) = (row.java_name(), row.name.to_string(), row.doc.join(" "));
        let symbol = match (&row.action, row.symbol.to_string()) {
            (Action::Instead(_), _) => quote!(None),
            (_, symbol) => quote!(Some(#symbol)),
        };
        let names = row.parameters.iter().map(|each| each.name.to_string().replace("r#", ""));
        let args = Vec::from_iter(row.parameters.iter().map(Parameter::arg));
        let (reply, twin) = (&row.reply, twin.map(|twin| twin.code));
        quote! {
            #twin
            ::jcuda_bind::base::declare!(JavaCall {
                class: #class,
                method: #method,
                name: #name,
                symbol: #symbol,
                doc: #doc,
                parameters: &[#(::jcuda_bind::base::declarations::JavaParameter {
                    name: #names,
                    descriptor: <#args::Java as ::jcuda_bind::jvm::JniType>::descriptor,
                    meaning: #args::MEANING,
                }),*],
                result: <<#reply as ::jcuda_bind::args::Reply>::Java
                    as ::jcuda_bind::jvm::JniType>::descriptor,
                is_status: <#reply as ::jcuda_bind::args::Reply>::IS_STATUS,
                facts: &[#(#facts),*],
            });
        }
    }

    fn native(&self, row: &Row) -> Result<TokenStream> {
        let Row { method, parameters, reply, .. } = row;
        let (name, plain) = (row.name.to_string(), self.library.entry.plain_class());
        let (class, method, published) = match &self.class {
            Class::Own(class) => (class, method.clone(), None),
            Class::Public(class) => {
                let export = self.library.published(class, method, parameters.len());
                let export = export.map_err(|complaint| Error::new(row.name.span(), complaint))?;
                (&plain, format!("{}Native", row.java_name()), export)
            }
        };
        let export = short_name(class, &method);
        let [jvm, call, taken, step, result] = ["jvm", "call", "args", "step", "result"].map(own);
        let names = Vec::from_iter(parameters.iter().map(|parameter| &parameter.name));
        let texts = names.iter().map(ToString::to_string);
        let passed = (0..names.len()).map(|i| format_ident!("java{i}", span = Span::mixed_site()));
        let (passed, indices) =
            (Vec::from_iter(passed), Vec::from_iter((0..names.len()).map(Index::from)));
        let args = Vec::from_iter(parameters.iter().map(Parameter::arg));
        let java_types = Vec::from_iter(parameters.iter().map(Parameter::java_type));
        let rules = parameters.iter().map(Parameter::rule);
        let (mut action, count) = (self.action(row, &taken), names.len());
        let mut proof = quote!();
        if let Some((major, minor)) = row.since {
            let version = format!("{major}.{minor}");
            action = quote!(::jcuda_bind::native::since(#version, #action));
            if self.library.entry.0 == "driver" {
                let size = format!("SIZE_OF_CALL(PFN_{name}_v{})", major * 1000 + minor * 10);
                proof = quote!(::jcuda_bind::base::declare!(CConstant { name: #size, value: 8 }););
            }
        }
        let (inspecting, reading) = (self.steps(row, "inspect"), self.steps(row, "read"));
        let (run, inline, end) = match self.is_compact(row) {
            true => (
                quote!(run_shared),
                quote!(),
                quote! {
                    ::jcuda_bind::compact::end(#call, #result, &mut [#(&mut #taken.#indices),*])
                },
            ),
            false => (
                quote!(run),
                quote!(#[inline(always)]),
                quote! {
                    #call.end(#result, &mut ::jcuda_bind::native::each(#[inline(always)] |#step| {
                        if let ::jcuda_bind::args::Step::Describe(values) = #step {
                            ::jcuda_bind::args::Step::describe(values, &[#(&#taken.#indices),*]);
                        }
                        #(#step.apply(&mut #taken.#indices)?;)*
                        Ok(())
                    }))
                },
            ),
        };
        let declare = |class: &str, method: &str| {
            let class = class.replace('.', "/");
            quote!(::jcuda_bind::base::declare!(JavaNative {
                class: #class,
                method: #method,
                descriptors: || vec![
                    #(<#args::Java as ::jcuda_bind::jvm::JniType>::descriptor(),)*
                    <<#reply as ::jcuda_bind::args::Reply>::Java
                        as ::jcuda_bind::jvm::JniType>::descriptor(),
                ],
            });)
        };
        let (declaration, for_java) = (declare(class, &method), self.for_java(row));
        let signature = quote! {
            <'call>(#jvm: ::jcuda_bind::jvm::Jvm<'call>, _class: usize, #(#passed: #java_types),*)
                -> <#reply as ::jcuda_bind::args::Reply<'call>>::Java
        };
        let for_published_jar = published.map(|export| {
            let declaration = declare(self.class.name(), &row.method);
            quote! {
                #[cfg(not(test))]
                #[unsafe(export_name = #export)]
                extern "system" fn published #signature {
                    entry(#jvm, _class, #(#passed),*)
                }
                #declaration
            }
        });
        Ok(quote! {
            #[allow(non_snake_case, unused_variables, unsafe_code, dead_code)]
            #[allow(mismatched_lifetime_syntaxes, clippy::type_complexity)]
            #[allow(clippy::useless_conversion, clippy::unit_arg, clippy::let_unit_value)]
            const _: () = {
                static SITES: [::jcuda_bind::args::Site; #count] =
                    [#(::jcuda_bind::args::Site { call: #name, name: #texts }),*];
                static NATIVE: ::jcuda_bind::native::Native = ::jcuda_bind::native::Native {
                    name: #name,
                    parameters: &SITES,
                    status_name: crate::STATUS_NAME,
                    reason: crate::REASON,
                };

                // Tests look at the declarations alone, and so need no machine code.
                #[cfg_attr(not(test), unsafe(export_name = #export))]
                #[inline(never)]
                extern "system" fn entry #signature {
                    NATIVE.#run::<#reply>(#jvm, &mut ::jcuda_bind::native::body(#inline |#call| {
                        #(let #names = #inspecting(#call.at(&SITES[#indices]), #passed)?;)*
                        let mut #taken =
                            (#(#reading(#call.at(&SITES[#indices]), #passed, #rules)?,)*);
                        #call.begin();
                        let #result = #action;
                        #end
                    }))
                }

                #proof
                #declaration
                #for_published_jar
                #for_java
            };
        })
    }
}
