//! The operations that run on rayon's threads.

mod elementwise;
mod iter;
mod join;
mod matmul;

pub use iter::ParSubViews;
pub use join::{
    par_concat, par_concat_into, par_flatten, par_flatten_into, try_par_concat,
    try_par_concat_into, try_par_flatten, try_par_flatten_into,
};
