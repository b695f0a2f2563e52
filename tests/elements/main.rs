//! Elements that are not primitive numbers, and the primitive ones behind the open traits.

#[cfg(feature = "num-complex")]
mod complex;
#[cfg(any(feature = "fixed", feature = "num-dual"))]
mod crates;
#[cfg(feature = "half")]
mod halves;
mod oracle;
mod own;
mod primitives;
mod solvers;
mod vectors;
