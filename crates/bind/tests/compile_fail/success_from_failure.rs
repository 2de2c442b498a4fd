use jcuda_bind::args::{Failed, Succeeded};

fn by_field(failed: &Failed) -> &Succeeded {
    &failed.0
}

fn by_method(failed: &Failed) -> &Succeeded {
    failed.permit()
}

fn main() {}
