//! Has a C++ compiler compare every C declaration with NVIDIA's headers of 12.6 and 13.0.

use std::env::consts::ARCH;
use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use super::c_names::{
    RESOURCES, ROOMY, c_type, is_called_on, is_laid_out_on, is_new_in_13, selector,
};
use jcuda_base::catalogue::Entry;

use super::{CConstant, CFunction, CMember, CStruct, CUnion, CWord, path, shape};

/// What the layers below every library declare is in these.
const SHARED_HEADERS: [&str; 4] =
    ["cuda.h", "cuda_runtime_api.h", "cuComplex.h", "library_types.h"];
const WINDOWS_COMPILER: &str = "x86_64-w64-mingw32-g++";

/// The assertions for one version of the headers.
struct Assertions {
    version: u32,
    source: String,
}

impl Assertions {
    fn new(entry: Entry, version: u32) -> Self {
        Self { version, source: includes(entry) }
    }

    fn of_everything(entry: Entry, version: u32) -> Self {
        let mut all = Self::new(entry, version);
        inventory::iter::<CConstant>().for_each(|constant| all.constant(constant));
        inventory::iter::<CWord>().for_each(|word| all.word(word));
        inventory::iter::<CUnion>().for_each(|union| all.union(union));
        for layout in inventory::iter::<CStruct>().filter(|each| is_laid_out_on(each, version)) {
            if !is_union_member(layout) {
                all.structure(layout);
            }
        }
        for function in inventory::iter::<CFunction>().filter(|each| is_called_on(each, version)) {
            all.function(function);
        }
        all
    }

    fn assert(&mut self, condition: &str, subject: &str) {
        if self.version != 12 || !is_new_in_13(&format!("{condition} {subject}")) {
            self.source += &format!("static_assert({condition}, \"{subject}\");\n");
        }
    }

    fn function(&mut self, function: &CFunction) {
        let CFunction { name, symbol, .. } = *function;
        if function.library.ends_with("DRIVER") && self.version != 12 {
            // Newer headers lead some names to newer symbols, and still declare those of 12.6.
            self.source += &format!("#undef {symbol}\n");
        } else {
            let condition = format!("SYMBOL_OF({name}) == \"{symbol}\"");
            self.assert(&condition, &format!("symbol of {name}"));
        }
        let shape = shape::of_function(&(function.types)());
        self.assert(&format!("fits<{shape}, decltype({symbol})>"), &format!("signature of {name}"));
    }

    fn word(&mut self, word: &CWord) {
        self.size(&c_type(word.java_class), word.size);
    }

    fn constant(&mut self, CConstant { name, value }: &CConstant) {
        self.assert(&format!("(long long)({name}) == {value}"), &format!("value of {name}"));
    }

    fn size(&mut self, c_type: &str, size: usize) {
        let is_roomy = ROOMY.contains(&c_type);
        let relation = if is_roomy { "<=" } else { "==" };
        self.assert(&format!("sizeof({c_type}) {relation} {size}"), &format!("size of {c_type}"));
    }

    fn member(&mut self, c_type: &str, path: &str, base: usize, member: &CMember) {
        let (offset, size) = (base + member.offset, member.size);
        let (shape, value) = (shape::of((member.rust_type)()), format!("(({c_type}*)0)->{path}"));
        let subject = format!("{c_type}.{path}");
        self.assert(
            &format!("offsetof({c_type}, {path}) == {offset}"),
            &format!("offset of {subject}"),
        );
        let condition = format!("fits<{shape}, decltype({value})> && sizeof({value}) == {size}");
        self.assert(&condition, &format!("type of {subject}"));
    }

    fn structure(&mut self, layout: &CStruct) {
        let c_type = c_type(layout.java_class);
        // A resource's only struct outside its union is the head, and `union` checks the whole.
        if !RESOURCES.contains(&&*c_type) {
            self.size(&c_type, layout.size);
        }
        for member in layout.members {
            // Versions carve new members out of a reserved tail, so only the total size binds it.
            let is_reserved = member.name == "reserved" && (member.java_descriptor)() == "V";
            let is_tail = is_reserved || member.name == "_rest";
            if !is_tail {
                self.member(&c_type, member.name.trim_start_matches("r#"), 0, member);
            }
        }
    }

    fn union(&mut self, union: &CUnion) {
        for (tag, name, layout) in layouts_of(union) {
            let c_type = c_type(layout.java_class);
            let is_resource = RESOURCES.contains(&&*c_type);
            let (base, around) = match is_resource {
                // The tag comes before the union and the flags after it, each padded to a word.
                true => (8, 16),
                false if c_type.ends_with("raphNodeParams") => (16, 24),
                false => (0, 0),
            };
            self.size(&c_type, around + union.size);
            let selector =
                if name.is_empty() { selector(&c_type, layout.members[0].name) } else { name };
            self.assert(&format!("{selector} == {tag}"), &format!("tag of {}", layout.name));
            for member in layout.members {
                // Java flattens `res.linear.devPtr` to `linear_devPtr`.
                let path = match is_resource {
                    true => format!("res.{}", member.name.replace('_', ".")),
                    false => member.name.into(),
                };
                self.member(&c_type, &path, base, member);
            }
        }
    }

    /// What the compiler objects to, if anything.
    fn errors(&self, target: &str) -> Option<String> {
        let mut process = compiler(self.version, target)
            .args(["-fsyntax-only", "-w", "-x", "c++", "-"])
            .stdin(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("a C++ compiler");
        process.stdin.take().unwrap().write_all(self.source.as_bytes()).unwrap();
        let output = process.wait_with_output().unwrap();
        (!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into())
    }
}

/// How a source about this library starts.
pub fn includes(entry: Entry) -> String {
    // What the names of its declarations need beyond its headers.
    let own = fs::read_to_string(path(&format!("src/{}/headers.hpp", entry.0)));
    let include = |header: &&str| format!("#include <{header}>\n");
    let mut source = String::from_iter(SHARED_HEADERS.iter().map(include));
    source += include_str!("shapes.hpp");
    source += &own.unwrap_or_default();
    source.extend(entry.list("headers").iter().map(include));
    source
}

/// A C++ compiler that finds the headers of this version of CUDA.
pub fn compiler(version: u32, target: &str) -> Command {
    let headers = |version| path(&format!(".cache/cuda/{version}/include"));
    assert!(headers(version).is_dir(), "run `mvn test-compile` to get NVIDIA's headers");
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").opt_level(0).warnings(false).cargo_metadata(false);
    build.host(&host()).target(target).include(headers(version));
    build.include(path(&format!(".cache/maths/{version}/include")));
    build.include(path(&format!(".cache/nvjitlink/{version}/include")));
    build.include(path(".cache/nccl/include"));
    build.include(path(".cache/nvml/include"));
    build.include(path("java/src/test/c/include"));
    // Only CUDA 12's files have nvPTXCompiler.h.
    build.include(headers(12));
    if version != 12 {
        build.define("__CUDA_API_VERSION_INTERNAL", None);
    }
    build.get_compiler().to_command()
}

fn layouts_of(union: &CUnion) -> impl Iterator<Item = (i32, &'static str, &'static CStruct)> {
    let layout =
        |(tag, name, path)| (tag, name, shape::find_struct(path).expect("a declared struct"));
    (union.members)().into_iter().map(layout)
}

fn is_union_member(layout: &CStruct) -> bool {
    inventory::iter::<CUnion>().flat_map(layouts_of).any(|(.., each)| std::ptr::eq(each, layout))
}

pub fn host() -> String {
    format!("{ARCH}-{}", if cfg!(windows) { "pc-windows-gnu" } else { "unknown-linux-gnu" })
}

/// This machine, and Windows, whose `long` is narrower, where its cross-compiler is installed.
fn targets() -> impl Iterator<Item = String> {
    let can_cross = Command::new(WINDOWS_COMPILER).arg("--version").output().is_ok();
    [host()].into_iter().chain(can_cross.then(|| "x86_64-pc-windows-gnu".into()))
}

/// Panics with the compiler's objections to the declarations of the library with this key.
pub fn assert_headers_match(key: &'static str, version: u32) {
    let assertions = Assertions::of_everything(Entry(key), version);
    for target in targets() {
        if let Some(errors) = assertions.errors(&target) {
            panic!("for {target}:\n{errors}");
        }
    }
}

#[cfg(test)]
mod tests;
