//! Sorting and order-based operations: argsort, searches, quantiles and sets.

mod nan_last;
mod network;
mod quantile;
mod search;
mod sort;
