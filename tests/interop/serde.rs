use std::cell::Cell;

use rankwise::prelude::*;
use serde::de::DeserializeOwned;
use serde::de::value::{self, MapDeserializer, SeqDeserializer};
use serde::{Deserialize, Deserializer};

use crate::support::{Scattered, random_dims};

/// Data written by earlier versions looks like these two. Neither may ever change.
const GOLDEN_JSON: &str = include_str!("tensors.json");
const GOLDEN_POSTCARD: [u8; 10] = [2, 2, 3, 6, 1, 2, 3, 4, 5, 6];

type Columns = Tensor<u8, shape![2, 3], ColMajor>;

#[test]
fn the_representation_is_stable() {
    let matrix = Columns::from([[1, 2, 3], [4, 5, 6]]);
    let all = (matrix, Tensor0::new(7u8), Tensor2::<u8, 0, 3>::zeros());
    let compact: String = GOLDEN_JSON.split_whitespace().collect();
    assert_eq!(serde_json::to_string(&all).unwrap(), compact);
    assert_eq!(all, serde_json::from_str(GOLDEN_JSON).unwrap());
    let runtime: Vec<DynTensor<u8>> = serde_json::from_str(GOLDEN_JSON).unwrap();
    assert!(runtime[0] == all.0 && runtime[1] == all.1 && runtime[2] == all.2);

    assert_eq!(postcard::to_vec(&matrix).unwrap(), GOLDEN_POSTCARD);
    assert_eq!(
        postcard::from_bytes::<Columns>(&GOLDEN_POSTCARD).unwrap(),
        matrix
    );
    let heap: HeapTensor<u8, shape![2, 3]> = postcard::from_bytes(&GOLDEN_POSTCARD).unwrap();
    assert_eq!(heap, matrix);
    for len in 0..GOLDEN_POSTCARD.len() {
        assert!(postcard::from_bytes::<Columns>(&GOLDEN_POSTCARD[..len]).is_err());
    }
}

#[test]
fn any_layout_round_trips() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..100 {
        let dims = random_dims(&mut rng, 4, 8);
        let data = Scattered::new(&mut rng, &dims, |at| at.to_string());
        // A `Value` sorts its keys, so `data` comes first.
        let value = serde_json::to_value(data.view()).unwrap();
        assert_eq!(
            value,
            serde_json::json!({"shape": dims, "data": data.values()})
        );
        assert_eq!(
            serde_json::from_value::<DynTensor<String>>(value).unwrap(),
            data.view()
        );
        let bytes = postcard::to_vec(&data.view()).unwrap();
        let columns: Tensor<String, DynRank, ColMajor> = postcard::from_bytes(&bytes).unwrap();
        assert_eq!(columns, data.view());
    }
}

#[track_caller]
fn assert_refused<X: DeserializeOwned + std::fmt::Debug>(text: &str, cause: &str) {
    let error = serde_json::from_str::<X>(text).unwrap_err().to_string();
    assert!(error.contains(cause), "{text}: {error}");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (text, cause) in [
        (
            r#"{"shape":[2],"data":[1]}"#,
            "shape [2] holds 2 elements, but the buffer has 1",
        ),
        (r#"{"data":[1],"shape":[2]}"#, "but the buffer has 1"),
        (r#"{"shape":[2],"data":[1,2,3]}"#, "but the buffer has more"),
        (r#"{"data":[1,2,3],"shape":[2]}"#, "holds 2 elements"),
        (r#"{"shape":[1,2],"data":[1,2]}"#, "found [1, 2]"),
        (r#"{"data":[1,2],"shape":[1,2]}"#, "found [1, 2]"),
        (r#"{"shape":[-2],"data":[]}"#, "invalid value"),
        (r#"{"shape":[2],"data":[1,256]}"#, "invalid value"),
        (r#"{"shape":[2]}"#, "missing field `data`"),
        (r#"{"data":[1,2]}"#, "missing field `shape`"),
        (r#"{"shape":[2],"shape":[2]}"#, "duplicate field `shape`"),
        (
            r#"{"shape":[2],"data":[1,2],"order":"F"}"#,
            "unknown field `order`",
        ),
    ] {
        assert_refused::<Tensor1<u8, 2>>(text, cause);
        assert_refused::<Tensor<u8, shape![Dyn]>>(text, cause);
    }
    let deep = format!(r#"{{"shape":{:?},"data":[1]}}"#, [1; 33]);
    assert_refused::<DynTensor<u8>>(&deep, "limit of 32");
    let huge = format!(r#"{{"shape":[0,{0},{0}],"data":[]}}"#, usize::MAX / 2);
    assert_refused::<DynTensor<u8>>(&huge, "too large");
}

/// Claims far more items than it has.
struct Boastful(std::vec::IntoIter<usize>);

impl Iterator for Boastful {
    type Item = usize;
    fn next(&mut self) -> Option<usize> {
        self.0.next()
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        (CLAIMED, Some(CLAIMED))
    }
}

/// No allocator could grant this many `u64`s, so an attempt would show as another error.
const CLAIMED: usize = isize::MAX as usize / 8;

#[test]
fn neither_the_shape_nor_the_format_can_reserve_memory() {
    let list =
        |items: Vec<usize>| SeqDeserializer::<_, value::Error>::new(Boastful(items.into_iter()));
    for data_first in [false, true] {
        let mut fields = [("shape", list(vec![CLAIMED])), ("data", list(vec![1, 2]))];
        fields.rotate_left(data_first.into());
        let format = MapDeserializer::new(fields.into_iter());
        let error = DynTensor::<u64>::deserialize(format)
            .unwrap_err()
            .to_string();
        assert!(error.ends_with("but the buffer has 2"), "{error}");
    }
}

#[test]
fn a_failure_midway_drops_what_was_read() {
    thread_local!(static DROPS: Cell<usize> = const { Cell::new(0) });
    #[derive(Debug)]
    struct Counted;
    impl<'de> Deserialize<'de> for Counted {
        fn deserialize<D: Deserializer<'de>>(format: D) -> Result<Self, D::Error> {
            u8::deserialize(format).map(|_| Self)
        }
    }
    impl Drop for Counted {
        fn drop(&mut self) {
            DROPS.set(DROPS.get() + 1);
        }
    }
    assert_refused::<Tensor1<Counted, 4>>(r#"{"shape":[4],"data":[1,2,null,4]}"#, "null");
    assert_eq!(DROPS.get(), 2);
}
