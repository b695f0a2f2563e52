//! A step that convolves and pools a view of three or four axes, taken as images.

use fastrand::Rng;
use rankwise::nn::Padded;

use crate::dynamic::{Dynamic, Step};
use crate::model::{Model, random_in, written};

/// The step is there twice, since few views have its ranks.
pub const STEPS: &[Step<f32>] = &[convolve_and_pool, convolve_and_pool];

fn convolve_and_pool(
    rng: &mut Rng,
    view: Dynamic<'_, f32>,
    model: &Model<f32>,
) -> Option<Model<f32>> {
    let (batch, &[height, width, channels]) = model.dims.split_last_chunk()?;
    let (size, stride) = (rng.usize(1..=3), rng.usize(1..=2));
    let padding = rng.usize(..size);
    // Pooling refuses a window that holds only padding.
    if batch.len() > 1 || height.min(width) == 0 || height.min(width) + 2 * padding < size {
        return None;
    }
    let window = Padded(padding).stride(stride);
    let [rows, columns] = [height, width].map(|extent| (extent + 2 * padding - size) / stride + 1);
    // The taps of one result's window that miss the padding, each with its element of `channel`.
    let taps = |index: &[usize], channel: usize| {
        let (image, row, column) = (
            batch.first().map_or(0, |_| index[0]),
            index[batch.len()],
            index[batch.len() + 1],
        );
        (0..size * size).filter_map(move |tap| {
            let y = (row * stride + tap / size)
                .checked_sub(padding)
                .filter(|&y| y < height)?;
            let x = (column * stride + tap % size)
                .checked_sub(padding)
                .filter(|&x| x < width)?;
            Some((
                tap,
                model.values[((image * height + y) * width + x) * channels + channel],
            ))
        })
    };
    let last = batch.len() + 2;
    let pooled = |function: fn(Vec<f32>) -> f32| {
        Model::from_fn(&[batch, &[rows, columns, channels]].concat(), |index| {
            function(taps(index, index[last]).map(|(_, x)| x).collect())
        })
    };
    pooled(|xs| xs.into_iter().fold(0.0, f32::max)).assert_is(view.max_pool2d(size, window));
    pooled(|xs| xs.iter().sum::<f32>() / xs.len() as f32)
        .assert_near(0.0, view.avg_pool2d(size, window));

    let is_depthwise = channels > 0 && rng.bool();
    let (groups, outputs) = if is_depthwise {
        (channels, channels)
    } else {
        (1, rng.usize(1..=5))
    };
    let inputs = channels / groups;
    let kernel = random_in::<f32>(rng, &[outputs, size, size, inputs], -4..5);
    let convolved = Model::from_fn(&[batch, &[rows, columns, outputs]].concat(), |index| {
        let (output, mut sum) = (index[last], 0.0);
        for input in 0..inputs {
            for (tap, x) in taps(index, if is_depthwise { output } else { input }) {
                sum += x * kernel.at(&[output, tap / size, tap % size, input]);
            }
        }
        sum
    });
    let (kernel, window) = (kernel.view(), window.groups(groups));
    convolved.assert_is(view.conv2d(kernel, window));
    written(rng, &convolved, |out| view.conv2d_into(kernel, window, out));
    Some(convolved)
}
