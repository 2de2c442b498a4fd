//! The folders in which CUDA is usually installed.

use std::path::{Path, PathBuf};

/// The variables that name a toolkit or an active environment, in the order of the search.
const ROOT_VARIABLES: [&str; 4] = ["CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV"];

/// The parent of the default install folders, and how their names start.
fn default_installs() -> (PathBuf, &'static str) {
    if cfg!(windows) {
        let programs = std::env::var_os("ProgramFiles").unwrap_or(r"C:\Program Files".into());
        (Path::new(&programs).join(r"NVIDIA GPU Computing Toolkit\CUDA"), "v")
    } else {
        ("/usr/local".into(), "cuda")
    }
}

/// The places of `toolkit_folders`, for a message.
pub fn toolkit_places() -> String {
    let (parent, prefix) = default_installs();
    format!("{} and {}*", ROOT_VARIABLES.join(", "), parent.join(prefix).display())
}

/// Every existing folder that may hold a toolkit's libraries, best first.
pub fn toolkit_folders() -> Vec<PathBuf> {
    let (parent, prefix) = default_installs();
    let named = ROOT_VARIABLES.iter().filter_map(std::env::var_os).filter(|root| !root.is_empty());
    let roots = named.map(PathBuf::from).chain(entries(&parent, prefix));
    roots.flat_map(|root| library_folders(&root)).collect()
}

/// The folders of a toolkit, a conda environment or a Python environment that hold libraries.
pub fn library_folders(root: &Path) -> Vec<PathBuf> {
    let (own, in_wheels, site_packages): (&[&str], &[&str], _) = if cfg!(windows) {
        let own = &["bin", r"bin\x64", r"Library\bin", r"Library\bin\x64"];
        (own, &["bin", r"bin\x86_64"], vec![root.join("Lib")])
    } else {
        (&["lib64", "lib"], &["lib"], entries(&root.join("lib"), "python"))
    };
    let wheels = site_packages
        .iter()
        .flat_map(|python| entries(&python.join("site-packages").join("nvidia"), "cu"));
    let wheels = wheels.flat_map(|wheel| in_wheels.iter().map(move |name| wheel.join(name)));
    own.iter().map(|name| root.join(name)).chain(wheels).filter(|path| path.is_dir()).collect()
}

/// The entries of a folder whose names start with `prefix`: no version first, then the newest.
pub fn entries(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let all = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut found: Vec<_> = all
        .filter_map(|entry| {
            let version: Vec<u32> = (entry.file_name().to_str()?.strip_prefix(prefix)?)
                .split(|c: char| !c.is_ascii_digit())
                .filter_map(|digits| digits.parse().ok())
                .collect();
            Some((!version.is_empty(), std::cmp::Reverse(version), entry.path()))
        })
        .collect();
    found.sort();
    found.into_iter().map(|(.., path)| path).collect()
}
