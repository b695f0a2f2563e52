//! The serialized form: a struct with the extents, `shape`, and the elements, `data`.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::Arg::{List, Number};
use crate::error::{Error, ErrorKind, require};
use crate::limits::MAX_RANK;
use crate::marker::{Layout, MemoryOrder, Placement};
use crate::shape::Shape;
use crate::shape::checks::{count, element_count, shape_from_dims};
use crate::storage::{Owned, PartialTensor, Storage, TensorBase, View, fits_inline};
#[cfg(feature = "alloc")]
use crate::{limits::MAX_INLINE_BYTES, storage::HeapBuffer, tensor::HeapTensor};

const NAME: &str = "Tensor";
const SHAPE: &str = "shape";
const DATA: &str = "data";
const FIELDS: &[&str] = &[SHAPE, DATA];

/// A struct named `Tensor` with two sequences: `shape`, the extents as `u64`, and `data`, the elements in
/// row-major order. The format is stable, and is the same for every shape type, layout and storage, so any
/// tensor type can deserialize the output of any other.
///
/// ```
/// # use rankwise::prelude::*;
/// let text = serde_json::to_string(&tensor![[1, 2], [3, 4]].transpose())?;
/// assert_eq!(text, r#"{"shape":[2,2],"data":[1,3,2,4]}"#);
/// assert_eq!(serde_json::from_str::<DynTensor<i32>>(&text)?, tensor![[1, 3], [2, 4]]);
/// assert!(serde_json::from_str::<Tensor1<i32, 4>>(&text).is_err());
/// # Ok::<(), serde_json::Error>(())
/// ```
impl<T: Serialize, S: Shape, L: Layout, D: Storage<T>> Serialize for TensorBase<T, S, L, D> {
    fn serialize<Format: Serializer>(&self, format: Format) -> Result<Format::Ok, Format::Error> {
        let mut fields = format.serialize_struct(NAME, FIELDS.len())?;
        fields.serialize_field(SHAPE, self.dims().as_ref())?;
        fields.serialize_field(DATA, &RowMajorElements(self.view().cast_placement()))?;
        fields.end()
    }
}

struct RowMajorElements<'a, T, S: Shape, L: Layout>(View<'a, T, S, L>);

impl<T: Serialize, S: Shape, L: Layout> Serialize for RowMajorElements<'_, T, S, L> {
    fn serialize<Format: Serializer>(&self, format: Format) -> Result<Format::Ok, Format::Error> {
        format.collect_seq(self.0)
    }
}

/// Rejects extents that are incompatible with `S` or that overflow, the wrong number of elements, and
/// missing, duplicate or unknown fields. Memory grows with the elements that are read, regardless of the
/// declared size. An inline tensor needs no allocator, but a debug build with `alloc` uses the heap for a
/// tensor above 128 KiB, to limit stack usage.
impl<'de, T: Deserialize<'de>, S: Shape, O: MemoryOrder, P: Placement> Deserialize<'de>
    for TensorBase<T, S, O, Owned<T, S, P>>
{
    fn deserialize<Format: Deserializer<'de>>(format: Format) -> Result<Self, Format::Error> {
        const { require(fits_inline::<T, S, P>()) };
        // In an unoptimized build, serde_json and its caller already hold six copies of the result.
        #[cfg(feature = "alloc")]
        if const { Self::ON_HEAP || cfg!(debug_assertions) && size_of::<Self>() > MAX_INLINE_BYTES / 2 }
        {
            let mut values = Vec::new();
            let shape = format.deserialize_struct(NAME, FIELDS, TensorVisitor::new(&mut values))?;
            let tensor = HeapTensor::<T, S>::from_buffer(shape, HeapBuffer(values))
                .and_then(HeapTensor::into_memory_order::<O>)
                .map_err(de::Error::custom)?;
            if const { Self::ON_HEAP } {
                return tensor.rebuild_with_shape(shape).map_err(de::Error::custom);
            }
            return Ok(Self::from_full_buffer(HeapBuffer(tensor.into_vec())));
        }
        // A visitor's return value is copied at every layer of the deserializer, so the elements stay in this
        // frame.
        let mut tensor = PartialTensor::new();
        let _: S = format.deserialize_struct(NAME, FIELDS, TensorVisitor::new(&mut tensor))?;
        tensor.take()
    }
}

/// A buffer that receives the deserialized elements.
trait Destination {
    type Element;

    /// Reads `elements` into `self`. `dims` is `None` if `data` precedes `shape`, as in formats that sort
    /// their keys.
    fn read_elements<'de, A: SeqAccess<'de>>(
        &mut self,
        dims: Option<&[usize]>,
        elements: A,
    ) -> Result<(), A::Error>
    where
        Self::Element: Deserialize<'de>;
}

/// Returns the shape, and writes the elements to the [`Destination`] `X`.
struct TensorVisitor<'a, S, X>(&'a mut X, PhantomData<S>);

impl<'a, S, X> TensorVisitor<'a, S, X> {
    fn new(destination: &'a mut X) -> Self {
        Self(destination, PhantomData)
    }
}

impl<'de, S: Shape, X: Destination<Element: Deserialize<'de>>> Visitor<'de>
    for TensorVisitor<'_, S, X>
{
    type Value = S;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a tensor with the fields `shape` and `data`")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<S, A::Error> {
        let shape =
            fields.next_element_seed(SequenceSeed(ExtentsVisitor::<X::Element, S>(PhantomData)))?;
        let shape = shape.ok_or_else(|| de::Error::missing_field(SHAPE))?;
        let data = fields.next_element_seed(SequenceSeed(ElementsVisitor(Some(shape), self.0)))?;
        data.map(|()| shape)
            .ok_or_else(|| de::Error::missing_field(DATA))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<S, A::Error> {
        let (mut shape, mut data) = (None, None);
        while let Some(field) = fields.next_key_seed(FieldNameVisitor)? {
            match field {
                SHAPE if shape.is_none() => {
                    let extents = ExtentsVisitor::<X::Element, S>(PhantomData);
                    shape = Some(fields.next_value_seed(SequenceSeed(extents))?);
                }
                DATA if data.is_none() => {
                    data = Some(
                        fields
                            .next_value_seed(SequenceSeed(ElementsVisitor(shape, &mut *self.0)))?,
                    );
                }
                _ => return Err(de::Error::duplicate_field(field)),
            }
        }
        let shape = shape.ok_or_else(|| de::Error::missing_field(SHAPE))?;
        data.map(|()| shape)
            .ok_or_else(|| de::Error::missing_field(DATA))
    }
}

/// Reads one of [`FIELDS`], by name or by position.
struct FieldNameVisitor;

impl<'de> DeserializeSeed<'de> for FieldNameVisitor {
    type Value = &'static str;

    fn deserialize<F: Deserializer<'de>>(self, format: F) -> Result<Self::Value, F::Error> {
        format.deserialize_identifier(self)
    }
}

impl Visitor<'_> for FieldNameVisitor {
    type Value = &'static str;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("`shape` or `data`")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        let field = FIELDS.iter().copied().find(|&field| field == name);
        field.ok_or_else(|| E::unknown_field(name, FIELDS))
    }

    fn visit_bytes<E: de::Error>(self, name: &[u8]) -> Result<Self::Value, E> {
        let invalid = |_| E::invalid_value(de::Unexpected::Bytes(name), &Self);
        self.visit_str(str::from_utf8(name).map_err(invalid)?)
    }

    fn visit_u64<E: de::Error>(self, position: u64) -> Result<Self::Value, E> {
        let field = usize::try_from(position)
            .ok()
            .and_then(|index| FIELDS.get(index));
        field
            .copied()
            .ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(position), &self))
    }
}

/// Calls `deserialize_seq` with the visitor `V`.
struct SequenceSeed<V>(V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for SequenceSeed<V> {
    type Value = V::Value;

    fn deserialize<F: Deserializer<'de>>(self, format: F) -> Result<V::Value, F::Error> {
        format.deserialize_seq(self.0)
    }
}

struct ExtentsVisitor<T, S>(PhantomData<(T, S)>);

impl<'de, T, S: Shape> Visitor<'de> for ExtentsVisitor<T, S> {
    type Value = S;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of extents")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut extents: A) -> Result<S, A::Error> {
        let (mut dims, mut rank) = ([0; MAX_RANK], 0);
        while let Some(extent) = extents.next_element()? {
            *dims.get_mut(rank).ok_or_else(|| {
                de::Error::custom(format_args!("the rank is above the limit of {MAX_RANK}"))
            })? = extent;
            rank += 1;
        }
        let shape = shape_from_dims(&dims[..rank]).map_err(de::Error::custom)?;
        element_count::<T, S>(&shape).map_err(de::Error::custom)?;
        Ok(shape)
    }
}

/// Reads `data` into the [`Destination`] `X`. The first field is the shape, if `shape` preceded `data`.
struct ElementsVisitor<'a, S, X>(Option<S>, &'a mut X);

impl<'de, S: Shape, X: Destination<Element: Deserialize<'de>>> Visitor<'de>
    for ElementsVisitor<'_, S, X>
{
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a flat list of elements")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, elements: A) -> Result<(), A::Error> {
        let dims = self.0.map(|shape| shape.dims());
        self.1
            .read_elements(dims.as_ref().map(AsRef::as_ref), elements)
    }
}

impl<T, S: Shape, O: MemoryOrder, P: Placement> Destination for PartialTensor<T, S, O, P> {
    type Element = T;

    fn read_elements<'de, A: SeqAccess<'de>>(
        &mut self,
        _: Option<&[usize]>,
        mut elements: A,
    ) -> Result<(), A::Error>
    where
        T: Deserialize<'de>,
    {
        self.fill(|position| {
            elements
                .next_element()?
                .ok_or_else(|| make_too_few_elements_error(S::KNOWN, position))
        })?;
        match elements.next_element::<T>()? {
            Some(_) => Err(make_too_many_elements_error(S::KNOWN)),
            None => Ok(()),
        }
    }
}

/// Does not preallocate from `dims` or the format's size hint, which are untrusted: the capacity at most
/// doubles.
#[cfg(feature = "alloc")]
impl<T> Destination for Vec<T> {
    type Element = T;

    fn read_elements<'de, A: SeqAccess<'de>>(
        &mut self,
        dims: Option<&[usize]>,
        mut elements: A,
    ) -> Result<(), A::Error>
    where
        T: Deserialize<'de>,
    {
        const INITIAL_CAPACITY_BYTES: usize = 4096;
        let expected = dims.map_or(usize::MAX, count);
        while let Some(element) = elements.next_element()? {
            if self.len() == expected {
                return Err(make_too_many_elements_error(dims.unwrap_or_default()));
            }
            if self.len() == self.capacity() {
                let additional = self
                    .len()
                    .max(INITIAL_CAPACITY_BYTES.div_ceil(size_of::<T>().max(1)));
                self.try_reserve_exact(additional.min(expected - self.len()))
                    .map_err(de::Error::custom)?;
            }
            self.push(element);
        }
        if let Some(dims) = dims.filter(|_| self.len() < expected) {
            return Err(make_too_few_elements_error(dims, self.len()));
        }
        self.shrink_to_fit();
        Ok(())
    }
}

fn make_too_few_elements_error<E: de::Error>(dims: &[usize], found: usize) -> E {
    E::custom(Error::new(
        ErrorKind::LengthMismatch,
        "shape {} holds {} elements, but the buffer has {}",
        &[List(dims), Number(count(dims)), Number(found)],
    ))
}

fn make_too_many_elements_error<E: de::Error>(dims: &[usize]) -> E {
    E::custom(Error::new(
        ErrorKind::LengthMismatch,
        "shape {} holds {} elements, but the buffer has more",
        &[List(dims), Number(count(dims))],
    ))
}
