//! Copies into an existing tensor.

use rankwise_macros::with_try_variant;

use crate::engine::Kernel;
use crate::error::{Error, or_panic};
use crate::marker::Layout;
use crate::shape::{AssignFrom, Shape};
use crate::storage::{Storage, StorageMut, TensorArg, TensorBase, View};
use crate::tensor::Operand;

/// # Assignment
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Clones `source` into `self`, from any layout to any layout.
    ///
    /// The source broadcasts, and may have extra leading axes of extent 1.
    ///
    /// # Panics
    /// If the runtime extents of `source` do not broadcast to `self`. In that case, no element is
    /// written.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let mut a = Tensor2::<i32, 2, 2>::zeros();
    /// a.assign(tensor![[1, 2], [3, 4]].transpose());
    /// assert_eq!(a, tensor![[1, 3], [2, 4]]);
    /// a.assign(&tensor![5, 6]);
    /// assert_eq!(a, tensor![[5, 6], [5, 6]]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    pub fn assign<R: Operand<T>>(&mut self, source: R)
    where
        T: Clone,
        D: StorageMut<T>,
        S: AssignFrom<R::Shape>,
    {
        or_panic(self.copy_from(source.as_tensor_arg().tensor()));
    }

    /// The kernel that [`assign`](Self::assign) would run on this machine, for logs and benchmarks.
    ///
    /// # Errors
    /// If `source` does not broadcast to the shape of `self`.
    pub fn assign_kernel<R: Operand<T>>(&self, source: R) -> Result<Kernel, Error>
    where
        T: Clone,
    {
        self.copy_kernel(source.operand().mapping())
    }

    /// Sets every element to a clone of `value`.
    #[inline(always)]
    pub fn fill(&mut self, value: T)
    where
        T: Clone,
        D: StorageMut<T>,
    {
        or_panic(self.copy_from(&View::from_scalar_ref(&value)));
    }
}
