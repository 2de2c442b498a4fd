//! How wide the numbers are that the maths libraries compute with.

use crate::constants;

/// The bytes of a value, and of each of its parts: a complex number has two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Width {
    pub bytes: usize,
    pub part: usize,
    /// Java has no type for some reals, such as halves, so these count as integers.
    pub is_integer: bool,
}

constants! { i32:
    CUDA_R_32F = 0, CUDA_R_64F = 1, CUDA_R_16F = 2, CUDA_R_8I = 3, CUDA_C_32F = 4, CUDA_C_64F = 5,
    CUDA_C_16F = 6, CUDA_C_8I = 7, CUDA_R_8U = 8, CUDA_C_8U = 9, CUDA_R_32I = 10, CUDA_C_32I = 11,
    CUDA_R_32U = 12, CUDA_C_32U = 13, CUDA_R_16BF = 14, CUDA_C_16BF = 15, CUDA_R_16I = 20,
    CUDA_C_16I = 21, CUDA_R_16U = 22, CUDA_C_16U = 23, CUDA_R_64I = 24, CUDA_C_64I = 25,
    CUDA_R_64U = 26, CUDA_C_64U = 27, CUDA_R_8F_E4M3 = 28, CUDA_R_8F_E5M2 = 29,
}

impl Width {
    pub const fn real(bytes: usize) -> Self {
        Self { bytes, part: bytes, is_integer: bytes < 4 }
    }

    const fn integer(bytes: usize) -> Self {
        Self { is_integer: true, ..Self::real(bytes) }
    }

    pub const fn times(self, count: usize) -> Self {
        Self { bytes: self.bytes * count, ..self }
    }

    /// Of a `cudaDataType`, unless that is unknown or narrower than a byte.
    pub fn of_type(data_type: i32) -> Option<Self> {
        let (part, parts) = match data_type {
            CUDA_R_8I | CUDA_R_8U | CUDA_R_8F_E4M3 | CUDA_R_8F_E5M2 => (1, 1),
            CUDA_R_16F | CUDA_R_16BF | CUDA_R_16I | CUDA_R_16U => (2, 1),
            CUDA_R_32F | CUDA_R_32I | CUDA_R_32U => (4, 1),
            CUDA_R_64F | CUDA_R_64I | CUDA_R_64U => (8, 1),
            CUDA_C_8I | CUDA_C_8U => (1, 2),
            CUDA_C_16F | CUDA_C_16BF | CUDA_C_16I | CUDA_C_16U => (2, 2),
            CUDA_C_32F | CUDA_C_32I | CUDA_C_32U => (4, 2),
            CUDA_C_64F | CUDA_C_64I | CUDA_C_64U => (8, 2),
            _ => return None,
        };
        let is_real = matches!(data_type, CUDA_R_32F | CUDA_R_64F | CUDA_C_32F | CUDA_C_64F);
        Some(if is_real { Self::real(part) } else { Self::integer(part) }.times(parts))
    }
}

/// A type whose width the name of a call gives.
pub trait Number {
    const WIDTH: Width;
}

macro_rules! numbers {
    ($kind:ident: $($ty:ty),*) => {$(
        impl Number for $ty {
            const WIDTH: Width = Width::$kind(size_of::<$ty>());
        }
    )*};
}
// `u16` stands for a half-precision number.
numbers!(integer: u8, u16, i32, u32, i64, u64, usize);
numbers!(real: f32, f64);

impl<T: Number, const N: usize> Number for [T; N] {
    const WIDTH: Width = T::WIDTH.times(N);
}

/// The span of `count` values. A negative count touches nothing, so the library gets to refuse it.
#[inline]
pub fn bytes_of<T: Number>(count: impl Into<i128>) -> usize {
    usize::try_from(count.into().max(0)).unwrap_or(usize::MAX).saturating_mul(T::WIDTH.bytes)
}
