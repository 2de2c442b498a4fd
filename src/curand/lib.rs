//! `jcuda.jcurand.JCurand`.

mod samples;
mod tables;

use jcuda_bind::prelude::*;

use self::samples::{Samples, Side, forget, remember};
use self::tables::{Constants, Vectors};

jcuda_bind::library!(jcuda_bind::string_for!("jcuda/jcurand/curandStatus"));

static CURAND: jcuda_bind::cuda::Library = jcuda_bind::cuda::Library::new("curand");

handles!("jcuda/jcurand": curandGenerator(usize), curandDiscreteDistribution(usize));

natives! {
    curandGetVersion(version: Out<i32>);
    curandGetProperty(r#type: i32, value: Out<i32>);

    curandCreateGenerator(generator: Out<curandGenerator>, rng_type: i32)
        => around(remember(Side::Device));
    curandCreateGeneratorHost(generator: Out<curandGenerator>, rng_type: i32)
        => around(remember(Side::Host));
    #[ends(generator)]
    curandDestroyGenerator(generator: curandGenerator) => around(forget);
    curandSetStream(generator: curandGenerator, stream: Option<cudaStream_t>);
    curandSetPseudoRandomGeneratorSeed(generator: curandGenerator, seed: u64);
    curandSetGeneratorOffset(generator: curandGenerator, offset: u64);
    curandSetGeneratorOrdering(generator: curandGenerator, order: i32);
    curandSetQuasiRandomGeneratorDimensions(generator: curandGenerator, num_dimensions: u32);
    curandGenerateSeeds(generator: curandGenerator);

    for (Kind, T) in [("", u32), (LongLong, u64), (Uniform, f32), (UniformDouble, f64)] {
        curandGenerate{Kind}(generator: curandGenerator, outputPtr: Samples<T>[(generator, num)],
            num: usize);
    }
    for (Kind, T) in [(Normal, f32), (NormalDouble, f64), (LogNormal, f32), (LogNormalDouble, f64)] {
        curandGenerate{Kind}(generator: curandGenerator, outputPtr: Samples<T>[(generator, n)],
            n: usize, mean: T, stddev: T);
    }
    curandGeneratePoisson(generator: curandGenerator, outputPtr: Samples<u32>[(generator, n)],
        n: usize, lambda: f64);

    curandCreatePoissonDistribution(lambda: f64,
        discrete_distribution: Out<curandDiscreteDistribution>);
    #[ends(discrete_distribution)]
    curandDestroyDistribution(discrete_distribution: curandDiscreteDistribution);

    for (Bits, T) in [(32, u32), (64, u64)] {
        curandGetDirectionVectors{Bits}(vectors: Vectors<T, Bits>, set: i32);
        curandGetScrambleConstants{Bits}(constants: Constants<T>);
    }
}
