//! The epilogue of a product: the bias, clamp and activation that a layer applies to its sums.

#[cfg(feature = "nn")]
use crate::simd::Vector;

/// Updates dense rows in place. The arguments are the start address, row stride, row count and row length.
pub(crate) type RowFunction<T> = unsafe fn(*mut T, isize, usize, usize);

/// The operations that are applied to the sums, in field order, while the sums are in registers or in cache.
#[derive(Clone, Copy)]
pub(crate) struct Epilogue<T> {
    /// A dense array with one element per column.
    pub bias: Option<*const T>,
    pub bounds: Option<[T; 2]>,
    pub function: Option<RowFunction<T>>,
}

impl<T> Epilogue<T> {
    pub const NONE: Self = Self {
        bias: None,
        bounds: None,
        function: None,
    };
}

/// The bias and the clamp bounds of one vector of columns, in registers.
#[cfg(feature = "nn")]
pub(crate) struct VectorEpilogue<V> {
    bias: V,
    bounds: Option<[V; 2]>,
}

#[cfg(feature = "nn")]
impl<T: Copy> Epilogue<T> {
    /// # Safety
    /// The CPU supports `V`, and `self.bias`, if present, has `lanes` elements starting at `column`.
    #[inline(always)]
    pub unsafe fn load_vectors<V: Vector<Element = T>>(
        &self,
        column: usize,
        lanes: usize,
    ) -> VectorEpilogue<V> {
        // SAFETY: the caller guarantees that the CPU supports `V` and that `bias` has those elements.
        unsafe {
            let mut epilogue = VectorEpilogue {
                bias: V::zero(),
                bounds: None,
            };
            if let Some(bias) = self.bias {
                epilogue.bias = V::load_up_to(bias.add(column), lanes);
            }
            if let Some([low, high]) = self.bounds {
                epilogue.bounds = Some([V::splat(low), V::splat(high)]);
            }
            epilogue
        }
    }
}

#[cfg(feature = "nn")]
impl<V: Vector> VectorEpilogue<V> {
    #[inline(always)]
    pub fn apply(&self, sum: V) -> V {
        match self.bounds {
            Some([low, high]) => high.min(low.max(sum.add(self.bias))),
            None => sum.add(self.bias),
        }
    }
}
