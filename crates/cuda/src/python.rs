//! Where the `python3` on the path keeps its packages.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use once_cell::sync::Lazy;

/// `sys` is built in, so nothing is imported from the working folder.
const PRINT_PATH: &str = "import sys; sys.stdout.buffer.write('\\n'.join(sys.path).encode())";
const PATIENCE: Duration = Duration::from_secs(10);

/// Python's installer for Windows makes no `python3`.
pub const PROGRAM: &str = if cfg!(windows) { "python" } else { "python3" };

/// The folders that it imports from. Only Python knows them, so it is run, once.
pub fn package_folders() -> &'static [PathBuf] {
    static FOLDERS: Lazy<Vec<PathBuf>> = Lazy::new(|| {
        let folders = ask().unwrap_or_default();
        folders.lines().map(PathBuf::from).filter(|folder| folder.is_absolute()).collect()
    });
    &FOLDERS
}

fn ask() -> Option<String> {
    let mut python = Command::new(PROGRAM);
    python.args(["-c", PRINT_PATH]).stdin(Stdio::null()).stderr(Stdio::null());
    let mut child = python.stdout(Stdio::piped()).spawn().ok()?;
    let (output, (sender, receiver)) = (child.stdout.take()?, std::sync::mpsc::channel());
    let read = move || sender.send(std::io::read_to_string(output));
    let _ = std::thread::Builder::new().spawn(read);
    let answer = receiver.recv_timeout(PATIENCE);
    let _ = child.kill();
    let _ = child.wait();
    answer.ok()?.ok()
}
