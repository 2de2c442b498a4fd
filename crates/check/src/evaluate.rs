//! Has a C++ compiler tell what the headers say: their constants, and which pointers are `const`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;

use jcuda_base::catalogue::Entry;

use super::headers::{compiler, host, includes};
use super::path;

fn stdout_of(command: &mut Command) -> String {
    let output = command.output().expect("a C++ compiler");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

/// A source file of one library, for one version of the headers.
struct Source(Entry, u32);

impl Source {
    fn command(&self, text: &str) -> (Command, std::path::PathBuf) {
        let folder = path("target/evaluated");
        let file = folder.join(format!("{}-{}.cpp", self.0.0, self.1));
        fs::create_dir_all(folder).and_then(|()| fs::write(&file, text)).unwrap();
        let mut command = compiler(self.1, &host());
        command.arg("-w").arg(&file);
        (command, file)
    }

    fn preprocess(&self, text: &str, option: &str) -> String {
        stdout_of(self.command(text).0.args(["-E", option]))
    }

    /// Each line of the output of a program that has these statements.
    fn run(&self, start: &str, statements: impl Iterator<Item = String>) -> Vec<String> {
        let body = String::from_iter(statements);
        let (mut command, file) =
            self.command(&format!("{start}\n#include <cstdio>\nint main() {{\n{body}}}\n"));
        let program = file.with_extension("exe");
        stdout_of(command.arg("-o").arg(&program));
        stdout_of(&mut Command::new(program)).lines().map(String::from).collect()
    }
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|it| !it.is_empty())
}

/// The lines of preprocessed text that come from one header.
fn lines_from<'t>(text: &'t str, header: &str) -> impl Iterator<Item = &'t str> {
    let (ending, mut is_inside) = (format!("/{header}\""), false);
    text.lines().filter(move |line| match line.starts_with("# ") {
        true => {
            is_inside = line.contains(&ending);
            false
        }
        false => is_inside,
    })
}

/// The name of each enum that has one, with those of its enumerators.
fn enums_in(code: &str) -> Vec<(String, Vec<String>)> {
    let definition = |after: &str| {
        let (head, rest) = after.split_once('{').filter(|(head, _)| !head.contains([';', ',']))?;
        let (body, tail) = rest.split_once('}')?;
        let alias = words(tail.split_once(';')?.0).find(|word| !word.starts_with("__"));
        let name = alias.or_else(|| words(head).next_back())?;
        // An attribute of an enumerator may hold commas too.
        let mut depth = 0;
        let items = body.split(|letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            letter == ',' && depth == 0
        });
        let names = items.filter_map(|item| words(item).next().map(String::from)).collect();
        Some((name.trim_end_matches("_t").to_string(), names))
    };
    let starts = code.match_indices("enum").map(|(at, word)| (at, &code[at + word.len()..]));
    let is_word = |at: usize, after: &str| {
        after.starts_with([' ', '{']) && (at == 0 || code[..at].ends_with([' ', ';']))
    };
    starts.filter(|(at, after)| is_word(*at, after)).filter_map(|(_, it)| definition(it)).collect()
}

/// Those macros that stand for an int, and not for a handle, a type or a function.
fn numbers_among(
    macros: Vec<String>,
    start: &str,
    source: &Source,
    known: &BTreeSet<&str>,
) -> Vec<String> {
    let uses = String::from_iter(macros.iter().map(|name| format!("@ {name}\n")));
    let expanded = source.preprocess(&format!("{start}{uses}"), "-P");
    let is_number = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_digit())
            || word == "int"
            || known.contains(word)
    };
    let values = expanded.lines().filter_map(|line| line.strip_prefix('@'));
    let is_int = |value: &str| {
        words(value).next().is_some() && words(value).all(is_number) && !value.contains('.')
    };
    macros
        .into_iter()
        .zip(values)
        .filter(|(_, value)| is_int(value))
        .map(|(name, _)| name)
        .collect()
}

/// The constants of CUDA 13's headers in their order, by the Java class that they belong in.
pub fn constants(entry: Entry) -> BTreeMap<String, Vec<(String, i64)>> {
    let (source, main) = (Source(entry, 13), entry.list("classes")[0]);
    let package = main.rsplit_once('.').unwrap_or_default().0;
    let start = String::from_iter(
        entry.list("headers").iter().take(1).map(|it| format!("#include <{it}>\n")),
    );
    let places = Vec::from_iter(
        entry.list("constants").into_iter().map(|it| it.split_once(':').unwrap_or((package, it))),
    );
    let start =
        start + &String::from_iter(places.iter().map(|(_, it)| format!("#include <{it}>\n")));
    let text = source.preprocess(&start, "-dD");
    let mut named = Vec::new();
    for &(its_package, header) in &places {
        let (defines, code): (Vec<_>, Vec<_>) =
            lines_from(&text, header).partition(|it| it.starts_with('#'));
        let enums = enums_in(&code.join(" "));
        let known = enums.iter().flat_map(|(_, names)| names).map(|name| &**name).collect();
        let macros =
            defines.iter().filter_map(|line| line.strip_prefix("#define ")?.split(' ').next());
        let is_wanted = |name: &&str| {
            let has_prefix = entry.list("macros").iter().any(|prefix| name.starts_with(prefix));
            has_prefix && its_package == package && !name.contains('(')
        };
        let macros = numbers_among(
            macros.filter(is_wanted).map(String::from).collect(),
            &start,
            &source,
            &known,
        );
        named.extend(macros.into_iter().map(|name| (main.to_string(), name)));
        for (class, names) in enums
            .into_iter()
            .filter(|(class, _)| !class.starts_with("cl_") && !class.ends_with("_dummy"))
        {
            named.extend(names.into_iter().map(|name| (format!("{its_package}.{class}"), name)));
        }
    }
    let print =
        |(_, name): &(String, String)| format!("printf(\"%lld\\n\", (long long)({name}));\n");
    let values = source.run(&start, named.iter().map(print));
    let mut classes = BTreeMap::<_, Vec<_>>::new();
    for ((class, name), value) in named.into_iter().zip(values) {
        classes.entry(class).or_default().push((name, value.parse().unwrap()));
    }
    classes
}

const CONSTNESS: &str = r"
template <class T> constexpr char mark = '-';
template <class T> constexpr char mark<T*> = 'w';
template <class T> constexpr char mark<const T*> = 'r';
template <class T> constexpr char mark<T* const*> = mark<T*>;
template <class F> struct Marks;
template <class R, class... P> struct Marks<R(P...)> {
  static constexpr char text[] = {mark<P>..., 0};
};";

/// For each symbol a letter a parameter: `r` points at `const`, `w` at anything else.
pub fn constness<'s>(entry: Entry, symbols: &BTreeSet<&'s str>) -> BTreeMap<&'s str, String> {
    let print = |symbol| format!("puts(Marks<decltype({symbol})>::text);\n");
    let marks = Source(entry, 12).run(&(includes(entry) + CONSTNESS), symbols.iter().map(print));
    symbols.iter().copied().zip(marks).collect()
}
