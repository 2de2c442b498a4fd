use jcuda_bind::args::Succeeded;

fn out_of_nothing() -> Succeeded {
    Succeeded { 0: () }
}

fn main() {}
