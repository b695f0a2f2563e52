//! The library's impls for each rank, axis and literal extent, as source text.
//!
//! Each macro is invoked in a library module that imports the names in its expansion.

use std::ops::Range;

pub const MAX_STATIC_RANK: usize = 8;

/// Keeps the compiler from listing impls, or reporting an inner bound, when a shape rule fails.
pub const HIDDEN_IMPL_ATTRIBUTES: &str = "#[doc(hidden)] #[diagnostic::do_not_recommend]";

/// Returns `rank` numbered names, such as `A0` and `A1` for the `prefix` `A`.
pub fn make_names(prefix: &str, rank: usize) -> Vec<String> {
    (0..rank).map(|axis| format!("{prefix}{axis}")).collect()
}

/// Concatenates `items` with a comma after each, which is valid in a tuple of any length.
pub fn format_list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    // This is a `for` loop because iterator adapters would be instantiated for each of the many callers.
    let mut text = String::new();
    for item in items {
        text += item.as_ref();
        text += ",";
    }
    text
}

/// Returns the generic parameters `A0: Dim, A1: Dim,` for `names`.
pub fn format_dim_bounds(names: &[String]) -> String {
    format_list(names.iter().map(|name| format!("{name}: Dim")))
}

/// Returns `names` as a comma-terminated list, with `range` replaced by `replacement`.
pub fn splice_names(names: &[String], range: Range<usize>, replacement: &[&str]) -> String {
    format_list(&names[..range.start])
        + &format_list(replacement)
        + &format_list(&names[range.end..])
}

pub fn for_each_rank(generate: &dyn Fn(usize) -> String) -> String {
    (0..=MAX_STATIC_RANK).map(generate).collect()
}

pub fn generate_extent_table(last: usize) -> String {
    let row = |n: usize| {
        let row = match n {
            0 => "Zero".to_owned(),
            1 => "One".to_owned(),
            _ => format!(
                "AtLeastTwo<{}, B{}, {}, {}>",
                n / 2,
                n % 2,
                2 * n,
                2 * n + 1
            ),
        };
        format!("{HIDDEN_IMPL_ATTRIBUTES} impl TableEntry<{n}> for Table {{ type Row = {row}; }}")
    };
    (0..=last).map(row).collect()
}

pub fn generate_shape_impls(rank: usize) -> String {
    let axes = make_names("A", rank);
    let (generics, tuple, reversed) = (
        format_dim_bounds(&axes),
        format_list(&axes),
        format_list(axes.iter().rev()),
    );
    let static_bounds = format_list(axes.iter().map(|axis| format!("{axis}: StaticDim")));
    let nest = |innermost: &str, wrap: fn(&String, String) -> String| {
        axes.iter()
            .rev()
            .fold(innermost.to_owned(), |inner, axis| wrap(axis, inner))
    };
    let runtime = nest("No", |axis, inner| {
        format!("<{axis}::Runtime as Flag>::Or<{inner}>")
    });
    let array = nest("T", |axis, inner| format!("{axis}::Array<{inner}>"));
    let cons = nest("()", |axis, inner| format!("({axis}, {inner})"));
    let known = format_list(axes.iter().map(|axis| format!("{axis}::KNOWN")));
    let axis_names = format_list(axes.iter().map(|axis| format!("{axis}::NAME")));
    let last = rank.saturating_sub(1)..rank;
    let with_last = |extent: &str| splice_names(&axes, last.clone(), &[extent][..last.len()]);
    let (last_kept, last_replaced) = (with_last("Unit"), with_last("D"));
    let without_last = format_list(&axes[..last.start]);
    let last_extent = axes.last().map_or("Unit", String::as_str);
    let appended = if rank < MAX_STATIC_RANK {
        format!("({tuple} D,)")
    } else {
        "DynRank".to_owned()
    };
    let sizes = format_list((0..rank).map(|axis| format!("self.{axis}.size()")));
    let extents = format_list((0..rank).map(|axis| format!("A{axis}::from_size(_dims[{axis}])")));
    let value = if rank == 0 {
        String::new()
    } else {
        format!("({extents})")
    };
    format!(
        "impl<{tuple}> Sealed for ({tuple}) {{}}
        #[diagnostic::do_not_recommend]
        impl<{generics}> Shape for ({tuple}) {{
            const RANK: Option<usize> = Some({rank});
            type Dims = [usize; {rank}];
            type Strides = [isize; {rank}];
            type Reversed = ({reversed});
            const KNOWN: &'static [usize] = &[{known}];
            const NAMES: &'static [Option<Name>] = &[{axis_names}];
            type MaxRank = AtMost<{rank}>;
            type Runtime = {runtime};
            type RuntimeRank = No;
            type Array<T> = {array};
            type UnlessDynRank<R: Shape> = R;
            type LastExtent = {last_extent};
            type WithoutLast = ({without_last});
            type WithLast<D: Dim> = ({last_replaced});
            type Appended<D: Dim> = {appended};
            #[inline(always)]
            fn dims(&self) -> [usize; {rank}] {{ [{sizes}] }}
            #[inline(always)]
            fn with_dims<Output>(&self, body: impl FnOnce(&[usize]) -> Output) -> Output {{
                body(&[{sizes}])
            }}
            #[inline(always)]
            fn from_dims(_dims: [usize; {rank}]) -> Self {{ {value} }}
        }}
        impl<{generics}> KeepLast for ({tuple}) {{ type LastKept = ({last_kept}); }}
        {HIDDEN_IMPL_ATTRIBUTES} impl<{static_bounds}> StaticShape for ({tuple}) {{}}
        {HIDDEN_IMPL_ATTRIBUTES} impl<{tuple}> HasRank<{rank}> for ({tuple}) {{}}
        impl<{tuple}> AxisCons for ({tuple}) {{ type Cons = {cons}; }}
        impl<{generics}> FromAxisCons for {cons} {{ type Shape = ({tuple}); }}"
    )
}

pub fn generate_broadcast_impls(rank: usize) -> String {
    let axes = make_names("A", rank);
    let (generics, tuple) = (format_dim_bounds(&axes), format_list(&axes));
    let mut impls = for_each_rank(&|other| generate_assign_impl(&axes, &make_names("B", other)));
    impls += &format!(
        "{HIDDEN_IMPL_ATTRIBUTES} impl<{generics}> AssignFrom<DynRank> for ({tuple}) {{}}"
    );
    if rank == 0 {
        // A single blanket impl also applies to a shape that is a type parameter.
        return impls
            + &format!(
                "{HIDDEN_IMPL_ATTRIBUTES} impl<R: Shape> Broadcast<R> for () {{ type Output = R; }}"
            );
    }
    impls += &for_each_rank(&|other| generate_broadcast_impl(&axes, &make_names("B", other)));
    impls
        + &format!(
            "{HIDDEN_IMPL_ATTRIBUTES} impl<{generics}> Broadcast<DynRank> for ({tuple}) {{ type Output = DynRank; }}"
        )
}

/// Zips `left` and `right` from the last axis backward, padding the shorter list with `None`.
fn zip_from_last<'a>(
    left: &'a [String],
    right: &'a [String],
) -> impl DoubleEndedIterator<Item = (Option<&'a String>, Option<&'a String>)> {
    (0..left.len().max(right.len())).map(|reverse_index| {
        (
            left.iter().nth_back(reverse_index),
            right.iter().nth_back(reverse_index),
        )
    })
}

/// Returns the bounds under which the axes `left` and `right` broadcast, and the axes of the result.
///
/// Only an unpaired axis gets a `Dim` bound, because the many supertraits of `Dim` are slow to compile.
pub fn generate_broadcast_rule(left: &[String], right: &[String]) -> (String, String) {
    let (mut bounds, mut output) = (String::new(), String::new());
    for pair in zip_from_last(left, right).rev() {
        if let (Some(a), Some(b)) = pair {
            bounds += &format!("{a}: BroadcastDim<{b}>,");
            output += &format!("<{a} as BroadcastDim<{b}>>::Output,");
        } else if let Some(unpaired) = pair.0.or(pair.1) {
            bounds += &format!("{unpaired}: Dim,");
            output += &format!("{unpaired},");
        }
    }
    (bounds, output)
}

fn generate_broadcast_impl(left: &[String], right: &[String]) -> String {
    let (bounds, output) = generate_broadcast_rule(left, right);
    let (left, right) = (format_list(left), format_list(right));
    format!(
        "{HIDDEN_IMPL_ATTRIBUTES} impl<{left} {right}> Broadcast<({right})> for ({left}) where {bounds} {{ type Output = ({output}); }}"
    )
}

fn generate_assign_impl(destination: &[String], source: &[String]) -> String {
    let bounds = format_list(zip_from_last(destination, source).filter_map(|(to, from)| {
        Some(format!(
            "{}: AssignDim<{}>",
            to.map_or("Unit", String::as_str),
            from?
        ))
    }));
    let (destination, source) = (format_list(destination), format_list(source));
    format!(
        "{HIDDEN_IMPL_ATTRIBUTES} impl<{destination} {source}> AssignFrom<({source})> for ({destination}) where {bounds} {{}}"
    )
}

pub fn generate_axis_impls(rank: usize) -> String {
    let axes = make_names("A", rank);
    let (generics, tuple) = (format_dim_bounds(&axes), format_list(&axes));
    let mut impls = String::new();
    for axis in 0..rank {
        let removed = splice_names(&axes, axis..axis + 1, &[]);
        let replacement = splice_names(&axes, axis..axis + 1, &["D"]);
        impls += &format!(
            "{HIDDEN_IMPL_ATTRIBUTES} impl<{generics}> Locate<({tuple})> for Axis<{axis}> {{
                type Extent = A{axis}; type Removed = ({removed}); type With<D: Dim> = ({replacement});
            }}"
        );
    }
    for axis in (0..=rank).filter(|_| rank < MAX_STATIC_RANK) {
        let inserted = splice_names(&axes, axis..axis, &["D"]);
        impls += &format!(
            "{HIDDEN_IMPL_ATTRIBUTES} impl<{generics}> InsertPosition<({tuple})> for Axis<{axis}> {{
                type Inserted<D: Dim> = ({inserted});
            }}"
        );
    }
    impls
}

/// Repeats `template` for each of `len` axes, with `#` replaced by that axis's type parameter.
fn format_per_axis(len: usize, template: &str) -> String {
    format_list(
        make_names("P", len)
            .iter()
            .map(|parameter| template.replace('#', parameter)),
    )
}

pub fn generate_permute_impls(rank: usize) -> String {
    let (tuple, order) = (
        format_list(make_names("A", rank)),
        format_per_axis(rank, "#"),
    );
    let bounds = format_per_axis(rank, "Self: HasAxis<#>");
    let permuted = format_per_axis(rank, "<Self as HasAxis<#>>::Extent");
    format!(
        "{HIDDEN_IMPL_ATTRIBUTES} impl<{tuple} {order}> Permute<Axes<({order})>> for ({tuple}) where {bounds} {{
            type Permuted = ({permuted});
        }}"
    )
}

pub fn generate_axis_list_impls(len: usize) -> String {
    let (generics, order) = (
        format_per_axis(len, "#: AxisArg<Runtime = No>"),
        format_per_axis(len, "#"),
    );
    let (lookups, numbers) = (
        format_per_axis(len, "#::LOOKUP"),
        format_per_axis(len, "#::KNOWN"),
    );
    format!(
        "{HIDDEN_IMPL_ATTRIBUTES} impl<{generics}> AxisList for Axes<({order})> {{
            const LOOKUPS: &'static [Lookup] = &[{lookups}];
            type Runtime = No;
            #[inline(always)]
            fn positions(&self) -> &[usize] {{ const {{ &[{numbers}] }} }}
        }}"
    )
}

/// Generates `From` impls between shapes that differ only in `Unit` versus `Const<1>`. A blanket impl would
/// overlap `From<T> for T`, so there is one impl for each axis that can be the first to differ.
pub fn generate_unit_conversions(rank: usize) -> String {
    let (left, right) = (make_names("A", rank), make_names("B", rank));
    let mut impls = String::new();
    for axis in 0..rank {
        // Two `Shape` bounds compile much faster than a `Dim` bound on each axis.
        let trailing_bounds = (axis + 1..rank).map(|k| format!("A{k}: SameExtent<B{k}>, B{k}"));
        let generics = format_list(&left[..axis]) + &format_list(trailing_bounds);
        for (old, new) in [("Unit", "Const<1>"), ("Const<1>", "Unit")] {
            let from = splice_names(&left, axis..axis + 1, &[old]);
            let to =
                format_list(&left[..axis]) + &format_list([new]) + &format_list(&right[axis + 1..]);
            impls += &format!(
                "{HIDDEN_IMPL_ATTRIBUTES} impl<T, L: Layout, D: CastShape<T, ({to}), E>, E, {generics}>
                    From<TensorBase<T, ({from}), L, D>> for TensorBase<T, ({to}), L, E>
                where ({from}): Shape, ({to}): Shape {{
                    #[inline]
                    fn from(tensor: TensorBase<T, ({from}), L, D>) -> Self {{ tensor.cast_shape() }}
                }}"
            );
        }
    }
    impls
}
