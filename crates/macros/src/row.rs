//! The syntax of a row.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Result, Token, Type, bracketed, parenthesized, parse_quote, token};

use crate::family::pasted_name;

pub struct Parameter {
    pub name: Ident,
    pub ty: Type,
    pub rule: Option<TokenStream>,
}

pub enum Action {
    Call,
    Around(TokenStream),
    Instead(TokenStream),
    Copy(TokenStream),
}

pub struct Row {
    pub name: Ident,
    pub method: String,
    pub symbol: Ident,
    pub is_renamed: bool,
    pub is_plain_in_13: bool,
    pub successor: Option<Ident>,
    /// The major and minor version of CUDA that brought it.
    pub since: Option<(u32, u32)>,
    pub doc: Vec<String>,
    /// What only the Java classes need to know: each attribute with its arguments.
    pub facts: Vec<(String, Vec<String>)>,
    pub parameters: Vec<Parameter>,
    pub reply: Type,
    pub action: Action,
}

#[derive(Default)]
pub struct Rows {
    /// The key in the catalogue, for a crate that is not named after it.
    pub library: Option<Ident>,
    pub class: Option<Ident>,
    pub calls: Option<syn::Path>,
    /// The type of the handle, if the simplest rows get a quick twin.
    pub quick: Option<Ident>,
    pub rows: Vec<Row>,
}

fn name_of(attribute: &Attribute) -> String {
    attribute.path().get_ident().map(Ident::to_string).unwrap_or_default()
}

fn unknown(attribute: &Attribute) -> Error {
    Error::new_spanned(attribute, "`natives!` has no such attribute")
}

fn version(input: ParseStream) -> Result<(u32, u32)> {
    let number: syn::LitFloat = input.parse()?;
    let parts = number.base10_digits().split_once('.');
    let version = parts.and_then(|(major, minor)| major.parse().ok().zip(minor.parse().ok()));
    version.ok_or_else(|| Error::new(number.span(), "expected a version such as 12.4"))
}

fn text_of(attribute: &Attribute) -> Result<String> {
    let value = &attribute.meta.require_name_value()?.value;
    syn::parse2::<syn::LitStr>(value.to_token_stream()).map(|text| text.value())
}

impl Row {
    /// The name of its public method.
    pub fn java_name(&self) -> String {
        self.method.replace("Native", "")
    }

    fn parameters_in(&self, attribute: &Attribute) -> Result<Vec<String>> {
        let names = attribute.parse_args_with(Punctuated::<Ident, Token![,]>::parse_terminated)?;
        let known = |name: &Ident| match self.parameters.iter().any(|each| each.name == *name) {
            true => Ok(name.to_string()),
            false => Err(Error::new(name.span(), "the row has no such parameter")),
        };
        names.iter().map(known).collect()
    }
}

impl Parse for Parameter {
    fn parse(input: ParseStream) -> Result<Self> {
        let (name, _, ty): (Ident, Token![:], Type) =
            (input.parse()?, input.parse()?, input.parse()?);
        let mut rule = None;
        if input.peek(token::Bracket) {
            let tokens;
            bracketed!(tokens in input);
            rule = Some(tokens.parse()?);
        }
        Ok(Self { name, ty, rule })
    }
}

impl Parse for Action {
    fn parse(input: ParseStream) -> Result<Self> {
        if input.parse::<Option<Token![=>]>>()?.is_none() {
            return Ok(Self::Call);
        }
        let (mode, function): (Ident, _);
        mode = input.parse()?;
        parenthesized!(function in input);
        match &*mode.to_string() {
            "around" => Ok(Self::Around(function.parse()?)),
            "instead" => Ok(Self::Instead(function.parse()?)),
            "copy" => Ok(Self::Copy(function.parse()?)),
            _ => Err(Error::new(mode.span(), "expected `around`, `instead` or `copy`")),
        }
    }
}

impl Parse for Row {
    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let name = pasted_name(input)?;
        let has_symbol = input.parse::<Option<Token![=]>>()?.is_some();
        let symbol = if has_symbol { pasted_name(input)? } else { name.clone() };
        let list;
        parenthesized!(list in input);
        let has_reply = input.parse::<Option<Token![->]>>()?.is_some();
        let mut row = Self {
            method: format!("{name}Native"),
            name,
            symbol,
            is_renamed: false,
            is_plain_in_13: false,
            successor: None,
            since: None,
            doc: Vec::new(),
            facts: Vec::new(),
            parameters: list.parse_terminated(Parameter::parse, Token![,])?.into_iter().collect(),
            reply: if has_reply { input.parse()? } else { parse_quote!(()) },
            action: input.parse()?,
        };
        input.parse::<Token![;]>()?;
        for attribute in &attributes {
            match &*name_of(attribute) {
                "method" => row.method = attribute.parse_args_with(pasted_name)?.to_string(),
                "renamed" => row.is_renamed = true,
                "until_13" => row.successor = Some(attribute.parse_args_with(pasted_name)?),
                "plain_in_13" => row.is_plain_in_13 = true,
                "since" => row.since = Some(attribute.parse_args_with(version)?),
                "doc" => row.doc.push(text_of(attribute)?.trim().into()),
                "reason" => row.facts.push(("reason".into(), vec![text_of(attribute)?])),
                flag @ ("by_hand" | "plain_by_hand" | "any_address" | "deviceless") => {
                    row.facts.push((flag.into(), Vec::new()));
                }
                fact @ ("makes" | "makes_on" | "ends") => {
                    row.facts.push((fact.into(), row.parameters_in(attribute)?));
                }
                _ => return Err(unknown(attribute)),
            }
        }
        Ok(row)
    }
}

impl Parse for Rows {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut all = Self::default();
        for attribute in &input.call(Attribute::parse_inner)? {
            match &*name_of(attribute) {
                "library" => all.library = Some(attribute.parse_args()?),
                "class" => all.class = Some(attribute.parse_args()?),
                "quick" => all.quick = Some(attribute.parse_args()?),
                "calls" => all.calls = Some(attribute.parse_args()?),
                _ => return Err(unknown(attribute)),
            }
        }
        while !input.is_empty() {
            all.rows.push(input.parse()?);
        }
        Ok(all)
    }
}
