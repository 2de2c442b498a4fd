use jcuda_bind::args::{Arg, Failed, Out, Succeeded};
use jcuda_bind::error::Result;

fn right(output: &mut Out<i32>, done: &Succeeded) -> Result {
    output.commit(done)
}

fn wrong(output: &mut Out<i32>, failed: &Failed) -> Result {
    output.commit(failed)
}

fn main() {}
