//! Assigns the reduction of a formula to the destination of `fuse!`.

use super::statistics::Statistic;
use crate::error::Error;
use crate::exec::reduce::{Reduction, Terms};
use crate::marker::{Layout, Placement};
use crate::shape::{ReduceAxes, Shape};
use crate::storage::{ViewMut, fits_inline};

/// Reduces directly into `destination` if that has the result's extents. Otherwise the result, of shape
/// `R` and placement `P`, is a temporary that is broadcast.
#[inline(always)]
pub(super) fn assign_reduction<
    R: Shape,
    P: Placement,
    X,
    Source,
    A: ReduceAxes,
    S: Shape,
    L: Layout,
    Q: Placement,
>(
    statistic: X,
    terms: Source,
    axes: &A,
    destination: &mut ViewMut<'_, X::Output, S, L, Q>,
) -> Result<(), Error>
where
    X: Statistic<Output: Clone>,
    Source: Terms<Elem = X::Input>,
{
    let reduction = Reduction::new(terms, axes)?;
    if const {
        !Reduction::<Source, A>::has_static_result_shape::<S>()
            && fits_inline::<X::Output, R, P>().is_ok()
    } && reduction
        .check_destination(destination.mapping().shape())
        .is_err()
    {
        let mut result = reduction.build::<_, R, P>(X::FirstPass::default())?;
        statistic.refine(&reduction, &mut result)?;
        return destination.copy_from(&result);
    }
    reduction.write(X::FirstPass::default(), destination)?;
    statistic.refine(&reduction, destination)
}
