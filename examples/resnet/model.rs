//! ResNet-18, which tells the 1,000 classes of ImageNet apart.

use rankwise::FileError;
use rankwise::nn::{Activation, Conv2d, Linear, Padded, Window};
use rankwise::prelude::*;
use rankwise::safetensors::Archive;

/// An image of any size, with `CHANNELS` features at each position.
type Features<const CHANNELS: usize> = Tensor<f32, shape![Dyn, Dyn, CHANNELS]>;

type Conv<const INPUTS: usize, const OUTPUTS: usize, const SIZE: usize> =
    Conv2d<f32, shape![OUTPUTS, SIZE, SIZE, INPUTS], Window<Padded<usize>, usize>>;

/// The network, with its weights prepared.
pub struct Model {
    stem: Conv<3, 64, 7>,
    stage1: (Block<64>, Block<64>),
    stage2: (Halving<64, 128>, Block<128>),
    stage3: (Halving<128, 256>, Block<256>),
    stage4: (Halving<256, 512>, Block<512>),
    classifier: Linear<f32, 512, 1000>,
}

/// Reads the weights of `timm/resnet18.a1_in1k`.
pub fn load(archive: &Archive) -> Result<Model, FileError> {
    let at = |prefix| archive.scope(prefix);
    let weight: HeapTensor<f32, shape![1000, 512]> = archive.load("fc.weight")?;
    let bias: Tensor1<f32, 1000> = archive.load("fc.bias")?;
    Ok(Model {
        stem: conv(&at("conv1"), &at("bn1"), 2)?.with_activation(Activation::Relu),
        stage1: (Block::load(&at("layer1.0"))?, Block::load(&at("layer1.1"))?),
        stage2: (
            Halving::load(&at("layer2.0"))?,
            Block::load(&at("layer2.1"))?,
        ),
        stage3: (
            Halving::load(&at("layer3.0"))?,
            Block::load(&at("layer3.1"))?,
        ),
        stage4: (
            Halving::load(&at("layer4.0"))?,
            Block::load(&at("layer4.1"))?,
        ),
        classifier: Linear::new(&weight, bias),
    })
}

impl Model {
    /// A score for each class, from normalised red, green and blue planes of any size.
    ///
    /// # Panics
    /// If the image is empty.
    pub fn logits(&self, image: &Tensor<f32, shape![3, Dyn, Dyn]>) -> Tensor1<f32, 1000> {
        let x = self.stem.forward(image.permute(axes![1, 2, 0]));
        let x = x.max_pool2d(3, Padded(1).stride(2));
        let x = self.stage1.1.forward(&self.stage1.0.forward(&x));
        let x = self.stage2.1.forward(&self.stage2.0.forward(&x));
        let x = self.stage3.1.forward(&self.stage3.0.forward(&x));
        let x = self.stage4.1.forward(&self.stage4.0.forward(&x));
        self.classifier.forward(x.mean_axis(axes![0, 1]))
    }
}

/// Two convolutions, whose result is added to the input.
struct Block<const CHANNELS: usize>(Branch<CHANNELS, CHANNELS>);

impl<const CHANNELS: usize> Block<CHANNELS> {
    fn load(block: &Archive) -> Result<Self, FileError> {
        Branch::load(block, 1).map(Self)
    }

    fn forward(&self, x: &Features<CHANNELS>) -> Features<CHANNELS> {
        self.0.forward(x, x)
    }
}

/// A block that halves the height and the width, so that the input needs a convolution of its own.
struct Halving<const INPUTS: usize, const OUTPUTS: usize> {
    branch: Branch<INPUTS, OUTPUTS>,
    shortcut: Conv<INPUTS, OUTPUTS, 1>,
}

impl<const INPUTS: usize, const OUTPUTS: usize> Halving<INPUTS, OUTPUTS> {
    fn load(block: &Archive) -> Result<Self, FileError> {
        let shortcut = block.scope("downsample");
        Ok(Self {
            branch: Branch::load(block, 2)?,
            shortcut: conv(&shortcut.scope("0"), &shortcut.scope("1"), 2)?,
        })
    }

    fn forward(&self, x: &Features<INPUTS>) -> Features<OUTPUTS> {
        self.branch.forward(x, &self.shortcut.forward(x))
    }
}

struct Branch<const INPUTS: usize, const OUTPUTS: usize> {
    first: Conv<INPUTS, OUTPUTS, 3>,
    second: Conv<OUTPUTS, OUTPUTS, 3>,
}

impl<const INPUTS: usize, const OUTPUTS: usize> Branch<INPUTS, OUTPUTS> {
    fn load(block: &Archive, stride: usize) -> Result<Self, FileError> {
        let first = conv(&block.scope("conv1"), &block.scope("bn1"), stride)?;
        Ok(Self {
            first: first.with_activation(Activation::Relu),
            second: conv(&block.scope("conv2"), &block.scope("bn2"), 1)?,
        })
    }

    fn forward(&self, x: &Features<INPUTS>, shortcut: &Features<OUTPUTS>) -> Features<OUTPUTS> {
        let mut y = self.second.forward(&self.first.forward(x));
        fuse!(y = (y + shortcut).maximum(0.0));
        y
    }
}

/// A convolution, with the batch normalisation that follows it folded into its weights.
fn conv<const INPUTS: usize, const OUTPUTS: usize, const SIZE: usize>(
    layer: &Archive,
    norm: &Archive,
    stride: usize,
) -> Result<Conv<INPUTS, OUTPUTS, SIZE>, FileError> {
    let vector = |name| norm.load::<Tensor1<f32, OUTPUTS>>(name);
    let scale = vector("weight")? / (vector("running_var")? + 1e-5).sqrt();
    let bias = vector("bias")? - vector("running_mean")? * scale;
    let mut weight: HeapTensor<f32, shape![OUTPUTS, INPUTS, SIZE, SIZE]> = layer.load("weight")?;
    let mut outputs_last = weight.view_mut().permute(axes![1, 2, 3, 0]);
    outputs_last *= scale;
    let kernel = weight.permute(axes![0, 2, 3, 1]);
    Ok(Conv2d::new(kernel, bias, Padded(SIZE / 2).stride(stride)))
}
