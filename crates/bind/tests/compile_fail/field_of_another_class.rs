use jcuda_bind::error::Result;
use jcuda_bind::java_class;
use jcuda_bind::jvm::{Field, Obj};

java_class!(enum Extent = "jcuda/runtime/cudaExtent");
java_class!(enum Position = "jcuda/runtime/cudaPos");

static WIDTH: Field<Extent, i64> = Field::new("width");

fn right(extent: &Obj<Extent>) -> Result<i64> {
    extent.get(&WIDTH)
}

fn wrong(position: &Obj<Position>) -> Result<i64> {
    position.get(&WIDTH)
}

fn main() {}
