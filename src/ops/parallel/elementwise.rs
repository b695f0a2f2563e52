//! Parallel assignment, `map` and `zip`.

use rankwise_macros::with_try_variant;

use crate::error::{or_panic, require};
use crate::exec::{CheckedZip, OperandList, ParallelArg};
use crate::marker::Layout;
use crate::ops::zip::ZipMapOutput;
use crate::ops::{MapOutput, Zip};
use crate::shape::{AssignFrom, Shape};
use crate::storage::{Item, Storage, StorageMut, TensorBase, fits_inline};
use crate::tensor::Operand;

/// # Threads
///
/// With the `rayon` feature. These run on the pool that the caller is in, or else on rayon's global
/// one. Below [`PARALLEL_MIN_BYTES`](crate::PARALLEL_MIN_BYTES) for a copy, or
/// [`PARALLEL_MIN_ELEMENTS`](crate::PARALLEL_MIN_ELEMENTS) for a closure, they stay on the calling
/// thread. A panic reaches the caller once the other threads have finished, and leaks nothing.
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// As [`assign`](Self::assign), on several threads.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let rows = HeapTensor::<usize, shape![512, 512]>::from_fn(|[row, _]| row);
    /// let mut columns = HeapTensor::<usize, shape![512, 512]>::zeros();
    /// columns.par_assign(rows.transpose());
    /// assert_eq!(columns[[3, 500]], 500);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn par_assign<R: Operand<T>>(&mut self, source: R)
    where
        T: Clone + Send + Sync,
        D: StorageMut<T>,
        S: AssignFrom<R::Shape>,
    {
        or_panic(self.par_copy_from(&source.operand()));
    }

    /// As [`map`](Self::map), on several threads.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let squares = HeapTensor::<f32, shape![512, 512]>::full(9.0);
    /// assert_eq!(squares.par_map(|x| x.sqrt())[[511, 0]], 3.0);
    /// ```
    ///
    /// Element types that are not `Sync` are rejected:
    ///
    /// ```compile_fail,E0277
    /// # use rankwise::prelude::*;
    /// tensor![std::cell::Cell::new(1)].par_map(|x| x.get());
    /// ```
    #[inline]
    #[track_caller]
    pub fn par_map<U: Send>(&self, function: impl Fn(&T) -> U + Sync) -> MapOutput<U, T, S, L, D>
    where
        T: Sync,
    {
        const { require(fits_inline::<U, S, D::Placement>()) };
        let function = &function;
        or_panic(CheckedZip::single(self).par_map(move |(element,)| function(element)))
    }

    /// As [`map_inplace`](Self::map_inplace), on several threads.
    #[inline]
    pub fn par_map_inplace(&mut self, function: impl Fn(&mut T) + Sync)
    where
        T: Send,
        D: StorageMut<T>,
    {
        let function = &function;
        CheckedZip::single(self).par_for_each(move |(element,)| function(element));
    }
}

macro_rules! parallel_zips {
    ($($heading:literal $($name:ident $item:ident),+;)+) => {$(
        #[doc = $heading]
        impl<$($name: ParallelArg,)+ S: Shape> Zip<($($name,)+), S> {
            /// As `for_each`, on several threads; see [Threads](TensorBase#threads).
            #[inline]
            pub fn par_for_each(self, body: impl for<'e> Fn($(Item<'e, $name>),+) + Sync) {
                let body = &body;
                self.0.par_for_each(move |($($item,)+)| body($($item),+));
            }

            /// As `map`, on several threads.
            #[inline]
            #[track_caller]
            pub fn par_map<U: Send>(
                self,
                body: impl for<'e> Fn($(Item<'e, $name>),+) -> U + Sync,
            ) -> ZipMapOutput<U, S, ($($name,)+)> {
                const { require(fits_inline::<U, S, <($($name,)+) as OperandList>::Placement>()) };
                let body = &body;
                or_panic(self.0.par_map(move |($($item,)+)| body($($item),+)))
            }
        }
    )+};
}
parallel_zips! {
    "# One operand, on threads" A a;
    "# Two operands, on threads" A a, B b;
    "# Three operands, on threads" A a, B b, C c;
    "# Four operands, on threads" A a, B b, C c, D d;
    "# Five operands, on threads" A a, B b, C c, D d, E e;
    "# Six operands, on threads" A a, B b, C c, D d, E e, F f;
    "# Seven operands, on threads" A a, B b, C c, D d, E e, F f, G g;
    "# Eight operands, on threads" A a, B b, C c, D d, E e, F f, G g, H h;
    "# Nine operands, on threads" A a, B b, C c, D d, E e, F f, G g, H h, I i;
    "# Ten operands, on threads" A a, B b, C c, D d, E e, F f, G g, H h, I i, J j;
    "# Eleven operands, on threads" A a, B b, C c, D d, E e, F f, G g, H h, I i, J j, K k;
    "# Twelve operands, on threads" A a, B b, C c, D d, E e, F f, G g, H h, I i, J j, K k, L l;
}
