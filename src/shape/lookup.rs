//! Value-level lookup of the index of an axis that is selected as `Last` or by name.

use super::name::Name;
use crate::error::Arg::{self, List};
use crate::error::{Error, bail};

/// The compile-time description of an axis argument, independent of the shape.
#[derive(Clone, Copy)]
pub enum Lookup {
    /// The axis index, or `UNKNOWN` if it is a runtime value.
    Number(usize),
    Last,
    Name(Name),
}

impl Lookup {
    /// Returns the axis index in a shape with `dims` and `names`. A `Number` is returned without a bounds
    /// check.
    #[inline]
    pub(crate) const fn find(self, dims: &[usize], names: &[Option<Name>]) -> Result<usize, Error> {
        match self {
            Self::Number(number) => Ok(number),
            Self::Last if dims.is_empty() => {
                bail!(InvalidAxis, "shape {} has no last axis", List(dims))
            }
            Self::Last => Ok(dims.len() - 1),
            Self::Name(name) => find_name(name, dims, names),
        }
    }
}

const fn find_name(target: Name, dims: &[usize], names: &[Option<Name>]) -> Result<usize, Error> {
    let (mut found, mut axis) = (None, 0);
    while axis < names.len() {
        if matches!(names[axis], Some(name) if name.is_same(target)) {
            if found.is_some() {
                bail!(
                    InvalidAxis,
                    "shape {} has two axes named `{}`; give the axis by its number",
                    List(dims),
                    Arg::Name(target.text)
                );
            }
            found = Some(axis);
        }
        axis += 1;
    }
    match found {
        Some(axis) => Ok(axis),
        None => bail!(
            InvalidAxis,
            "shape {} has no axis named `{}`; `into_shape` adds names",
            List(dims),
            Arg::Name(target.text)
        ),
    }
}
