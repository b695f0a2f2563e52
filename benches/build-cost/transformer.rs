//! A small text encoder with six layers, written as a user would. Only its build time is of interest.

use rankwise::prelude::*;
use std::hint::black_box;

const WIDTH: usize = 384;
const HEADS: usize = 12;
const HEAD: usize = WIDTH / HEADS;

type Tokens<const N: usize> = Tensor<f32, shape![Dyn, N]>;

struct Linear<const IN: usize, const OUT: usize> {
    weight: HeapTensor<f32, shape![OUT, IN]>,
    bias: Tensor1<f32, OUT>,
}

impl<const IN: usize, const OUT: usize> Linear<IN, OUT> {
    fn new() -> Self {
        Self {
            weight: black_box(HeapTensor::<f32, shape![OUT, IN]>::ones()),
            bias: black_box(Tensor1::<f32, OUT>::zeros()),
        }
    }

    fn forward(&self, x: &Tokens<IN>) -> Tokens<OUT> {
        let mut y = x.matmul(self.weight.transpose());
        y += &self.bias;
        y
    }
}

struct Norm {
    gain: Tensor1<f32, WIDTH>,
    bias: Tensor1<f32, WIDTH>,
}

impl Norm {
    fn new() -> Self {
        Self {
            gain: black_box(Tensor1::<f32, WIDTH>::ones()),
            bias: black_box(Tensor1::<f32, WIDTH>::zeros()),
        }
    }

    fn forward(&self, x: &Tokens<WIDTH>) -> Tokens<WIDTH> {
        let centred = x - x.mean_axis(Keep::<1>);
        let deviation = ((&centred * &centred).mean_axis(Keep::<1>) + 1e-12).sqrt();
        centred / deviation * &self.gain + &self.bias
    }
}

struct Layer {
    projections: [Linear<WIDTH, WIDTH>; 4],
    up: Linear<WIDTH, 1536>,
    down: Linear<1536, WIDTH>,
    norms: [Norm; 2],
}

impl Layer {
    fn new() -> Self {
        Self {
            projections: std::array::from_fn(|_| Linear::new()),
            up: Linear::new(),
            down: Linear::new(),
            norms: [Norm::new(), Norm::new()],
        }
    }

    fn attend(&self, x: &Tokens<WIDTH>) -> Tokens<WIDTH> {
        let [query, key, value, output] = &self.projections;
        let heads = |projection: &Linear<WIDTH, WIDTH>| {
            rearrange!(&projection.forward(x), "t (h d) -> h t d", h = Const::<HEADS>)
        };
        let scores = einsum!("hqd,hkd->hqk", &heads(query), &heads(key)) / (HEAD as f32).sqrt();
        let weights = (&scores - scores.max_axis(Keep::<2>)).exp();
        let weights = &weights / weights.sum_axis(Keep::<2>);
        output.forward(&rearrange!(&weights.matmul(&heads(value)), "h t d -> t (h d)"))
    }

    fn forward(&self, x: &Tokens<WIDTH>) -> Tokens<WIDTH> {
        let x = self.norms[0].forward(&(self.attend(x) + x));
        let mut hidden = self.up.forward(&x);
        hidden.map_inplace(|x| *x *= 0.5 * (1.0 + (0.8 * (*x + 0.04 * x.powi(3))).tanh()));
        self.norms[1].forward(&(self.down.forward(&hidden) + &x))
    }
}

fn main() {
    let words = black_box(HeapTensor::<f32, shape![30522, WIDTH]>::ones());
    let positions = black_box(HeapTensor::<f32, shape![512, WIDTH]>::ones());
    let layers: Vec<Layer> = (0..6).map(|_| Layer::new()).collect();
    let ids: Vec<usize> = black_box((0..16).collect());

    let mut x = words.take(Axis::<0>, &ids[..]);
    x += positions.slice(s![..ids.len(), ..]);
    x = Norm::new().forward(&x);
    for layer in &layers {
        x = layer.forward(&x);
    }
    let pooled = x.mean_axis(Axis::<0>);
    println!("{}", &pooled / pooled.norm());
}
