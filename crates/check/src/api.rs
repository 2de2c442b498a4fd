//! `src/<key>/api.json`: all that the macros register and that Java's classes are printed from.

use std::collections::{BTreeMap, BTreeSet};
use std::{env, fs};

use jcuda_base::catalogue::Entry;
use serde_json::{Map, Value, json};

use super::c_names::is_called_on;
use super::{CFunction, CMember, CStruct, CWord, JavaCall, JavaParameter, evaluate, path};

/// With this variable set, the test writes the file and does not compare it.
const UPDATE: &str = "JCUDA_UPDATE_API";

/// The driver's addresses are integers to C, so only their names tell a direction.
fn direction_of(parameter: &JavaParameter, mark: Option<char>) -> &'static str {
    match (mark, parameter.name) {
        (Some('r'), _) => "In: device memory.",
        (Some('w'), _) => "Out, or in and out: device memory.",
        (_, name) if name.starts_with("dst") => "Out: device memory.",
        (_, name) if name.starts_with("src") => "In: device memory.",
        _ => "In: the address of device memory.",
    }
}

fn parameter(call: &JavaCall, parameter: &JavaParameter, mark: Option<char>) -> Value {
    let JavaParameter { name, descriptor, meaning } = parameter;
    let is_address = descriptor().ends_with("/CUdeviceptr;") && meaning.text.is_empty();
    let text =
        if meaning.is_device || is_address { direction_of(parameter, mark) } else { meaning.text };
    let is_pointer = descriptor().ends_with("Ljcuda/Pointer;");
    assert!(!is_pointer || !text.is_empty(), "the type of {name} in {} has no MEANING", call.name);
    let mut described = vec![json!(name), json!(descriptor())];
    if !text.is_empty() || meaning.is_optional {
        let null = if meaning.is_optional { " May be null." } else { "" };
        described.push(json!(format!("{text}{null}").trim()));
    }
    described.extend(meaning.is_filled.then(|| json!("filled")));
    described.into()
}

fn calls(entry: Entry) -> Vec<(String, Value)> {
    let functions = inventory::iter::<CFunction>().filter(|each| is_called_on(each, 12));
    let called = BTreeSet::from_iter(functions.map(|each| each.symbol));
    let with_memory = inventory::iter::<JavaCall>()
        .filter(|call| call.parameters.iter().any(|each| each.meaning.is_device));
    let symbols = with_memory.filter_map(|call| call.symbol).filter(|it| called.contains(it));
    let constness = evaluate::constness(entry, &symbols.collect());
    let describe = |call: &JavaCall| {
        let marks = call.symbol.and_then(|symbol| constness.get(symbol));
        let parameters = call.parameters.iter().enumerate();
        let parameters =
            parameters.map(|(i, it)| parameter(call, it, marks.and_then(|it| it.chars().nth(i))));
        let result = if call.is_status { "status".into() } else { (call.result)() };
        let mut fields =
            Map::from_iter(call.facts.iter().map(|(fact, with)| (fact.to_string(), json!(with))));
        fields.extend([
            ("parameters".into(), parameters.collect()),
            ("result".into(), json!(result)),
        ]);
        fields.extend((call.name != call.method).then(|| ("in_c".into(), json!(call.name))));
        fields.extend((!call.doc.is_empty()).then(|| ("doc".into(), json!(call.doc))));
        (format!("{}.{}", call.class, call.method), fields.into())
    };
    inventory::iter::<JavaCall>().map(describe).collect()
}

/// With the length, if it is an array in C too.
fn member(member: &CMember) -> Value {
    let length = (member.rust_type)().split_once("; ").and_then(|(_, rest)| rest.split(']').next());
    let mut described =
        vec![json!(member.name.trim_start_matches("r#")), json!((member.java_descriptor)())];
    described.extend(length.and_then(|digits| digits.parse::<u32>().ok()).map(|it| json!(it)));
    described.into()
}

fn structs(is_ours: impl Fn(&str) -> bool) -> Vec<(String, Value)> {
    let mut layouts =
        Vec::from_iter(inventory::iter::<CStruct>().filter(|it| is_ours(it.java_class)));
    // A class's own layout comes before those that it only carries.
    layouts.sort_by_key(|each| (!each.java_class.ends_with(each.name), each.name));
    let mut classes = BTreeMap::<_, Vec<Value>>::new();
    for layout in layouts {
        let members = classes.entry(layout.java_class.replace('/', ".")).or_default();
        for seen in layout.members.iter().filter(|each| (each.java_descriptor)() != "V").map(member)
        {
            if members.iter().all(|known| known[0] != seen[0]) {
                members.push(seen);
            }
        }
    }
    classes.into_iter().map(|(class, members)| (class, members.into())).collect()
}

/// A line for each entry, so that a change of the API is easy to review.
fn section(name: &str, mut entries: Vec<(String, Value)>) -> String {
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    let lines =
        Vec::from_iter(entries.iter().map(|(key, value)| format!("\n{}: {value}", json!(key))));
    format!("\"{name}\": {{{}\n}}", lines.join(","))
}

/// Panics if the file of the library with this key does not say what its declarations do.
pub fn assert_api_is_current(key: &'static str) {
    let entry = Entry(key);
    let package = entry.list("classes")[0].rsplit_once('.').unwrap_or_default().0.replace('.', "/");
    let is_ours = |class: &str| class.rsplit_once('/').is_some_and(|(its, _)| its == package);
    let handles = inventory::iter::<CWord>().filter(|word| is_ours(word.java_class));
    let handles = handles.map(|word| (word.java_class.replace('/', "."), json!(word.size)));
    let constants = evaluate::constants(entry).into_iter().map(|(class, all)| (class, json!(all)));
    let sections = [
        section("calls", calls(entry)),
        section("handles", handles.collect()),
        section("structs", structs(is_ours)),
        section("constants", constants.collect()),
    ];
    let (file, text) =
        (path(&format!("src/{key}/api.json")), format!("{{\n{}\n}}\n", sections.join(",\n")));
    if env::var_os(UPDATE).is_some() {
        fs::write(&file, &text).unwrap();
    }
    let is_current = fs::read_to_string(file).is_ok_and(|committed| committed == text);
    assert!(
        is_current,
        "src/{key}/api.json is stale; run `python3 -m tools.generate --update {key}`"
    );
}
