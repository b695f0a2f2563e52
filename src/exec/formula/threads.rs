//! Runs a term on the caller's thread pool, with a clone of it for each subdomain.
#![allow(private_bounds, reason = "no other crate can name `Schedule`")]

use super::evaluate::{Schedule, Serial, fill_subdomain, replace_subdomain};
use super::pointers::{ElementPointers, make_reader};
use super::term::{HasOperandCount, Term, Updates};
use crate::engine::Domain;
use crate::engine::parallel::AssertSync;
use crate::engine::reduce::{ReducedAxes, Reducer, reduce_computed};
use crate::engine::subdomain::{HalvedAxis, SplitOptions, Subdomain, parallel_for_subdomains};
use crate::exec::threads::{par_fill_subdomains, subdomain_len};
use crate::limits::MAX_RANK;
use crate::sealed::Sealed;
use crate::shape::checks::count;
use crate::shape::{AxisVec, PerAxis};

/// Runs a term on the current thread pool.
pub struct Threaded;

impl Sealed for Threaded {}
// The term holds a reference to each tensor, so if it is `Sync`, so are their elements.
impl<K: Term<Elem: Send> + Clone + Sync> Schedule<K> for Threaded {
    unsafe fn fill<const N: usize>(domain: &impl Domain<N>, output: *mut K::Elem, term: K)
    where
        K: HasOperandCount<N>,
    {
        // SAFETY: `domain` describes `output` and the term's tensors, which other threads may write and read,
        // respectively.
        unsafe {
            let Some(max_len) = subdomain_len(count(domain.extents())) else {
                return Serial::fill(domain, output, term);
            };
            par_fill_subdomains(
                domain,
                ElementPointers::origin(output, &term),
                max_len,
                |subdomain, first| fill_subdomain(subdomain, first, term.clone()),
            );
        }
    }

    unsafe fn replace<const N: usize>(domain: &impl Domain<N>, output: *mut K::Elem, term: K)
    where
        K: HasOperandCount<N> + Updates<<K as Term>::Elem>,
    {
        // SAFETY: `domain` describes `output` and the term's tensors, which other threads may access. The
        // subdomains are disjoint.
        unsafe {
            let Some(max_len) = subdomain_len(count(domain.extents())) else {
                return Serial::replace(domain, output, term);
            };
            parallel_for_subdomains(
                domain,
                ElementPointers::origin(output, &term),
                SplitOptions {
                    halved_axis: HalvedAxis::LongestRuns,
                    max_len,
                },
                |subdomain, first| replace_subdomain(subdomain, first, term.clone()),
            );
        }
    }

    /// Each output element is computed by one thread, so a reduction to a single value is not parallelized.
    unsafe fn reduce<const N: usize, R: Reducer<Input = K::Elem>>(
        domain: &impl Domain<N>,
        axes: impl ReducedAxes,
        reducer: R,
        output: *mut R::Output,
        term: &mut K,
    ) where
        K: HasOperandCount<N>,
    {
        let (extents, strides, axes) = (domain.extents(), domain.strides(), axes.reduced());
        // Takes the extents of the reduced axes from `reduced`, and the other extents from `kept`.
        let merge_extents = |reduced: &[usize], kept: &[usize]| {
            let mut merged = AxisVec::copied(kept);
            for axis in (0..kept.len()).filter(|&axis| axes.contains(axis)) {
                merged[axis] = reduced[axis];
            }
            merged
        };
        let (outputs, len) = (merge_extents(&[1; MAX_RANK], extents), count(extents));
        // SAFETY: `domain` describes `output` and the term's tensors, which other threads may read. The
        // subdomains have disjoint outputs, and every reducer and its outputs are POD.
        unsafe {
            let Some(max_len) = subdomain_len(len) else {
                return Serial::reduce(
                    &Subdomain::new(extents, strides),
                    axes,
                    reducer,
                    output,
                    term,
                );
            };
            let (shared, term) = (AssertSync::new((reducer, output)), &*term);
            parallel_for_subdomains(
                &Subdomain::new(&outputs, strides),
                ElementPointers::<(), K>::origin(output.cast(), term),
                SplitOptions {
                    halved_axis: HalvedAxis::LongestRuns,
                    max_len: max_len.div_ceil(len / count(&outputs)),
                },
                |subdomain, first| {
                    let (reducer, output) = shared.get();
                    let whole =
                        Subdomain::new(&merge_extents(extents, subdomain.extents()), strides);
                    let output = output.offset(subdomain.offsets[0]);
                    reduce_computed(
                        &whole,
                        axes,
                        reducer,
                        first,
                        output,
                        &mut make_reader(&mut term.clone()),
                    );
                },
            );
        }
    }
}
