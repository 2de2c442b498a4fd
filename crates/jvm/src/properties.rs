//! System properties.

use jcuda_base::error::Result;

use super::{JavaString, Jvm, Obj, Ref, StaticMethod};
use crate::java_class;

java_class!(enum System = "java/lang/System");

type Text = Ref<JavaString>;

pub(super) fn property<'a>(jvm: Jvm<'a>, name: &str) -> Result<Option<Obj<'a, JavaString>>> {
    static GET: StaticMethod<System, (Text,), Text> = StaticMethod::new("getProperty");
    GET.call(jvm, (Some(&jvm.new_string(name)?),))
}

impl Jvm<'_> {
    /// Nothing if the property is unset, or a security manager hides it.
    pub fn property(self, name: &str) -> Option<String> {
        let value = self.clear_exception(property(self, name))??;
        self.clear_exception(value.text())
    }

    /// Does nothing if a security manager forbids it.
    pub fn set_property(self, name: &str, value: &str) {
        static SET: StaticMethod<System, (Text, Text), Text> = StaticMethod::new("setProperty");
        let set =
            || SET.call(self, (Some(&self.new_string(name)?), Some(&self.new_string(value)?)));
        self.clear_exception(set());
    }
}
