//! Memory that may be null, as nearly everything may in JCudnn.

use jcuda_bind::args::expansion::load_handle;
use jcuda_bind::jvm::Obj;
use jcuda_bind::prelude::*;

pub type Data = Option<Device>;
pub type Ints = Option<Numbers<i32>>;
pub type OutInts<'a> = Option<OutNumbers<'a, i32>>;

java_class!(pub enum cudnnRuntimeTag = "jcuda/jcudnn/cudnnRuntimeTag", extends NativePointerObject);

/// The address of a struct that no header defines, and that no call makes.
#[derive(Debug)]
pub struct RuntimeTag(Opaque);

impl ObjectArg<'_> for RuntimeTag {
    type Class = cudnnRuntimeTag;
    type Known = ();
    type Rule = ();
    type C = Opaque;

    fn take(_: Param, tag: Obj<cudnnRuntimeTag>, (): ()) -> Result<Self> {
        load_handle(&tag).map(|address| Self(Opaque(address as usize)))
    }
    fn to_c(&mut self) -> Result<Opaque> {
        Ok(self.0)
    }
}
