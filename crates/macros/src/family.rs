//! Unrolls the loops of `natives!`, so that only plain rows are left.

use std::collections::HashMap;

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Error, Lit, Result, Token, Type, braced, bracketed, parenthesized, token};

/// A type, a part of a name, or a literal.
#[derive(Clone)]
struct Cell(TokenStream);

impl Parse for Cell {
    fn parse(input: ParseStream) -> Result<Self> {
        match input.peek(Lit) {
            true => Ok(Self(input.parse::<Lit>()?.into_token_stream())),
            false => Ok(Self(input.parse::<Type>()?.into_token_stream())),
        }
    }
}

/// `(a, b)`, or `a` alone.
fn tuple<T: Parse>(input: ParseStream) -> Result<Vec<T>> {
    if !input.peek(token::Paren) {
        return Ok(vec![input.parse()?]);
    }
    let items;
    parenthesized!(items in input);
    Ok(Punctuated::<T, Token![,]>::parse_terminated(&items)?.into_iter().collect())
}

type Table = Vec<Vec<Cell>>;

#[derive(Default)]
struct Unroller {
    tables: HashMap<Ident, Table>,
    rows: TokenStream,
}

impl Unroller {
    /// Lists and the names of tables, joined by `+`.
    fn table(&self, input: ParseStream) -> Result<Table> {
        let mut table = if input.peek(token::Bracket) {
            let lines;
            bracketed!(lines in input);
            lines.parse_terminated(tuple, Token![,])?.into_iter().collect()
        } else {
            let name: Ident = input.parse()?;
            let unknown = || Error::new(name.span(), "no `let` above names this table");
            self.tables.get(&name).ok_or_else(unknown)?.clone()
        };
        if input.parse::<Option<Token![+]>>()?.is_some() {
            table.extend(self.table(input)?);
        }
        Ok(table)
    }

    fn unroll(&mut self, input: ParseStream) -> Result<()> {
        let keyword: Token![for] = input.parse()?;
        let names: Vec<Ident> = tuple(input)?;
        input.parse::<Token![in]>()?;
        let table = self.table(input)?;
        let body;
        braced!(body in input);
        let body: TokenStream = body.parse()?;
        for line in table {
            if line.len() != names.len() {
                let complaint = format!("each line of the table needs {} values", names.len());
                return Err(Error::new(keyword.span, complaint));
            }
            let rows = substitute(body.clone(), &names, &line);
            (|input: ParseStream| self.items(input)).parse2(rows)?;
        }
        Ok(())
    }

    fn items(&mut self, input: ParseStream) -> Result<()> {
        while !input.is_empty() {
            if input.peek(Token![for]) {
                self.unroll(input)?;
            } else if input.parse::<Option<Token![let]>>()?.is_some() {
                let (name, _): (Ident, Token![=]) = (input.parse()?, input.parse()?);
                let table = self.table(input)?;
                input.parse::<Token![;]>()?;
                self.tables.insert(name, table);
            } else {
                self.rows.extend([input.parse::<TokenTree>()?]);
            }
        }
        Ok(())
    }
}

fn substitute(tokens: TokenStream, names: &[Ident], values: &[Cell]) -> TokenStream {
    let replace = |token: TokenTree| match &token {
        TokenTree::Ident(ident) => match names.iter().position(|name| name == ident) {
            Some(index) => values[index].0.clone(),
            None => token.into(),
        },
        TokenTree::Group(group) => {
            let mut new = Group::new(group.delimiter(), substitute(group.stream(), names, values));
            new.set_span(group.span());
            new.into_token_stream()
        }
        _ => token.into(),
    };
    tokens.into_iter().map(replace).collect()
}

pub fn unroll(tokens: TokenStream) -> Result<TokenStream> {
    let mut unroller = Unroller::default();
    (|input: ParseStream| unroller.items(input)).parse2(tokens)?;
    Ok(unroller.rows)
}

/// A name such as `cublas{S}axpy{""}`, in one piece.
pub fn pasted_name(input: ParseStream) -> Result<Ident> {
    let span = input.span();
    let mut name = String::new();
    while input.peek(syn::Ident) || input.peek(Lit) || input.peek(token::Brace) {
        match input.parse()? {
            TokenTree::Group(part) if part.delimiter() == Delimiter::Brace => {
                name += part.stream().to_string().trim_matches('"');
            }
            part => name += &part.to_string(),
        }
    }
    let mut name: Ident = syn::parse_str(&name).map_err(|_| Error::new(span, "expected a name"))?;
    name.set_span(span);
    Ok(name)
}
