use jcuda_bind::error::Result;
use jcuda_bind::jvm::{Global, JavaString, Jvm, Obj};

fn right(jvm: Jvm) -> Result<Global<JavaString>> {
    jvm.new_string("kept")?.to_global()
}

fn wrong(jvm: Jvm) -> Result<Obj<'static, JavaString>> {
    jvm.new_string("kept")
}

fn main() {}
