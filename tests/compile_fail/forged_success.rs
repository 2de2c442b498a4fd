use jcuda_rs::args::Succeeded;

fn out_of_nothing() -> Succeeded {
    Succeeded { 0: () }
}

fn main() {}
