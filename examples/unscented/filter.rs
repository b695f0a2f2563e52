//! An unscented Kalman filter, generic in the sizes of its state, its measurements and their noise.
//!
//! It needs no allocator and no `where` clause: `Plus<N, Q>` is the size of a state with its noise.

use rankwise::{Error, prelude::*};

/// An estimate of `N` state variables.
pub struct Unscented<T, const N: usize> {
    /// The estimated state.
    pub x: Tensor1<T, N>,
    /// The covariance of that estimate.
    pub p: Tensor2<T, N, N>,
}

/// What a model with `M` outputs makes of an estimate.
struct Moments<T, const N: usize, const M: usize> {
    mean: Tensor1<T, M>,
    covariance: Tensor2<T, M, M>,
    /// The covariance of the state with the outputs.
    cross: Tensor2<T, N, M>,
}

/// The number of sigma points: the centre, and a step each way along each of the `L` directions.
type Points<L> = Plus<Const<1>, Plus<L, L>>;
type Augmented<const N: usize, const Q: usize> = Plus<Const<N>, Const<Q>>;

impl<T: Float, const N: usize> Unscented<T, N> {
    /// Moves the estimate on by `step(state, noise)`, where the noise has the covariance `q`.
    /// On an error the estimate stays as it was.
    pub fn predict<const Q: usize>(
        &mut self,
        q: &Tensor2<T, Q, Q>,
        step: impl Fn(Tensor1<T, N>, Tensor1<T, Q>) -> Tensor1<T, N>,
    ) -> Result<(), Error> {
        let next = self.through(q, step)?;
        (self.x, self.p) = (next.mean, next.covariance);
        Ok(())
    }

    /// Corrects the estimate with `z`, a result of `measure(state, noise)`, where the noise has the
    /// covariance `r`. On an error the estimate stays as it was.
    pub fn update<const R: usize, const M: usize>(
        &mut self,
        z: &Tensor1<T, M>,
        r: &Tensor2<T, R, R>,
        measure: impl Fn(Tensor1<T, N>, Tensor1<T, R>) -> Tensor1<T, M>,
    ) -> Result<(), Error> {
        let expected = self.through(r, measure)?;
        let gain = expected.cross.matmul(expected.covariance.inverse()?);
        self.x += gain.matmul(z - expected.mean);
        self.p -= gain.matmul(expected.cross.transpose());
        Ok(())
    }

    /// The unscented transform, with Julier's sigma points for a kappa of 1.
    fn through<const Q: usize, const M: usize>(
        &self,
        noise: &Tensor2<T, Q, Q>,
        model: impl Fn(Tensor1<T, N>, Tensor1<T, Q>) -> Tensor1<T, M>,
    ) -> Result<Moments<T, N, M>, Error> {
        let spread = T::cast_from(N + Q + 1);
        let apart = Tensor2::<T, N, Q>::ZERO;
        let joint = block![[&self.p, &apart], [apart.transpose(), noise]];
        let root = (joint * spread).cholesky()?;
        let centre = Tensor::<T, shape![1, Plus<N, Q>]>::ZERO;
        let steps = block![[centre], [root.transpose()], [-root.transpose()]];
        let (state_steps, noises) = steps.split_at(Axis::<1>, Const::<N>);

        let mut outputs = Tensor::<T, (Points<Augmented<N, Q>>, Const<M>)>::ZERO;
        let points = state_steps
            .axis_iter(Axis::<0>)
            .zip(noises.axis_iter(Axis::<0>));
        for (mut output, (step, noise)) in outputs.axis_iter_mut(Axis::<0>).zip(points) {
            output.assign(model(self.x + step, noise.to_tensor()));
        }

        let mut weights = Tensor::<T, (Points<Augmented<N, Q>>,)>::full((spread + spread).recip());
        weights[0] = spread.recip();
        let mean = outputs.transpose().matmul(&weights);
        let deviations = outputs - mean;
        let weighted = deviations * weights.insert_axis(Last);
        Ok(Moments {
            mean,
            covariance: deviations.transpose().matmul(weighted),
            cross: state_steps.transpose().matmul(weighted),
        })
    }
}
