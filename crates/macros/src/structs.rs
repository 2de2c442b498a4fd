//! One list of members gives a struct's C layout, and the way to and from its Java object.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, FieldsNamed, LitStr, Result, Token, Type};

struct Layout {
    docs: Vec<Attribute>,
    name: Ident,
    /// Another type's class that carries it.
    carrier: Option<Type>,
    members: FieldsNamed,
}

impl Parse for Layout {
    fn parse(input: ParseStream) -> Result<Self> {
        let (docs, name) = (input.call(Attribute::parse_outer)?, input.parse()?);
        let carrier = input.parse::<Option<Token![in]>>()?.map(|_| input.parse()).transpose()?;
        Ok(Self { docs, name, carrier, members: input.parse()? })
    }
}

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let all = |input: ParseStream| {
        let (package, _): (LitStr, Token![;]) = (input.parse()?, input.parse()?);
        let mut code = TokenStream::new();
        while !input.is_empty() {
            code.extend(input.parse::<Layout>()?.code(&package.value())?);
        }
        Ok(code)
    };
    all.parse2(input)
}

impl Layout {
    fn code(&self, package: &str) -> Result<TokenStream> {
        let Self { docs, name, .. } = self;
        let names = Vec::from_iter(self.members.named.iter().map(|member| &member.ident));
        let types = Vec::from_iter(self.members.named.iter().map(|member| &member.ty));
        let as_member =
            |ty: &&Type| quote_spanned!(ty.span()=> <#ty as ::jcuda_bind::structs::Member>);
        let members = Vec::from_iter(types.iter().map(as_member));
        let keys = self.members.named.iter().map(|member| {
            let by = member.attrs.iter().find(|attribute| attribute.path().is_ident("by"));
            let key: Option<Ident> = by.map(Attribute::parse_args).transpose()?;
            Ok(key.map(|key| quote!(.by(self.#key as i64))))
        });
        let keys = keys.collect::<Result<Vec<_>>>()?;
        // A member is loaded after the one that it depends on.
        let mut loads = Vec::from_iter(keys.iter().zip(names.iter().zip(&members)));
        loads.sort_by_key(|(key, _)| key.is_some());
        let loads = loads.into_iter().map(|(key, (name, member))| {
            quote! {
                let place = Place::new(from, &FIELDS.#name, at) #key;
                #member::load(&mut self.#name, place, fields)?;
            }
        });
        let carrier = self.carrier.as_ref().map_or(name.to_token_stream(), Type::to_token_stream);
        let class = format!("{package}/{name}");
        let own_class = self.carrier.is_none().then(|| {
            quote! {
                ::jcuda_bind::java_class!(#name = #class);
                ::jcuda_bind::creatable!(#name);
                ::jcuda_bind::nested_member!(#name, null_is_zero: false);
            }
        });
        Ok(quote! {
            #(#docs)*
            #[allow(non_camel_case_types, non_snake_case)]
            #[derive(Clone, Copy, Debug)]
            #[repr(C)]
            pub struct #name { #(pub #names: #types),* }

            #own_class

            #[allow(non_snake_case, unsafe_code)]
            const _: () = {
                use ::jcuda_bind::args::{Param, Succeeded, Value};
                use ::jcuda_bind::error::Result;
                use ::jcuda_bind::jvm::{Field, Obj};
                use ::jcuda_bind::structs::{Place, PointerFields};

                struct Fields { #(#names: Field<#carrier, #members::Java>),* }
                static FIELDS: Fields = Fields { #(#names: Field::new(stringify!(#names))),* };

                // SAFETY: every member is plain, since `Member` requires it.
                unsafe impl ::jcuda_bind::memory::Plain for #name {}

                impl Value for #name {
                    type Class = #carrier;
                    const HAS_POINTERS: bool = false #(|| #members::HAS_POINTERS)*;

                    fn load<'a>(
                        &mut self,
                        from: &Obj<'a, #carrier>,
                        at: Param<'a>,
                        fields: &mut PointerFields<'a>,
                    ) -> Result {
                        #(#loads)*
                        Ok(())
                    }
                    fn check(into: &Obj<#carrier>, at: Param) -> Result {
                        #(#members::check(Place::new(into, &FIELDS.#names, at))?;)*
                        Ok(())
                    }
                    fn store(&self, into: &Obj<#carrier>, at: Param, done: &Succeeded) -> Result {
                        #(#members::store(&self.#names, Place::new(into, &FIELDS.#names, at) #keys, done)?;)*
                        Ok(())
                    }
                    #[inline]
                    fn answer(&self, into: &Obj<#carrier>, at: Param, done: &Succeeded) -> Result {
                        #(#members::answer(&self.#names, Place::new(into, &FIELDS.#names, at) #keys, done)?;)*
                        Ok(())
                    }
                }

                ::jcuda_bind::base::declare!(CStruct {
                    name: stringify!(#name),
                    java_class: <#carrier as ::jcuda_bind::jvm::Class>::NAME,
                    size: size_of::<#name>(),
                    members: &[#(::jcuda_bind::base::declarations::CMember {
                        name: stringify!(#names),
                        offset: std::mem::offset_of!(#name, #names),
                        size: size_of::<#types>(),
                        rust_type: std::any::type_name::<#types>,
                        java_descriptor: <#members::Java as ::jcuda_bind::jvm::Type>::descriptor,
                    }),*],
                });
            };
        })
    }
}
