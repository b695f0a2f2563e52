//! One workload and its contenders.

use std::fmt::Debug;
use std::hint::black_box;
use std::time::{Duration, Instant};

use super::{MEMCPY, OURS, Row, YARDSTICKS};

/// Short calls are timed in batches that last about this long.
const BATCH: Duration = Duration::from_micros(50);
/// A call shorter than this is timed several times in a turn, which puts its data in the caches.
const CACHEABLE: Duration = Duration::from_millis(8);
/// How many times that is.
const TURN: usize = 4;
/// The fewest timings of a contender that might be the fastest.
const MIN_ROUNDS: usize = 5;
/// After two rounds, a peer this many times slower than another is not timed again.
const HOPELESS: f64 = 2.5;

/// Runs a contender on the output so many times.
type Repeat<'a, T> = Box<dyn FnMut(&mut [T], u32) + 'a>;

/// Contenders that each write the same result to the same, already touched, output buffer.
pub struct Case<'a, T> {
    expected: Vec<T>,
    agrees: fn(&T, &T) -> bool,
    contenders: Vec<(&'static str, Repeat<'a, T>)>,
}

impl<'a, T: Copy + Default + PartialEq + Debug> Case<'a, T> {
    /// `expected` comes from an independent loop.
    pub fn new(expected: Vec<T>) -> Self {
        Self {
            expected,
            agrees: T::eq,
            contenders: Vec::new(),
        }
    }

    /// Accepts outputs for which `agrees(actual, expected)`, in place of equality.
    pub fn agreeing(self, agrees: fn(&T, &T) -> bool) -> Self {
        Self { agrees, ..self }
    }

    /// Adds a contender, which fills the output.
    pub fn with(mut self, name: &'static str, mut work: impl FnMut(&mut [T]) + 'a) -> Self {
        let repeat = move |output: &mut [T], times| {
            (0..times).for_each(|_| black_box(&mut work)(black_box(&mut *output)))
        };
        self.contenders.push((name, Box::new(repeat)));
        self
    }

    /// Adds a yardstick, whose result is not checked.
    pub fn yardstick(self, name: &'static str, mut work: impl FnMut() + 'a) -> Self {
        assert!(YARDSTICKS.contains(&name));
        self.with(name, move |_| work())
    }

    /// Adds the usual yardstick: a copy of as many bytes as `like` has.
    ///
    /// It is timed at two distances between the buffers, since an unlucky one can be very slow.
    pub fn memcpy<U: Copy>(mut self, like: &'a [U]) -> Self {
        const SHIFT: usize = 2048;
        let shift = SHIFT / size_of::<U>();
        let mut copy = vec![like[0]; like.len() + shift];
        copy[..like.len()].copy_from_slice(like);
        let mut calls = 0;
        let repeat = move |_: &mut [T], times| {
            let start = calls / 2 % 2 * shift;
            calls += 1;
            (0..times).for_each(|_| {
                black_box(&mut copy[start..][..like.len()]).copy_from_slice(black_box(like))
            });
        };
        self.contenders.insert(0, (MEMCPY, Box::new(repeat)));
        self
    }

    /// Each contender, as a function that runs it once on an output of its own.
    pub fn into_runners(self) -> impl Iterator<Item = (&'static str, impl FnMut())> {
        let mut case = self;
        let output = case.checked_output().0;
        case.contenders.into_iter().map(move |(name, mut repeat)| {
            let mut output = output.clone();
            (name, move || repeat(&mut output, 1))
        })
    }

    /// Runs each contender once, and panics if its output is wrong. Also gives how long each took.
    fn checked_output(&mut self) -> (Vec<T>, Vec<Duration>) {
        let mut output = self.expected.clone();
        let mut times = Vec::new();
        for (name, repeat) in &mut self.contenders {
            output.fill(T::default());
            let start = Instant::now();
            repeat(&mut output, 1);
            times.push(start.elapsed());
            let wrong = || {
                output
                    .iter()
                    .zip(&self.expected)
                    .position(|(actual, expected)| !(self.agrees)(actual, expected))
            };
            if let Some(index) = (!YARDSTICKS.contains(name)).then(wrong).flatten() {
                panic!(
                    "{name} gave {:?} at {index}, not {:?}",
                    output[index], self.expected[index]
                );
            }
        }
        (output, times)
    }

    /// Checks every output, then times the contenders in turn for about `budget`, keeping each one's least time.
    pub fn run(mut self, budget: Duration) -> Row {
        let (mut output, first_times) = self.checked_output();
        let mut least: Vec<f64> = first_times.iter().map(Duration::as_secs_f64).collect();
        let is_peer: Vec<bool> = self
            .contenders
            .iter()
            .map(|(name, _)| !YARDSTICKS.contains(name) && !name.starts_with(OURS))
            .collect();
        let started = Instant::now();
        let mut round = 1;
        while round < MIN_ROUNDS || started.elapsed() < budget {
            let best_peer = (0..least.len())
                .filter(|&index| is_peer[index])
                .map(|index| least[index])
                .fold(f64::INFINITY, f64::min);
            // Whoever follows memcpy finds the caches coldest, so the order changes with the round.
            let mut order: Vec<usize> = (0..least.len()).collect();
            order.rotate_left(round % least.len());
            if round % 2 == 0 {
                order.reverse();
            }
            for index in order {
                let is_slow = least[index] >= CACHEABLE.as_secs_f64();
                if is_peer[index] && is_slow && round >= 2 && least[index] > HOPELESS * best_peer {
                    continue;
                }
                for _ in 0..if is_slow { 1 } else { TURN } {
                    let times = (BATCH.as_secs_f64() / least[index].max(1e-9)).ceil() as u32;
                    let start = Instant::now();
                    self.contenders[index].1(&mut output, times);
                    least[index] =
                        least[index].min(start.elapsed().as_secs_f64() / f64::from(times));
                }
            }
            round += 1;
        }
        Row {
            name: String::new(),
            seconds: self
                .contenders
                .iter()
                .map(|(name, _)| *name)
                .zip(least)
                .collect(),
        }
    }
}
