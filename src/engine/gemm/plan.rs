//! Selects a kernel and its orientation, at compile time or at run time.

use super::geometry::Geometry;
use crate::simd::Vector;

/// How a product is computed.
#[derive(Clone, Copy, Debug)]
pub(super) struct ProductPlan {
    /// Whether to compute the transposed product.
    pub is_transposed: bool,
    /// Whether vectors run along the inner axis, rather than along the rows of the output.
    pub uses_dot_products: bool,
}

/// The cost model clamps extents, including unknown ones, to this value so that costs cannot overflow.
const MAX_COST_EXTENT: usize = 256;

impl ProductPlan {
    /// Returns the plan with the lowest estimated cost for the vector type `V`.
    #[inline(always)]
    pub const fn new<V: Vector>(geometry: &Geometry) -> Self {
        let (direct_cost, transposed_cost) = (
            estimate_panel_cost::<V>(geometry),
            estimate_panel_cost::<V>(&geometry.transpose()),
        );
        let dot_product_cost = estimate_dot_cost::<V>(geometry);
        if dot_product_cost <= direct_cost && dot_product_cost <= transposed_cost {
            Self {
                is_transposed: geometry.rows > geometry.columns,
                uses_dot_products: true,
            }
        } else {
            Self {
                is_transposed: transposed_cost < direct_cost,
                uses_dot_products: false,
            }
        }
    }
}

#[inline(always)]
const fn clamp_extent(extent: usize) -> usize {
    if extent < MAX_COST_EXTENT {
        extent
    } else {
        MAX_COST_EXTENT
    }
}

/// Returns the approximate number of vector operations of the panel kernel.
#[inline(always)]
const fn estimate_panel_cost<V: Vector>(geometry: &Geometry) -> usize {
    let (rows, inner) = (clamp_extent(geometry.rows), clamp_extent(geometry.inner));
    let columns = clamp_extent(geometry.columns);
    let vectors = if columns >= V::LANES {
        columns.div_ceil(V::LANES)
    } else {
        columns.div_ceil(V::Narrower::LANES)
    };
    if columns < V::Narrower::LANES || vectors == columns {
        return inner * columns * (rows + 1) + rows * columns;
    }
    let pack_cost = match geometry.right {
        [_, 1] => 0,
        [1, _] => 4 * vectors,
        _ => 2 * columns,
    };
    let store_cost = if geometry.out[1] == 1 {
        vectors
    } else {
        4 * columns
    };
    inner * (vectors * (rows + 1) + pack_cost) + rows * store_cost
}

#[inline(always)]
const fn estimate_dot_cost<V: Vector>(geometry: &Geometry) -> usize {
    let inner = clamp_extent(geometry.inner);
    if geometry.left[1] != 1 || geometry.right[0] != 1 || inner < V::Narrower::LANES {
        return usize::MAX;
    }
    let element_cost = 3 * inner.div_ceil(V::LANES) / 2 + 2 * (inner % V::Narrower::LANES) + 4;
    clamp_extent(geometry.rows) * clamp_extent(geometry.columns) * element_cost
}
