//! The classes of a library, and the names under which JNI looks for their methods.

use std::path::Path;
use std::{env, fs};

use jcuda_base::catalogue::Entry;
use proc_macro2::{Ident, Span};
use syn::{Error, Result};

pub struct Library {
    pub entry: Entry,
    /// Where JCuda has published a jar, natives.txt: on each line a class, a method and its descriptor.
    listing: String,
}

impl Library {
    /// The entry of this key, or else the one that the crate is named after.
    pub fn find(key: Option<&Ident>) -> Result<Self> {
        let fail = |message| Error::new(key.map_or(Span::call_site(), Ident::span), message);
        let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
        let key = key.map_or(package.trim_start_matches("jcuda-").into(), Ident::to_string);
        let entry = Entry::find(&key)
            .ok_or_else(|| fail(format!("libraries.properties has no entry {key}")))?;
        let mut listing = String::new();
        if !entry.text("published").is_empty() {
            let file =
                Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../src/{key}/natives.txt"));
            listing = fs::read_to_string(&file).map_err(|error| {
                fail(format!("{}: {error}; tools.build.list_natives writes it", file.display()))
            })?;
        }
        Ok(Self { entry, listing })
    }

    /// The class with this simple name, or else the first public one.
    pub fn class(&self, name: Option<&Ident>) -> Result<Class> {
        let public = self.entry.list("classes").into_iter().map(|it| Class::Public(it.into()));
        let own =
            self.entry.list("own").into_iter().map(String::from).chain([self.entry.plain_class()]);
        let mut classes = public.chain(own.map(Class::Own));
        classes.find(|class| name.is_none_or(|name| name == simple(class.name()))).ok_or_else(
            || {
                let span = name.map_or(Span::call_site(), Ident::span);
                Error::new(span, format!("the entry {} has no such class", self.entry.0))
            },
        )
    }

    /// The static that stands for NVIDIA's library.
    pub fn source(&self) -> Ident {
        Ident::new(&self.entry.called().0.to_uppercase(), Span::call_site())
    }

    /// The export for JCuda's own class, if that has the method. The name includes the parameters, so
    /// an older jar's other method cannot bind to it.
    pub fn published(
        &self,
        class: &str,
        method: &str,
        arity: usize,
    ) -> std::result::Result<Option<String>, String> {
        let start = format!("{} {method} (", simple(class));
        let line = self.listing.lines().find_map(|line| line.strip_prefix(&start)?.split_once(')'));
        let Some((parameters, _)) = line else { return Ok(None) };
        match count(parameters) {
            needed if needed == arity => {
                Ok(Some(format!("{}__{}", short_name(class, method), mangle(parameters))))
            }
            needed => Err(format!("{method} has {needed} parameters, not {arity}: {parameters}")),
        }
    }
}

pub enum Class {
    /// Its methods are generated, over the plain class's natives.
    Public(String),
    /// It declares its natives itself.
    Own(String),
}

impl Class {
    pub fn name(&self) -> &str {
        let (Self::Public(name) | Self::Own(name)) = self;
        name
    }
}

pub fn short_name(class: &str, method: &str) -> String {
    format!("Java_{}_{}", mangle(class), mangle(method))
}

fn simple(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

fn mangle(name: &str) -> String {
    name.replace('_', "_1").replace(';', "_2").replace('[', "_3").replace(['.', '/'], "_")
}

/// The number of types in a descriptor's list.
fn count(parameters: &str) -> usize {
    let in_part =
        |part: &str| part.find('L').map_or(part, |at| &part[..=at]).replace('[', "").len();
    parameters.split(';').map(in_part).sum()
}

#[cfg(test)]
mod tests {
    use super::{Entry, Library};

    #[test]
    fn a_published_export_has_the_escaped_method_and_its_parameters() {
        let listing = "JCufft plan_64 (Ljcuda/runtime/cudaStream_t;I[[JLjcuda/Pointer;)I".into();
        let library = Library { entry: Entry("cufft"), listing };
        let export = |method, arity| library.published("jcuda.jcufft.JCufft", method, arity);
        assert_eq!(
            export("plan_64", 4).unwrap().unwrap(),
            "Java_jcuda_jcufft_JCufft_plan_164__Ljcuda_runtime_cudaStream_1t_2I_3_3JLjcuda_Pointer_2"
        );
        assert!(export("plan_64", 3).unwrap_err().contains("has 4 parameters, not 3"));
        assert_eq!(export("plan", 4), Ok(None));
    }
}
