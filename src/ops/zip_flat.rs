//! One pass over tensors of equal length and different shapes.

use core::fmt;

use rankwise_macros::with_try_variant;

use crate::error::{or_panic, require_early};
use crate::exec::{CheckedFlatZip, OperandList, check_static_lengths};
use crate::storage::{Item, TensorArg};

/// Pairs up the elements of 1 to 12 tensors of equal length, whatever their shapes, layouts and
/// element types. Each is taken in row-major order.
///
/// The closure receives the same reference types as with [`zip`](crate::zip).
///
/// # Panics
/// If the lengths differ. A statically known violation is a build error.
///
/// ```
/// use rankwise::prelude::*;
///
/// let mut weights = tensor![[1.0, 2.0], [3.0, 4.0]];
/// let gradient = tensor![10u8, 0, 0, 20];
/// zip_flat((&mut weights, &gradient)).for_each(|weight, &slope| *weight -= f32::from(slope) / 10.0);
/// assert_eq!(weights, tensor![[0.0, 2.0], [3.0, 2.0]]);
/// ```
#[with_try_variant]
#[inline(always)]
#[track_caller]
pub fn zip_flat<Z: FlatOperands>(operands: Z) -> ZipFlat<Z> {
    const { require_early(check_static_lengths(Z::STATIC_DIMS)) };
    or_panic(CheckedFlatZip::new(operands).map(ZipFlat))
}

/// A tuple of 1 to 12 [`TensorArg`]s of any shapes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of 1 to 12 tensors",
    label = "write `zip_flat((&mut a, &b))`"
)]
pub trait FlatOperands: OperandList {}

#[diagnostic::do_not_recommend]
impl<Z: OperandList> FlatOperands for Z {}

/// The operands `Z`, of equal length and ready to loop over. [`zip_flat`] makes it.
#[must_use = "nothing happens until `for_each` is called"]
pub struct ZipFlat<Z>(CheckedFlatZip<Z>);

impl<Z: FlatOperands> ZipFlat<Z> {
    /// The number of elements in each operand.
    #[must_use]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether the operands have no elements.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<Z: FlatOperands> fmt::Debug for ZipFlat<Z> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("ZipFlat");
        fields.field("len", &self.len()).finish_non_exhaustive()
    }
}

macro_rules! flat_zips {
    ($($($name:ident $item:ident),+;)+) => {$(
        impl<$($name: TensorArg),+> ZipFlat<($($name,)+)> {
            /// Calls `body` with the operands' first elements, then their second, and so on.
            #[inline]
            pub fn for_each(self, mut body: impl for<'e> FnMut($(Item<'e, $name>),+)) {
                self.0.for_each(move |($($item,)+)| body($($item),+));
            }
        }
    )+};
}
flat_zips! {
    A a;
    A a, B b;
    A a, B b, C c;
    A a, B b, C c, D d;
    A a, B b, C c, D d, E e;
    A a, B b, C c, D d, E e, F f;
    A a, B b, C c, D d, E e, F f, G g;
    A a, B b, C c, D d, E e, F f, G g, H h;
    A a, B b, C c, D d, E e, F f, G g, H h, I i;
    A a, B b, C c, D d, E e, F f, G g, H h, I i, J j;
    A a, B b, C c, D d, E e, F f, G g, H h, I i, J j, K k;
    A a, B b, C c, D d, E e, F f, G g, H h, I i, J j, K k, L l;
}
