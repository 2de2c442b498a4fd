//! The classes of the published jar, as `javap` shows them.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use super::JavaClass;

#[derive(Default)]
pub struct Class {
    pub superclass: Option<String>,
    /// The descriptor of each instance field.
    pub fields: BTreeMap<String, String>,
    /// The name and descriptor of each native method.
    pub natives: Vec<(String, String)>,
}

/// Every class of the jar, and the JDK's classes that are declared, by their JNI names.
pub static CLASSES: LazyLock<BTreeMap<String, Class>> = LazyLock::new(|| {
    let jar = jar().display().to_string();
    let entries = run("jar", ["tf", &jar]);
    let published = entries.lines().filter_map(|entry| entry.strip_suffix(".class"));
    let declared = inventory::iter::<JavaClass>().map(|class| class.name);
    let names = published.chain(declared.filter(|name| !name.starts_with("jcuda/")));
    let listing = run("javap", ["-p", "-s", "-cp", &jar].into_iter().chain(names));
    listing.split_terminator("\n}").filter_map(parse_class).collect()
});

pub fn extends(class: &str, base: &str) -> bool {
    let superclass = CLASSES.get(class).and_then(|class| class.superclass.as_deref());
    class == base || superclass.is_some_and(|superclass| extends(superclass, base))
}

/// Maven names the jar. Plain `cargo test` uses the copy that an earlier build has left.
fn jar() -> PathBuf {
    let copy = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/testbed/jars/jcuda-12.6.0.jar");
    let jar = env::var_os("JCUDA_JAR").map_or(copy, PathBuf::from);
    assert!(jar.is_file(), "set JCUDA_JAR to jcuda-12.6.0.jar, or run `mvn verify`");
    jar
}

fn run<'a>(tool: &str, arguments: impl IntoIterator<Item = &'a str>) -> String {
    let home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    let program = home.map_or(tool.into(), |home| Path::new(&home).join("bin").join(tool));
    let output = Command::new(program).args(arguments).output().expect("a JDK");
    assert!(output.status.success(), "{tool}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

fn parse_class(listing: &str) -> Option<(String, Class)> {
    let (heading, body) = listing.split_once('{')?;
    let name_after = |keyword| {
        let word = heading.split_whitespace().skip_while(|&word| word != keyword).nth(1)?;
        word.split('<').next().map(|name| name.replace('.', "/"))
    };
    let mut class = Class { superclass: name_after("extends"), ..Class::default() };
    let lines = Vec::from_iter(body.lines().map(str::trim));
    for pair in lines.windows(2) {
        let Some(descriptor) = pair[1].strip_prefix("descriptor: ") else { continue };
        let words = Vec::from_iter(pair[0].split(['(', ';']).next()?.split(' '));
        let member = (words.last()?.to_string(), descriptor.to_string());
        if words.contains(&"native") {
            class.natives.push(member);
        } else if !words.contains(&"static") && !descriptor.starts_with('(') {
            class.fields.extend([member]);
        }
    }
    Some((name_after("class").or_else(|| name_after("interface"))?, class))
}
