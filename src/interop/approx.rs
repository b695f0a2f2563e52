//! Approximate equality, for the two versions of approx that are in wide use.

use crate::marker::Layout;
use crate::shape::Shape;
use crate::storage::{Storage, TensorBase};

/// Returns true if the extents are equal and `predicate` holds at every index. As for `==`, nothing
/// broadcasts.
fn all_elements_match<T>(
    left: &TensorBase<T, impl Shape, impl Layout, impl Storage<T>>,
    right: &TensorBase<T, impl Shape, impl Layout, impl Storage<T>>,
    mut predicate: impl FnMut(&T, &T) -> bool,
) -> bool {
    left.dims().as_ref() == right.dims().as_ref()
        && left.iter().zip(right).all(|(a, b)| predicate(a, b))
}

/// Implements the traits of the crate `$approx`. `$default` names a default tolerance method that only that
/// version has.
macro_rules! impl_approx_traits {
    ($(#[$doc:meta])* $approx:ident $(, $default:ident)?) => {
        $(#[$doc])*
        impl<T, S: Shape, L: Layout, D: Storage<T>, R: Shape, M: Layout, E: Storage<T>>
            ::$approx::AbsDiffEq<TensorBase<T, R, M, E>> for TensorBase<T, S, L, D>
        where
            T: ::$approx::AbsDiffEq<Epsilon: Clone>,
        {
            type Epsilon = T::Epsilon;

            fn default_epsilon() -> T::Epsilon {
                T::default_epsilon()
            }

            fn abs_diff_eq(&self, other: &TensorBase<T, R, M, E>, epsilon: T::Epsilon) -> bool {
                all_elements_match(self, other, |a, b| a.abs_diff_eq(b, epsilon.clone()))
            }
        }

        impl<T, S: Shape, L: Layout, D: Storage<T>, R: Shape, M: Layout, E: Storage<T>>
            ::$approx::RelativeEq<TensorBase<T, R, M, E>> for TensorBase<T, S, L, D>
        where
            T: ::$approx::RelativeEq<Epsilon: Clone>,
        {
            $(fn $default() -> T::Epsilon {
                T::$default()
            })?

            fn default_max_relative() -> T::Epsilon {
                T::default_max_relative()
            }

            fn relative_eq(
                &self,
                other: &TensorBase<T, R, M, E>,
                epsilon: T::Epsilon,
                max_relative: T::Epsilon,
            ) -> bool {
                all_elements_match(self, other, |a, b| a.relative_eq(b, epsilon.clone(), max_relative.clone()))
            }
        }

        impl<T, S: Shape, L: Layout, D: Storage<T>, R: Shape, M: Layout, E: Storage<T>>
            ::$approx::UlpsEq<TensorBase<T, R, M, E>> for TensorBase<T, S, L, D>
        where
            T: ::$approx::UlpsEq<Epsilon: Clone>,
        {
            fn default_max_ulps() -> u32 {
                T::default_max_ulps()
            }

            fn ulps_eq(&self, other: &TensorBase<T, R, M, E>, epsilon: T::Epsilon, max_ulps: u32) -> bool {
                all_elements_match(self, other, |a, b| a.ulps_eq(b, epsilon.clone(), max_ulps))
            }
        }
    };
}

#[cfg(feature = "approx")]
impl_approx_traits! {
    /// Tensors are close if their extents are equal and the elements at each index are close.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// approx::assert_relative_eq!(tensor![0.1, 0.2] * 3.0, tensor![0.3, 0.6]);
    /// ```
    approx, default_relative_epsilon
}

#[cfg(feature = "approx05")]
impl_approx_traits! {
    /// The same for approx 0.5, which ndarray and nalgebra use.
    ///
    /// ```
    /// # use {approx05 as approx, rankwise::prelude::*};
    /// approx::assert_abs_diff_eq!(tensor![1.0, 2.0], tensor![1.1, 1.9], epsilon = 0.2);
    /// ```
    approx05
}
