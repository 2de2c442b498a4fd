//! `jcuda.rs.NvidiaLibraries`, through which the self-check runs the search for any library.

use jcuda_bind::base::catalogue::Entry;
use jcuda_bind::cuda::file_of;
use jcuda_bind::error::Exception;

use super::prelude::*;

natives! {
    #![class(NvidiaLibraries)]
    open(key: Text) -> String => instead(|(key,)| open(&key.as_str()));
}

fn open(key: &str) -> Result<String> {
    let entry = Entry::find(key).filter(|entry| !entry.text("title").is_empty());
    let unknown = || Exception::IllegalArgument.with(format!("No library has the key {key}"));
    Ok(file_of(entry.ok_or_else(unknown)?)?.to_string_lossy().into())
}
