use jcuda_bind::jvm::Jvm;

fn hand_to_another_thread(_: impl Send) {}

fn wrong(jvm: Jvm) {
    hand_to_another_thread(jvm);
}

fn main() {}
