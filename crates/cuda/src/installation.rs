//! Where CUDA is usually installed.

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

/// Where NVIDIA's Python packages keep their libraries, each within its own folder.
const IN_WHEEL: &[&str] = if cfg!(windows) { &["bin", r"bin\x86_64"] } else { &["lib"] };
/// CUDA 12 has a folder for each package. Those of CUDA 13 share this one, except cuDNN and NCCL.
const WHEELS_OF_13: &str = "cu13";
const WHEELS_OF_BOTH: [&str; 2] = ["cudnn", "nccl"];

fn is_of_both(wheel: &Path) -> bool {
    WHEELS_OF_BOTH.iter().any(|name| wheel.ends_with(name))
}

/// The folders of libraries that were installed together, and so fit each other.
pub struct Installation(pub Vec<PathBuf>);

impl Installation {
    /// The places of `all`, for a message.
    pub fn places() -> String {
        let (parent, prefix) = default_installs();
        format!("{} and {}*", ROOT_VARIABLES.join(", "), parent.join(prefix).display())
    }

    /// Those in the usual places, best first.
    pub fn all() -> Vec<Self> {
        let (parent, prefix) = default_installs();
        let named = ROOT_VARIABLES.iter().filter_map(std::env::var_os);
        let roots = named.filter(|root| !root.is_empty()).map(PathBuf::from);
        roots.chain(entries(&parent, prefix)).flat_map(|root| Self::under(&root)).collect()
    }

    /// Where Linux distributions put their packages of CUDA. The system's loader searches these.
    pub fn of_the_system() -> Self {
        let debian = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
        Self(vec![debian.into(), "/usr/lib64".into()])
    }

    /// Those of a toolkit, a conda environment or a Python environment.
    pub fn under(root: &Path) -> Vec<Self> {
        let (own, pythons): (&[&str], _) = if cfg!(windows) {
            (&["bin", r"bin\x64", r"Library\bin", r"Library\bin\x64"], vec![root.join("Lib")])
        } else {
            (&["lib64", "lib"], entries(&root.join("lib"), "python"))
        };
        let wheels = pythons.iter().flat_map(|python| Self::among(&python.join("site-packages")));
        [Self(own.iter().map(|name| root.join(name)).collect())].into_iter().chain(wheels).collect()
    }

    /// Those of the Python on the path. Asking it takes time, so they come last.
    pub fn of_python() -> Vec<Self> {
        super::python::package_folders().iter().flat_map(|folder| Self::among(folder)).collect()
    }

    /// Those of CUDA 12 and of CUDA 13 in a folder of Python packages.
    fn among(packages: &Path) -> [Self; 2] {
        [false, true].map(|is_13| Self::wheels(&packages.join("nvidia"), is_13))
    }

    /// The one that a library's file belongs to.
    pub fn around(file: &Path) -> Self {
        let is_named = |path: &Path, name: &str| path.file_name().is_some_and(|own| own == name);
        let mut folders = Vec::from_iter(file.parent().map(Path::to_owned));
        let mut nearby = file.ancestors().skip(2).take(2);
        if let Some(wheel) =
            nearby.find(|path| path.parent().is_some_and(|up| is_named(up, "nvidia")))
        {
            let nvidia = wheel.parent().unwrap_or(wheel);
            let is_13 = is_named(wheel, WHEELS_OF_13)
                || (is_of_both(wheel) && nvidia.join(WHEELS_OF_13).is_dir());
            folders.extend(Self::wheels(nvidia, is_13).0);
        }
        Self(folders)
    }

    /// That one, and then all Python packages beside it: cuDNN's is in one place for both versions.
    pub fn near(file: &Path) -> Vec<Self> {
        let packages = file.ancestors().take(5).find(|path| path.ends_with("nvidia"));
        let wheels = packages.and_then(Path::parent).into_iter().flat_map(Self::among);
        [Self::around(file)].into_iter().chain(wheels).collect()
    }

    fn wheels(nvidia: &Path, is_13: bool) -> Self {
        let mut wheels = entries(nvidia, "");
        wheels.retain(|wheel| wheel.ends_with(WHEELS_OF_13) == is_13 || is_of_both(wheel));
        Self(wheels.iter().flat_map(|wheel| IN_WHEEL.iter().map(|name| wheel.join(name))).collect())
    }

    /// A file that differs from these names in its version alone.
    pub fn other_version(&self, names: &[&str]) -> Option<PathBuf> {
        let marker = if cfg!(windows) { "_" } else { ".so." };
        let prefix = &names[0][..names[0].find(marker)? + marker.len()];
        let mut files = self.0.iter().flat_map(|folder| entries(folder, prefix));
        files.find(|file| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            !names.iter().any(|wanted| name.starts_with(wanted))
        })
    }

    /// Its files of this name.
    pub fn files(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        self.0.iter().map(move |folder| folder.join(name)).filter(|file| file.is_file())
    }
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
