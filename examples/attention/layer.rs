//! Multi-head self-attention with layer norm and a residual connection.
//!
//! The widths are constants, and the length of the sequence is known only at run time. Every axis
//! has a name, so a product over the wrong one does not compile, even where the sizes agree.
//! reference.py has the same layer in NumPy.

use rankwise::prelude::*;

axis_names!(
    /// The tokens of a sequence.
    pub Time,
    /// The features of a token.
    pub Width,
    /// The features that a projection makes, for all heads.
    pub Inner,
    /// The tokens that are attended to.
    Source,
    Head,
    Depth,
);

/// One row of `WIDTH` features for each token.
pub type Tokens<T, const WIDTH: usize> = Tensor<T, shape![Time: Dyn, Width: WIDTH]>;

/// A projection of tokens. Although it is square, its transpose would not compile in its place.
pub type Projection<T, const WIDTH: usize> = Tensor<T, shape![Width: WIDTH, Inner: WIDTH]>;

type Features<T, const WIDTH: usize> = Tensor<T, shape![Width: WIDTH]>;
type Mixing<T, const WIDTH: usize> = Tensor<T, shape![Inner: WIDTH, Width: WIDTH]>;
type Heads<T, const HEADS: usize, const DEPTH: usize> =
    Tensor<T, shape![Head: HEADS, Time: Dyn, Depth: DEPTH]>;

/// A layer with `HEADS` heads of `DEPTH` features. The build fails unless they add up to `WIDTH`.
pub struct Attention<T, const WIDTH: usize, const HEADS: usize, const DEPTH: usize> {
    /// The scale of the layer norm.
    pub gain: Features<T, WIDTH>,
    /// The offset of the layer norm.
    pub bias: Features<T, WIDTH>,
    /// Projects tokens to queries.
    pub query: Projection<T, WIDTH>,
    /// Projects tokens to keys.
    pub key: Projection<T, WIDTH>,
    /// Projects tokens to values.
    pub value: Projection<T, WIDTH>,
    /// Mixes the heads.
    pub output: Mixing<T, WIDTH>,
}

impl<T: Float, const WIDTH: usize, const HEADS: usize, const DEPTH: usize>
    Attention<T, WIDTH, HEADS, DEPTH>
{
    /// Lets each token attend to all of them.
    pub fn forward(&self, x: &Tokens<T, WIDTH>) -> Tokens<T, WIDTH> {
        let normed = layer_norm(x) * self.gain + self.bias;
        let [q, k, v] =
            [&self.query, &self.key, &self.value].map(|weight| Self::heads(&normed, weight));
        let k = k.name_axis(Axis::of(Time), Source);
        let v = v.name_axis(Axis::of(Time), Source);

        let scores =
            q.matmul(k.permute(axes![of Head, Depth, Source])) / T::cast_from(DEPTH).sqrt();
        let mixed = softmax(&scores)
            .matmul(v)
            .permute(axes![of Time, Head, Depth])
            .to_tensor();
        let joined = mixed
            .merge_axes(axes![of Head, Depth])
            .into_shape::<shape![Time: Dyn, Inner: WIDTH]>();
        x + joined.matmul(&self.output)
    }

    /// Projects the tokens, and shares the features out among the heads.
    fn heads(x: &Tokens<T, WIDTH>, weight: &Projection<T, WIDTH>) -> Heads<T, HEADS, DEPTH> {
        let sizes = (
            Named::new(Head, Const::<HEADS>),
            Named::new(Depth, Const::<DEPTH>),
        );
        x.matmul(weight)
            .split_axis(Axis::of(Inner), sizes)
            .permute(axes![of Head, Time, Depth])
            .to_tensor()
    }
}

fn layer_norm<T: Float, const WIDTH: usize>(x: &Tokens<T, WIDTH>) -> Tokens<T, WIDTH> {
    let features = Keep::of(Width);
    (x - x.mean_axis(features)) / (x.var_axis(features, 0) + T::cast_from(1e-5)).sqrt()
}

fn softmax<T: Float, S: Shape>(x: &Tensor<T, S>) -> Tensor<T, S> {
    let e = (x - x.max_axis(Kept(Last))).exp();
    &e / e.sum_axis(Kept(Last))
}
