//! Extents, shapes and axes, and the rules by which the compiler combines them.

pub(crate) mod arithmetic;
mod axis;
mod axis_list;
mod axis_rules;
mod axis_vec;
mod broadcast;
pub(crate) mod checks;
mod coordinates;
mod definition;
mod each_axis;
mod extent;
mod find_name;
pub(crate) mod join;
pub(crate) mod kronecker;
mod lookup;
pub(crate) mod matrices;
pub(crate) mod name;
mod named;
pub(crate) mod product;
pub(crate) mod reduce;
mod regroup;
mod resize;
pub(crate) mod symbolic;
#[cfg(feature = "nn")]
#[allow(dead_code)]
pub(crate) mod window;

pub use axis::{Axis, AxisArg, Last, NamedAxis, ToAxisIndex};
pub(crate) use axis::{known_axis, resolve_axis_index};
pub(crate) use axis_list::Positions;
pub use axis_list::{Axes, AxisList};
pub use axis_rules::{HasAxis, InsertAxis, Matrix, Permute, Replaced, SwapAxes};
pub use axis_vec::{AxisVec, PerAxis};
pub use coordinates::Coordinates;
pub use definition::{AssignFrom, AxisCons, Broadcast, DynRank, FromAxisCons, Shape, StaticShape};
pub(crate) use each_axis::all_axes;
pub use extent::{Const, Dim, Dyn, ExtentArg, Fixed, MatchDim, StaticDim, Unit};
pub use join::{Blocks, Concat, Flatten, Stack};
pub(crate) use lookup::Lookup;
pub use name::AxisName;
pub use named::Named;
pub use reduce::{Keep, Kept, Reduce, ReduceAxes};
pub use regroup::{Factors, MergeAxes, SplitAxis};
pub use resize::{PadAxis, SplitAt, SplitEvenly, TileAxis};
pub use symbolic::{Plus, Times};
