//! Classifies the held-out digits. It fails below 95% accuracy, or on any difference from NumPy.
#![no_std]
#![no_main]

use cortex_m_semihosting::{debug, hprintln};
use panic_semihosting as _;
use rankwise::prelude::*;
use rankwise_firmware::classifier::classify;
use rankwise_firmware::digits::{HELD_OUT, IMAGES, LABELS, NETWORK, PREDICTIONS};
use rankwise_firmware::quantized;

#[cortex_m_rt::entry]
fn main() -> ! {
    let (mut correct, mut as_numpy, mut in_int8) = (0, 0, 0);
    for (position, image) in IMAGES.axis_iter(Axis::<0>).enumerate() {
        let digit = classify(&NETWORK, &image.to_tensor());
        correct += usize::from(digit == usize::from(LABELS[position]));
        as_numpy += usize::from(digit == usize::from(PREDICTIONS[position]));

        let pixels = image.reshape::<shape![1, 8, 8, 1]>().cast::<f32>() / 16.0;
        let shares = quantized::infer(&pixels.quantize(quantized::INPUT));
        in_int8 += usize::from(shares.argmax() == usize::from(LABELS[position]));
    }
    hprintln!("{} of {} correct", correct, HELD_OUT);
    hprintln!("{} of {} as NumPy predicts", as_numpy, HELD_OUT);
    hprintln!("{} of {} correct in int8", in_int8, HELD_OUT);
    assert!(correct.min(in_int8) * 100 >= HELD_OUT * 95 && as_numpy == HELD_OUT);
    debug::exit(debug::EXIT_SUCCESS);
    unreachable!()
}
