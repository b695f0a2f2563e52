//! The JSON header, which lists the tensors and holds the metadata.
//!
//! The safetensors crate's own header type buffers the text at twenty times its size, keeps the last
//! of two equal keys, and writes metadata in a random order. So only its entry types are used here.

use std::boxed::Box;
use std::collections::BTreeMap;
use std::string::String;
use std::vec::Vec;
use std::{fmt, format};

use ::safetensors::Dtype;
use ::safetensors::tensor::TensorInfo;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::limits::MAX_RANK;

/// The longest header that is read or written, which is the format's own limit.
pub const MAX_HEADER_BYTES: usize = 100_000_000;

/// The most tensors, and the most metadata keys, that are read or written. It bounds the memory that
/// a header of very short entries takes.
pub const MAX_HEADER_ENTRIES: usize = 1_000_000;

/// The header's key for free-form text.
pub(super) const METADATA_KEY: &str = "__metadata__";

/// Values by their keys, which are sorted and distinct.
type SortedEntries<V> = Vec<(Box<str>, V)>;

// Invariant: each tensor's byte range matches its size, and the ranges cover `0..data_len` without gaps or
// overlaps.
pub(super) struct Header {
    pub(super) tensors: SortedEntries<TensorEntry>,
    pub(super) metadata: SortedEntries<Box<str>>,
    pub(super) data_len: usize,
}

#[derive(Deserialize)]
pub(super) struct TensorEntry {
    pub(super) dtype: Dtype,
    #[serde(deserialize_with = "deserialize_extents")]
    pub(super) shape: Box<[usize]>,
    pub(super) data_offsets: (usize, usize),
}

impl Header {
    pub(super) fn parse(text: &[u8]) -> serde_json::Result<Self> {
        let mut json = serde_json::Deserializer::from_slice(text);
        let header = json.deserialize_map(HeaderVisitor)?;
        json.end().map(|()| header)
    }

    /// Returns the tensors whose names start with `prefix`. They are adjacent, because `tensors` is sorted.
    pub(super) fn find_by_prefix(&self, prefix: &str) -> &[(Box<str>, TensorEntry)] {
        let rest = &self.tensors[self.tensors.partition_point(|(name, _)| &**name < prefix)..];
        &rest[..rest.partition_point(|(name, _)| name.starts_with(prefix))]
    }

    pub(super) fn get_entry(&self, name: &str) -> Option<&TensorEntry> {
        let position = self.tensors.binary_search_by_key(&name, |(key, _)| key);
        position.ok().map(|position| &self.tensors[position].1)
    }
}

/// Serializes a header: `metadata` sorted by key, then `tensors` in the given order.
pub(super) fn to_json(
    tensors: &[(&str, TensorInfo)],
    metadata: &[(&str, &str)],
) -> serde_json::Result<Vec<u8>> {
    struct SerializedHeader<'a>(&'a [(&'a str, TensorInfo)], BTreeMap<&'a str, &'a str>);

    impl Serialize for SerializedHeader<'_> {
        fn serialize<F: Serializer>(&self, format: F) -> Result<F::Ok, F::Error> {
            let Self(tensors, metadata) = self;
            let mut map = format.serialize_map(None)?;
            if !metadata.is_empty() {
                map.serialize_entry(METADATA_KEY, metadata)?;
            }
            for (name, entry) in *tensors {
                map.serialize_entry(name, entry)?;
            }
            map.end()
        }
    }

    check_count::<serde_json::Error>(tensors.len().max(metadata.len()))?;
    serde_json::to_vec(&SerializedHeader(
        tensors,
        metadata.iter().copied().collect(),
    ))
}

fn check_count<E: de::Error>(count: usize) -> Result<(), E> {
    if count > MAX_HEADER_ENTRIES {
        return Err(E::custom(format_args!(
            "expected at most {MAX_HEADER_ENTRIES} tensors or metadata keys, found more"
        )));
    }
    Ok(())
}

fn push_entry<V, E: de::Error>(
    entries: &mut SortedEntries<V>,
    key: Box<str>,
    value: V,
) -> Result<(), E> {
    check_count(entries.len() + 1)?;
    entries.try_reserve(1).map_err(E::custom)?;
    entries.push((key, value));
    Ok(())
}

fn sort_and_check_unique<V, E: de::Error>(
    entries: &mut SortedEntries<V>,
    description: &str,
) -> Result<(), E> {
    entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    match entries.array_windows().find(|[(a, _), (b, _)]| a == b) {
        Some([(name, _), _]) => Err(E::custom(format_args!(
            "two {description} are named {name:?}"
        ))),
        None => Ok(()),
    }
}

/// Returns the byte length of the data, or an error unless the ranges of `tensors` cover it exactly.
fn compute_data_len(tensors: &SortedEntries<TensorEntry>) -> Result<usize, String> {
    let mut by_offset = Vec::from_iter(tensors);
    by_offset.sort_unstable_by_key(|(_, entry)| entry.data_offsets);
    by_offset.into_iter().try_fold(0, |covered, (name, entry)| {
        let TensorEntry {
            dtype,
            shape,
            data_offsets: (start, end),
        } = entry;
        if *start != covered {
            return Err(format!(
                "expected tensor {name:?} to start at byte {covered}, found {start}"
            ));
        }
        let count = shape
            .iter()
            .try_fold(1usize, |count, &extent| count.checked_mul(extent));
        let bits = count.map(|count| count as u128 * dtype.bitsize() as u128);
        match end.checked_sub(*start) {
            Some(bytes) if bits == Some(bytes as u128 * 8) => Ok(*end),
            _ => Err(format!(
                "tensor {name:?} is {dtype} {shape:?}, which does not fill bytes {start} to {end}"
            )),
        }
    })
}

struct HeaderVisitor;

impl<'de> Visitor<'de> for HeaderVisitor {
    type Value = Header;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a map of tensors")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Header, A::Error> {
        let (mut tensors, mut metadata) = (Vec::new(), None);
        while let Some(key) = map.next_key::<Box<str>>()? {
            if &*key != METADATA_KEY {
                push_entry(&mut tensors, key, map.next_value()?)?;
            } else if metadata
                .replace(map.next_value_seed(MetadataVisitor)?)
                .is_some()
            {
                return Err(de::Error::duplicate_field(METADATA_KEY));
            }
        }
        sort_and_check_unique(&mut tensors, "tensors")?;
        Ok(Header {
            data_len: compute_data_len(&tensors).map_err(de::Error::custom)?,
            metadata: metadata.unwrap_or_default(),
            tensors,
        })
    }
}

/// Reads a map of strings, or `null` for none.
struct MetadataVisitor;

impl<'de> DeserializeSeed<'de> for MetadataVisitor {
    type Value = SortedEntries<Box<str>>;

    fn deserialize<F: Deserializer<'de>>(self, format: F) -> Result<Self::Value, F::Error> {
        format.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for MetadataVisitor {
    type Value = SortedEntries<Box<str>>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a map of strings")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
        Ok(Vec::new())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut metadata = Vec::new();
        while let Some((key, value)) = map.next_entry()? {
            push_entry(&mut metadata, key, value)?;
        }
        sort_and_check_unique(&mut metadata, "metadata keys").map(|()| metadata)
    }
}

/// Deserializes a list of extents, and fails at the first extent beyond `MAX_RANK`.
fn deserialize_extents<'de, F: Deserializer<'de>>(format: F) -> Result<Box<[usize]>, F::Error> {
    struct ExtentsVisitor;

    impl<'de> Visitor<'de> for ExtentsVisitor {
        type Value = Box<[usize]>;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a list of extents")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
            let mut extents = Vec::new();
            while let Some(extent) = list.next_element()? {
                if extents.len() == MAX_RANK {
                    return Err(de::Error::custom(format_args!(
                        "a rank is above the limit of {MAX_RANK}"
                    )));
                }
                extents.push(extent);
            }
            Ok(extents.into())
        }
    }

    format.deserialize_seq(ExtentsVisitor)
}
