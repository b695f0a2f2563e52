//! The impls of `MatMul`, for each pair of static ranks.

use crate::ranks::{
    HIDDEN_IMPL_ATTRIBUTES, for_each_rank, format_dim_bounds, format_list, generate_broadcast_rule,
    make_names,
};

pub fn generate_matmul_impls(rank: usize) -> String {
    if rank == 0 {
        return String::new();
    }
    let left = make_names("A", rank);
    let (generics, tuple) = (format_dim_bounds(&left), format_list(&left));
    for_each_rank(&|other| generate_matmul_impl(&left, &make_names("B", other)))
        + &format!(
            "{HIDDEN_IMPL_ATTRIBUTES} impl<{generics}> MatMul<DynRank> for ({tuple}) {{ type Output = DynRank; }}"
        )
}

fn generate_matmul_impl(left: &[String], right: &[String]) -> String {
    let (left_batch, rows, left_inner) = match left {
        [] => return String::new(),
        [inner] => (&[][..], None, inner),
        [batch @ .., rows, inner] => (batch, Some(rows), inner),
    };
    let (right_batch, right_inner, columns) = match right {
        [] => return String::new(),
        [inner] => (&[][..], inner, None),
        [batch @ .., inner, columns] => (batch, inner, Some(columns)),
    };
    let (bounds, batch) = generate_broadcast_rule(left_batch, right_batch);
    let output = batch + &format_list(rows) + &format_list(columns);
    let dim_bounds = format_list(
        rows.into_iter()
            .chain(columns)
            .map(|axis| format!("{axis}: Dim")),
    );
    let (left, right) = (format_list(left), format_list(right));
    format!(
        "{HIDDEN_IMPL_ATTRIBUTES} impl<{left} {right}> MatMul<({right})> for ({left})
        where {bounds} {dim_bounds} {left_inner}: MatchDim<{right_inner}> {{ type Output = ({output}); }}"
    )
}
