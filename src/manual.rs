//! Makes each Rust snippet of the manual a test.

#[cfg(feature = "std")]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(feature = "std")]
#[doc = include_str!("../docs/guide.md")]
struct Guide;

#[cfg(feature = "std")]
#[doc = include_str!("../docs/shapes.md")]
struct Shapes;

#[cfg(feature = "std")]
#[doc = include_str!("../docs/arrays.md")]
struct Arrays;

#[doc = include_str!("../docs/formulas.md")]
struct Formulas;

#[cfg(feature = "std")]
#[doc = include_str!("../docs/linalg.md")]
struct Linalg;

#[cfg(all(feature = "std", feature = "nn"))]
#[doc = include_str!("../docs/networks.md")]
struct Networks;

#[doc = include_str!("../docs/numpy.md")]
struct Numpy;

#[cfg(feature = "std")]
#[doc = include_str!("../docs/notation.md")]
struct Notation;

#[cfg(all(feature = "npz", feature = "safetensors"))]
#[doc = include_str!("../docs/files.md")]
struct Files;

#[cfg(feature = "std")]
#[doc = include_str!("../docs/interop.md")]
struct Interop;

#[cfg(feature = "nn")]
#[doc = include_str!("../docs/embedded.md")]
struct Embedded;

#[cfg(feature = "std")]
#[doc = include_str!("../docs/design.md")]
struct Design;
