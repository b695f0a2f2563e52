//! The workloads, one file a family.

mod elementwise;
mod formulas;
mod linalg;
mod movement;
mod notation;
pub mod permuted;
mod products;
pub mod published;
mod reductions;
mod short_rows;
mod small;
mod statistics;
mod tiny;

use crate::harness::Suite;

/// Adds a family's cases to a suite.
pub type Family = fn(&mut Suite<'_>);

/// Each table of the main run. The first is also drawn as the chart.
pub const FAMILIES: &[(&str, Family)] = &[
    ("Permuted copies", permuted::standard),
    ("More permuted copies", permuted::further),
    ("Strides of 4 KiB", permuted::page_strides),
    ("Growth", permuted::growth),
    ("Elementwise", elementwise::run),
    ("Short rows", short_rows::run),
    ("Casts", statistics::casts),
    ("Split and join", movement::split_and_join),
    ("Pad, tile, roll and take", movement::gathers),
    ("Reductions", reductions::standard),
    ("More reductions", reductions::further),
    ("Positions of maxima", statistics::positions),
    ("Means, deviations and norms", statistics::moments),
    ("Small static shapes", small::static_shapes),
    ("Tiny runtime shapes", small::runtime_shapes),
    ("Tiny calls, static rank", tiny::static_rank),
    ("Tiny calls, runtime rank", tiny::runtime_rank),
    ("Static matrix products", products::static_shapes),
    ("Runtime matrix products", products::runtime_shapes),
    ("Solvers and decompositions", linalg::one_matrix),
    ("Batches of matrices", linalg::batches),
    ("Transforms beside glam", linalg::transforms),
    ("Vector maths", formulas::functions),
    ("Formulas", formulas::formulas),
    ("Formulas on static shapes", formulas::static_shapes),
    ("Index notation", notation::run),
];
