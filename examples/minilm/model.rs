//! all-MiniLM-L6-v2, a six-layer BERT that turns a sentence into a vector.

use rankwise::FileError;
use rankwise::nn::{Activation, Linear};
use rankwise::prelude::*;
use rankwise::safetensors::Archive;

const WIDTH: usize = 384;
const HEADS: usize = 12;
const DEPTH: usize = WIDTH / HEADS;
const HIDDEN: usize = 1536;
const LAYERS: usize = 6;
const POSITIONS: usize = 512;

/// A row of features for each token.
type Tokens = Tensor<f32, shape![Dyn, WIDTH]>;

/// The network, with its weights prepared.
pub struct Model {
    words: Tensor<f32, shape![Dyn, WIDTH]>,
    /// These include the embedding of the token type, which is 0 throughout a single sentence.
    positions: HeapTensor<f32, shape![POSITIONS, WIDTH]>,
    norm: Norm,
    layers: Vec<Layer>,
}

/// Reads the weights of `sentence-transformers/all-MiniLM-L6-v2`.
pub fn load(archive: &Archive) -> Result<Model, FileError> {
    let embeddings = archive.scope("embeddings");
    let mut positions: HeapTensor<f32, shape![POSITIONS, WIDTH]> =
        embeddings.load("position_embeddings.weight")?;
    let types: Tensor2<f32, 2, WIDTH> = embeddings.load("token_type_embeddings.weight")?;
    positions += types.index_axis(Axis::<0>, 0);
    let layer = |index| Layer::load(&archive.scope(&format!("encoder.layer.{index}")));
    Ok(Model {
        words: embeddings.load("word_embeddings.weight")?,
        positions,
        norm: Norm::load(&embeddings)?,
        layers: (0..LAYERS).map(layer).collect::<Result<_, _>>()?,
    })
}

impl Model {
    /// The mean of the tokens' features, scaled to length 1.
    ///
    /// # Panics
    /// Unless there are 1 to 512 ids, all of them in the vocabulary.
    pub fn embed(&self, ids: &Tensor<i64, shape![Dyn]>) -> Tensor1<f32, 384> {
        let count = ids.len();
        assert!(
            (1..=POSITIONS).contains(&count),
            "the model takes 1 to {POSITIONS} tokens, and was given {count}"
        );
        let embedded = self.words.take(Axis::<0>, ids) + self.positions.slice(s![..count, ..]);
        let mut tokens = self.norm.forward(&embedded);
        for layer in &self.layers {
            tokens = layer.forward(&tokens);
        }
        let mean = tokens.mean_axis(Axis::<0>);
        mean / mean.norm()
    }
}

struct Layer {
    query: Linear<f32, WIDTH, WIDTH>,
    key: Linear<f32, WIDTH, WIDTH>,
    value: Linear<f32, WIDTH, WIDTH>,
    mix: Linear<f32, WIDTH, WIDTH>,
    attention_norm: Norm,
    up: Linear<f32, WIDTH, HIDDEN>,
    down: Linear<f32, HIDDEN, WIDTH>,
    output_norm: Norm,
}

impl Layer {
    fn load(layer: &Archive) -> Result<Self, FileError> {
        Ok(Self {
            query: linear(&layer.scope("attention.self.query"))?,
            key: linear(&layer.scope("attention.self.key"))?,
            value: linear(&layer.scope("attention.self.value"))?,
            mix: linear(&layer.scope("attention.output.dense"))?,
            attention_norm: Norm::load(&layer.scope("attention.output"))?,
            up: linear(&layer.scope("intermediate.dense"))?.with_activation(Activation::Gelu),
            down: linear(&layer.scope("output.dense"))?,
            output_norm: Norm::load(&layer.scope("output"))?,
        })
    }

    fn forward(&self, x: &Tokens) -> Tokens {
        let x = self.attention_norm.forward(&(self.attend(x) + x));
        let update = self.down.forward(&self.up.forward(&x));
        self.output_norm.forward(&(update + x))
    }

    fn attend(&self, x: &Tokens) -> Tokens {
        let mut queries = self.query.forward(x) / (DEPTH as f32).sqrt();
        let (keys, values) = (self.key.forward(x), self.value.forward(x));
        let sizes = (Const::<HEADS>, Const::<DEPTH>);
        let mut heads = queries.view_mut().split_axis(Last, sizes);
        let (keys, values) = (keys.split_axis(Last, sizes), values.split_axis(Last, sizes));
        // One head's scores stay in the cache, and its result takes the place of its queries.
        for head in 0..HEADS {
            let mut query = heads.view_mut().index_axis(Axis::<1>, head);
            let scores = query.matmul(keys.index_axis(Axis::<1>, head).transpose());
            let weights = scores.softmax(Last);
            weights.matmul_into(values.index_axis(Axis::<1>, head), &mut query);
        }
        self.mix.forward(&queries)
    }
}

fn linear<const INPUTS: usize, const OUTPUTS: usize>(
    layer: &Archive,
) -> Result<Linear<f32, INPUTS, OUTPUTS>, FileError> {
    let weight: HeapTensor<f32, shape![OUTPUTS, INPUTS]> = layer.load("weight")?;
    let bias: Tensor1<f32, OUTPUTS> = layer.load("bias")?;
    Ok(Linear::new(&weight, bias))
}

struct Norm {
    gain: Tensor1<f32, WIDTH>,
    bias: Tensor1<f32, WIDTH>,
}

impl Norm {
    fn load(parent: &Archive) -> Result<Self, FileError> {
        Ok(Self {
            gain: parent.load("LayerNorm.weight")?,
            bias: parent.load("LayerNorm.bias")?,
        })
    }

    fn forward(&self, x: &Tokens) -> Tokens {
        x.layer_norm(self.gain.view(), self.bias.view(), 1e-12)
    }
}
