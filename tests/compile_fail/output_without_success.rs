use jcuda_rs::args::{Arg, Failed, Out, Succeeded};
use jcuda_rs::error::Result;

fn right(output: &mut Out<i32>, done: &Succeeded) -> Result {
    output.commit(done)
}

fn wrong(output: &mut Out<i32>, failed: &Failed) -> Result {
    output.commit(failed)
}

fn main() {}
