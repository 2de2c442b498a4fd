//! What happens when the JVM loads the library, and the system properties that describe it.

use std::ffi::c_void;

use jni::sys::{JNI_VERSION_1_6, JavaVM, jint};

use super::{JavaString, Jvm, Obj, Ref, StaticMethod, class, thread};
use crate::error::Result;
use crate::{guard, java_class, settings};

java_class!(enum System = "java/lang/System");
java_class!(enum Anchor = "jcuda/NativePointerObject");

type Text = Ref<JavaString>;

/// The APIs in this build, as they are named in system properties.
const APIS: [(&str, bool); 4] = [
    ("driver", cfg!(feature = "driver")),
    ("runtime", cfg!(feature = "runtime")),
    ("nvrtc", cfg!(feature = "nvrtc")),
    ("nvptx", cfg!(feature = "nvptx")),
];

pub(super) fn property(jvm: Jvm, name: &str) -> Result<Option<Obj<JavaString>>> {
    static GET: StaticMethod<System, (Text,), Text> = StaticMethod::new("getProperty");
    GET.call(jvm, (Some(&jvm.new_string(name)?),))
}

/// Sets the system property `jcuda.rs.<key>`, unless a security manager forbids it.
pub fn publish(jvm: Jvm, key: &str, value: &str) {
    static SET: StaticMethod<System, (Text, Text), Text> = StaticMethod::new("setProperty");
    let set = || {
        let key = jvm.new_string(&format!("jcuda.rs.{key}"))?;
        SET.call(jvm, (Some(&key), Some(&jvm.new_string(value)?)))
    };
    jvm.forgive(set());
}

fn on_load(jvm: Jvm) {
    // Holding one of JCuda's classes keeps the library loaded for the life of the JVM.
    jvm.forgive(class::of::<Anchor>(jvm));
    settings::load(|name| {
        let value = jvm.forgive(property(jvm, name))??;
        jvm.forgive(value.text())
    });
    let path = crate::cuda::own_path().unwrap_or_default();
    for (api, _) in APIS.iter().filter(|(_, built)| *built) {
        publish(jvm, &format!("{api}.version"), env!("CARGO_PKG_VERSION"));
        publish(jvm, &format!("{api}.path"), &path.to_string_lossy());
    }
}

#[unsafe(no_mangle)]
extern "system" fn JNI_OnLoad(vm: *mut JavaVM, _reserved: *mut c_void) -> jint {
    thread::remember(vm);
    // Without its settings and properties the library still works.
    let _ = guard::contain("JNI_OnLoad", || Ok(thread::enter(on_load)));
    JNI_VERSION_1_6
}
