//! Linear algebra on small matrices, and on batches of them.

mod batch;
mod cross;
mod decompose;
mod functions;
mod kronecker;
mod least_squares;
mod rank_rule;
mod solve;

pub use batch::{BatchedMatrix, BatchedScalar, BatchedVector};
pub use cross::CrossProduct;
pub use decompose::{Decompose, Eigh, EighOf, Lu, LuOf, Qr, QrOf, Svd, SvdOf};
pub use functions::{Determinant, MatrixNorm, Slogdet};
pub use kronecker::KroneckerProduct;
pub use least_squares::LstsqOutput;
pub use solve::{BatchSolution, Triangle};
