//! What happens when the JVM loads a library, and the system properties that describe it.

use std::path::Path;

use crate::args::NativePointerObject;
use crate::base::catalogue::Entry;
use crate::error::{Failure, Result};
use crate::jvm::thread::{self, Vm};
use crate::jvm::{JavaString, Jvm, Ref, StaticMethod, keep_loaded};
use crate::settings::Setting;
use crate::{cuda, java_class, panics, settings};

fn publish(jvm: Jvm, Entry(key): Entry, field: &str, value: &str) {
    jvm.set_property(&format!("jcuda.rs.{key}.{field}"), value);
}

fn publish_opened(entry: Entry, file: &Path) {
    thread::enter(|jvm| publish(jvm, entry, "library", &file.to_string_lossy()));
}

java_class!(enum RedistJars = "jcuda/rs/internal/loader/RedistJars");

/// Under JCuda's own jar the class is missing, and so nothing is found.
fn unpack_from_class_path(Entry(key): Entry) -> Option<String> {
    type Text = Ref<JavaString>;
    static UNPACK: StaticMethod<RedistJars, (Text,), Text> = StaticMethod::new("unpack");
    thread::enter(|jvm| {
        let key = jvm.clear_exception(jvm.new_string(key))?;
        let answer = jvm.clear_exception(UNPACK.call(jvm, (Some(&key),)))??;
        jvm.clear_exception(answer.text())
    })?
}

/// With `jcuda.eager`, a class loads only if NVIDIA's library does.
fn require_if_eager(library: Entry) -> Result {
    if Setting::Eager.is_on() && !library.files().is_empty() {
        cuda::file_of(library)?;
    }
    Ok(())
}

fn prepare(jvm: Jvm, entry: Entry) {
    // Holding one of JCuda's classes keeps the library loaded for the life of the JVM.
    jvm.clear_exception(keep_loaded::<NativePointerObject>(jvm));
    settings::load(|name| jvm.property(name));
    cuda::pin_driver();
    cuda::on_open(publish_opened);
    cuda::on_search(unpack_from_class_path);
    publish(jvm, entry, "version", env!("CARGO_PKG_VERSION"));
    publish(jvm, entry, "path", &cuda::own_path().unwrap_or_default().to_string_lossy());
    if let Err(Failure::Refused(refusal)) = require_if_eager(entry.called()) {
        jvm.throw(&refusal);
    }
}

/// The body of `JNI_OnLoad`.
pub fn on_load(vm: Vm, key: &'static str) -> i32 {
    let version = thread::remember(vm);
    // Without its settings and properties the library still works.
    let _ = panics::contain("JNI_OnLoad", || Ok(thread::enter(|jvm| prepare(jvm, Entry(key)))));
    version
}
