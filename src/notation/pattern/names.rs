//! Checks that axes with the same label do not have different names.

use super::indexing::{Indexing, Term};
use crate::error::{Error, const_try};
use crate::limits::MAX_RANK;
use crate::shape::name::{Name, check_same_name};

/// `operands` and `result` are the names of each tensor's axes.
pub(crate) const fn check_names<const N: usize>(
    indexing: &Indexing<N>,
    operands: [&[Option<Name>]; N],
    result: &[Option<Name>],
) -> Result<(), Error> {
    let (mut labels, mut index) = ([None; MAX_RANK], 0);
    while index < N {
        const_try!(unify_names(
            &indexing.operands[index],
            operands[index],
            &mut labels
        ));
        index += 1;
    }
    unify_names(&indexing.result, result, &mut labels)
}

/// Records in `labels` the name of each axis that has exactly one label. Returns an error on a conflict.
const fn unify_names(
    term: &Term,
    names: &[Option<Name>],
    labels: &mut [Option<Name>; MAX_RANK],
) -> Result<(), Error> {
    let mut axis = 0;
    // A rank mismatch is reported separately.
    while names.len() == term.rank && axis < names.len() {
        let axis_labels = term.axes[axis].labels;
        if names[axis].is_some() && axis_labels.count_ones() == 1 {
            let label = axis_labels.trailing_zeros() as usize;
            const_try!(check_same_name(names[axis], labels[label], axis));
            labels[label] = names[axis];
        }
        axis += 1;
    }
    Ok(())
}
