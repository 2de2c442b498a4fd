//! The catalogue of libraries. libraries.properties says what each field means.

use once_cell::sync::Lazy;

static TEXT: Lazy<String> =
    Lazy::new(|| include_str!("../../../libraries.properties").replace("\\\n", ""));

fn value(name: &str) -> Option<&'static str> {
    TEXT.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(" = "))
}

/// One entry, by its key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry(pub &'static str);

impl Entry {
    pub fn all() -> impl Iterator<Item = Self> {
        value("libraries").unwrap_or_default().split_whitespace().map(Self)
    }

    pub fn find(key: &str) -> Option<Self> {
        Self::all().find(|entry| entry.0 == key)
    }

    /// Empty if the entry has no such field.
    pub fn text(self, field: &str) -> &'static str {
        value(&format!("{}.{field}", self.0)).unwrap_or_default()
    }

    pub fn list(self, field: &str) -> Vec<&'static str> {
        self.text(field).split_whitespace().collect()
    }

    /// The files of NVIDIA's library on this system: CUDA 12's, then CUDA 13's if that differs.
    pub fn files(self) -> Vec<&'static str> {
        self.list(if cfg!(windows) { "windows" } else { "linux" })
    }

    pub fn needs(self) -> Vec<Self> {
        self.list("needs").into_iter().map(Self).collect()
    }

    /// The entry whose library the rows call.
    pub fn called(self) -> Self {
        self.list("calls").first().map_or(self, |key| Self(key))
    }

    pub fn is(self, flag: &str) -> bool {
        self.text(flag) == "true"
    }

    pub fn comes_with_the_driver(self) -> bool {
        self.text("comes_with") == "driver"
    }

    /// The full name of the class that only returns statuses.
    pub fn plain_class(self) -> String {
        format!("jcuda.rs.internal.calls.{}", self.text("plain"))
    }
}

#[cfg(test)]
mod tests {
    use super::Entry;

    #[test]
    fn fields_are_read_whole_and_by_their_own_key() {
        assert_eq!(Entry("nvrtc").list("linux"), ["libnvrtc.so.12", "libnvrtc.so.13"]);
        assert_eq!(Entry("nvrtc").text("title"), "NVRTC");
        assert_eq!(Entry("nv").text("title"), "");
        assert_eq!(Entry::find("invented"), None);
    }

    #[test]
    fn every_entry_is_complete_and_names_only_other_entries() {
        for entry in Entry::all() {
            let has = |field: &str| !entry.text(field).is_empty();
            let whole = |fields: &[&str]| fields.iter().all(|field| has(field) == has(fields[0]));
            assert!(has("natives") || has("title"), "{entry:?}");
            assert!(whole(&["natives", "classes", "plain", "statuses", "ended"]), "{entry:?}");
            assert!(whole(&["title", "comes_with", "remedy", "linux", "probe"]), "{entry:?}");
            assert!([0, 2].contains(&entry.list("wheels").len()), "{entry:?}");
            let opened = entry.list("opens").into_iter().map(Entry);
            for other in entry.needs().into_iter().chain(opened).chain([entry.called()]) {
                assert_eq!(Entry::find(other.0), Some(other));
            }
        }
    }
}
