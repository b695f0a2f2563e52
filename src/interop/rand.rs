//! Random tensors.

use rand::Rng;
use rand::distr::{Distribution, StandardUniform};

use crate::error::{Error, or_panic, require};
use crate::marker::{Layout, MemoryOrder, Placement, RowMajor};
use crate::shape::checks::shape_from_coordinates;
use crate::shape::{Coordinates, Shape, StaticShape};
use crate::storage::{Owned, PartialTensor, StorageMut, TensorBase, fits_inline};

/// # Random tensors
///
/// With the `rand` feature. Elements are sampled in row-major order, so a seed produces the same tensor in
/// every layout.
impl<T, S: Shape, O: MemoryOrder, P: Placement> TensorBase<T, S, O, Owned<T, S, P>> {
    /// A tensor of samples from `distribution`.
    ///
    /// ```
    /// use rand::{SeedableRng, distr::Uniform, rngs::SmallRng};
    /// use rankwise::prelude::*;
    ///
    /// let mut rng = SmallRng::seed_from_u64(1);
    /// let dice = Tensor2::<u8, 2, 3>::random(Uniform::new(1, 7).unwrap(), &mut rng);
    /// assert!(dice.iter().all(|pips| (1..7).contains(pips)));
    /// ```
    #[track_caller]
    pub fn random(distribution: impl Distribution<T>, rng: &mut (impl Rng + ?Sized)) -> Self
    where
        S: StaticShape,
    {
        const { require(fits_inline::<T, S, P>()) };
        or_panic(Self::from_distribution(S::default(), distribution, rng))
    }

    /// As [`random`](Self::random), with the extents `dims`.
    pub fn from_shape_random(
        dims: impl Coordinates<S>,
        distribution: impl Distribution<T>,
        rng: &mut (impl Rng + ?Sized),
    ) -> Result<Self, Error> {
        const { require(fits_inline::<T, S, P>()) };
        Self::from_distribution(shape_from_coordinates(dims)?, distribution, rng)
    }

    fn from_distribution(
        shape: S,
        distribution: impl Distribution<T>,
        rng: &mut (impl Rng + ?Sized),
    ) -> Result<Self, Error> {
        if const { Self::LARGE } {
            let mut tensor = PartialTensor::new();
            tensor.fill(|_| Ok::<_, Error>(distribution.sample(rng)))?;
            return tensor.take();
        }
        let sample = |_| distribution.sample(rng);
        TensorBase::<T, S, RowMajor, Owned<T, S, P>>::from_positions(shape, sample)?
            .into_memory_order()
    }
}

/// # Random elements
impl<T, S: Shape, L: Layout, D> TensorBase<T, S, L, D> {
    /// Sets each element to a sample from `distribution`, in row-major order.
    pub fn fill_random(&mut self, distribution: impl Distribution<T>, rng: &mut (impl Rng + ?Sized))
    where
        D: StorageMut<T>,
    {
        self.iter_mut()
            .for_each(|element| *element = distribution.sample(rng));
    }
}

/// `rng.random()` returns a tensor of any static shape.
impl<T, S: StaticShape, O: MemoryOrder, P: Placement>
    Distribution<TensorBase<T, S, O, Owned<T, S, P>>> for StandardUniform
where
    Self: Distribution<T>,
{
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> TensorBase<T, S, O, Owned<T, S, P>> {
        TensorBase::<T, S, O, Owned<T, S, P>>::random(Self, rng)
    }
}
