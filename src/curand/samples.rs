//! Where a generator puts its numbers. Java's object does not say which side it is on, so we do.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Mutex;

use jcuda_bind::cuda::driver::PointerAttributes;
use jcuda_bind::jvm::Obj;
use jcuda_bind::prelude::*;
use jcuda_bind::sync::lock;

use super::curandGenerator;

#[derive(Clone, Copy)]
pub enum Side {
    Host,
    Device,
}

static SIDES: Mutex<BTreeMap<usize, Side>> = Mutex::new(BTreeMap::new());

type Create<'a> = (Out<'a, curandGenerator>, i32);

pub fn remember<'a>(side: Side) -> impl Fn(&mut Create<'a>, Cuda<Create<'a>>) -> Result {
    move |args, create| create(args).map(|()| _ = lock(&SIDES).insert(args.0.value.0, side))
}

pub fn forget(args: &mut (curandGenerator,), destroy: Cuda<(curandGenerator,)>) -> Result {
    // Taken out first, because cuRAND may give the handle to another thread's generator at once.
    let generator = args.0.0;
    let side = lock(&SIDES).remove(&generator);
    destroy(args).inspect_err(|_| lock(&SIDES).extend(side.map(|side| (generator, side))))
}

/// Room for numbers of type `T`. Its rule is the generator and their count.
pub struct Samples<'a, T>(HostOut<'a>, PhantomData<T>);

impl<'a, T: Number> ObjectArg<'a> for Samples<'a, T> {
    type Class = Pointer;
    type Known = ();
    type Rule = (curandGenerator, usize);
    type C = Opaque;
    const MEANING: Meaning =
        Meaning::of("Out: device memory, or host memory for a host's generator.");

    fn take(
        at: Param<'a>,
        pointer: Obj<'a, Pointer>,
        (generator, count): Self::Rule,
    ) -> Result<Self> {
        let side = lock(&SIDES).get(&generator.0).copied();
        let target = match (side, Target::of(&pointer, at, true)?) {
            (Some(Side::Device), Target::Memory(memory)) if memory.from_cuda => {
                Target::Memory(memory)
            }
            (Some(Side::Device), _) => Target::Address(Device::take(at, pointer, ())?.0.0),
            // A host generator would write there with the processor, and end the JVM.
            (Some(Side::Host), Target::Address(address)) if count > 0 && !is_on_host(address) => {
                return Err(at.refuse("must point to host memory, since the generator is a host's"));
            }
            (_, target) => target,
        };
        let bytes = count.saturating_mul(T::WIDTH.bytes);
        Ok(Self(HostOut::new(target, bytes.into(), at)?, PhantomData))
    }
    fn to_c(&mut self) -> Result<Opaque> {
        self.0.to_c()
    }
    fn finish(&mut self) -> Result {
        self.0.finish()
    }
    fn write(&mut self, done: &Succeeded) -> Result {
        self.0.write(done)
    }
}

fn is_on_host(address: usize) -> bool {
    address != 0 && !PointerAttributes::of(address).is_ok_and(|it| it.is_on_device_alone())
}

impl<T> fmt::Debug for Samples<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
