//! Our classes, and JCuda's own that have natives, as `javap` shows them.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use jcuda_base::catalogue::Entry;

use super::path;

#[derive(Default)]
pub struct Class {
    pub superclass: Option<String>,
    /// The descriptor of each instance field.
    pub fields: BTreeMap<String, String>,
    /// The name and descriptor of each native method.
    pub natives: Vec<(String, String)>,
}

/// Classes by their JNI names.
pub struct Classes(pub BTreeMap<String, Class>);

impl Classes {
    /// Those that the library serves, and those that are declared, with all that they extend.
    pub fn of<'a>(entry: Entry, declared: impl Iterator<Item = &'a str>) -> Self {
        let names = own_classes(entry).into_iter().chain(declared.map(String::from)).collect();
        let mut all = Self::read(path("target/classes"), names);
        // Ours have no natives, and all else that the published ones have, as a test of the jar shows.
        let jar = path(&format!("target/testbed/jars/{}", entry.text("published")));
        let published = published_classes(entry);
        assert!(
            published.is_empty() || jar.is_file(),
            "run `mvn test-compile` to get JCuda's jars"
        );
        all.0.extend(Self::read(jar, published).0);
        all
    }

    fn read(place: PathBuf, mut names: Vec<String>) -> Self {
        let class_path = place.into_os_string().into_string().unwrap();
        let mut classes = BTreeMap::<String, Class>::new();
        while !names.is_empty() {
            let options = ["-J-XX:TieredStopAtLevel=1", "-p", "-s", "-cp", &class_path];
            let listing = run("javap", options.into_iter().chain(names.iter().map(|name| &**name)));
            let found = Vec::from_iter(listing.split_terminator("\n}").filter_map(parse_class));
            names = found.iter().filter_map(|(_, class)| class.superclass.clone()).collect();
            classes.extend(found);
            names.retain(|name| !classes.contains_key(name));
        }
        Self(classes)
    }

    pub fn extends(&self, class: &str, base: &str) -> bool {
        let superclass = self.0.get(class).and_then(|class| class.superclass.as_deref());
        class == base || superclass.is_some_and(|superclass| self.extends(superclass, base))
    }
}

fn own_classes(entry: Entry) -> Vec<String> {
    let classes = entry.list("own").into_iter().map(String::from).chain([entry.plain_class()]);
    classes.map(|class| class.replace('.', "/")).collect()
}

pub fn published_classes(entry: Entry) -> Vec<String> {
    let classes = entry.list("classes").into_iter().filter(|_| !entry.text("published").is_empty());
    classes.map(|class| class.replace('.', "/")).collect()
}

/// Every class that declares natives of the library.
pub fn served_by(entry: Entry) -> Vec<String> {
    [own_classes(entry), published_classes(entry)].concat()
}

/// A class that does not exist is left out of the output, and reported by the caller.
fn run<'a>(tool: &str, arguments: impl IntoIterator<Item = &'a str>) -> String {
    let home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    let program = home.map_or(tool.into(), |home| Path::new(&home).join("bin").join(tool));
    let output = Command::new(program).args(arguments).output().expect("a JDK");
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
