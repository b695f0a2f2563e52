//! The parsed form of an einsum or einops pattern.

/// The placeholder for the axes that a pattern does not name.
pub const ELLIPSIS: &str = "...";
/// The library stores sets of axes as 32-bit masks.
const MAX_AXES: usize = 32;

/// The pattern entry for one axis of a tensor, or for all its unnamed axes.
#[derive(Clone, PartialEq)]
pub enum Entry {
    /// The names that share the axis, outermost first. A unit axis has none.
    Group(Vec<String>),
    Ellipsis,
}

/// The axes of one tensor.
#[derive(Clone, Default)]
pub struct Term(pub Vec<Entry>);

impl Term {
    /// Returns every name in order, including the ellipsis.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|entry| match entry {
            Entry::Group(names) => names.iter().map(String::as_str).collect(),
            Entry::Ellipsis => vec![ELLIPSIS],
        })
    }

    pub fn contains(&self, name: &str) -> bool {
        self.names().any(|candidate| candidate == name)
    }

    pub fn groups(&self) -> impl Iterator<Item = &[String]> {
        self.0.iter().filter_map(|entry| match entry {
            Entry::Group(names) => Some(names.as_slice()),
            Entry::Ellipsis => None,
        })
    }

    /// Returns the number of axes before the ellipsis, or `None` if there is no ellipsis outside a group.
    pub fn find_ellipsis(&self) -> Option<usize> {
        self.0.iter().position(|entry| *entry == Entry::Ellipsis)
    }

    pub fn find_repeated_name(&self) -> Option<&str> {
        let is_repeated =
            |name: &&str| self.names().filter(|candidate| candidate == name).count() > 1;
        self.names().find(is_repeated)
    }
}

/// Returns `name` as the user wrote it, without the suffix that makes an anonymous axis unique.
pub fn get_display_name(name: &str) -> &str {
    name.split_once('#').map_or(name, |(size, _)| size)
}

/// The size of an axis that is written as a number.
pub fn get_anonymous_size(name: &str) -> Option<&str> {
    name.split_once('#').map(|(size, _)| size)
}

pub struct Pattern {
    pub text: String,
    pub operands: Vec<Term>,
    pub result: Term,
}

impl Pattern {
    /// Returns the distinct names. The result's names come first, so that loops and temporaries follow its
    /// axis order.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = Vec::new();
        for name in self.terms().flat_map(Term::names) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        [&self.result].into_iter().chain(&self.operands)
    }

    /// Returns the maximum number of axes that the pattern can match, and at least 1.
    pub fn capacity(&self) -> usize {
        let names = self.names();
        let unnamed = if names.contains(&ELLIPSIS) {
            crate::ranks::MAX_STATIC_RANK - 1
        } else {
            0
        };
        (names.len() + unnamed).max(1)
    }

    pub fn check_size(&self) -> Result<(), String> {
        if self.capacity() > MAX_AXES || self.terms().any(|term| term.0.len() > MAX_AXES) {
            return Err(format!(
                "a pattern has at most {MAX_AXES} axes, of which `...` counts for 8"
            ));
        }
        Ok(())
    }
}
