//! Times sorting, masks, indices, building, scans and batches of matrices beside NumPy, and the Fourier transforms beside
//! the crates that compute them. Each result is first compared with NumPy's.
//!
//! `PYTHON=python3 cargo run --release --features fft --bin numpy -- [--write-docs] [FILTER]...`

use std::cell::RefCell;
use std::hint::black_box;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::PathBuf;
use std::process::{self, Child, ChildStdout, Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use rankwise::prelude::*;
use rankwise::{Cast, Complex, npy};
use rankwise_benches::harness::{OURS, Row, Table, report};

type Vector<T> = Tensor<T, shape![Dyn]>;
type Matrix<T> = Tensor<T, shape![Dyn, Dyn]>;

const LARGE: usize = 1 << 20;
const ROWS: usize = 100_000;
/// The contenders take turns for about this long, and for at least three rounds.
const SECONDS: f64 = 0.3;

fn seconds<Output>(body: impl FnOnce() -> Output) -> f64 {
    let start = Instant::now();
    let output = black_box(body());
    let elapsed = start.elapsed();
    drop(output);
    elapsed.as_secs_f64()
}

const WRITE_DOCS: &str = "--write-docs";

/// A row with the least time of each of two contenders.
fn race(
    name: String,
    ours: &mut dyn FnMut() -> f64,
    peer: &'static str,
    theirs: &mut dyn FnMut() -> f64,
) -> Row {
    let (start, mut least, mut rounds) = (Instant::now(), (f64::MAX, f64::MAX), 0);
    while rounds < 3 || start.elapsed().as_secs_f64() < SECONDS {
        least = (least.0.min(ours()), least.1.min(theirs()));
        rounds += 1;
    }
    Row {
        name,
        seconds: vec![(OURS, least.0), (peer, least.1)],
    }
}

fn is_wanted(name: &str) -> bool {
    let filters = || env::args().skip(1).filter(|word| word != WRITE_DOCS);
    filters().count() == 0 || filters().any(|filter| name.contains(&filter))
}

/// A Python process that evaluates expressions over the saved inputs.
struct NumPy {
    folder: PathBuf,
    process: Child,
    replies: Lines<BufReader<ChildStdout>>,
    rows: Vec<Row>,
}

impl NumPy {
    fn start(folder: PathBuf) -> Self {
        let mut process = Command::new(env::var("PYTHON").unwrap_or("python3".into()))
            .args(["-c", include_str!("../../numpy_peer.py")])
            .arg(&folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("Python starts");
        let mut replies = BufReader::new(process.stdout.take().unwrap()).lines();
        let version = replies.next().expect("NumPy is installed").unwrap();
        eprintln!("NumPy {version}");
        Self {
            folder,
            process,
            replies,
            rows: vec![],
        }
    }

    fn time(&mut self, expression: &str) -> f64 {
        writeln!(self.process.stdin.as_ref().unwrap(), "{expression}").unwrap();
        self.replies
            .next()
            .expect("NumPy evaluates it")
            .unwrap()
            .parse()
            .unwrap()
    }

    fn case<T: Cast, S: Shape>(&mut self, expression: &str, ours: impl Fn() -> Tensor<T, S>) {
        if is_wanted(expression) {
            let values = ours().into_vec().into_iter().map(f64::cast_from);
            self.compare(expression, values.collect(), &mut || seconds(&ours));
        }
    }

    /// Each side sorts a copy that it has made before its clock starts.
    fn sort_in_place<S: Shape>(&mut self, name: &str, input: &Tensor<f32, S>) {
        let expression = format!("{name}.sort()");
        if is_wanted(&expression) {
            let values = input.sorted(Last).cast::<f64>().into_vec();
            self.compare(&expression, values, &mut || {
                let mut copy = input.clone();
                seconds(|| copy.sort(Last))
            });
        }
    }

    fn compare(&mut self, expression: &str, actual: Vec<f64>, ours: &mut dyn FnMut() -> f64) {
        self.time(expression);
        let expected: Vector<f64> = npy::load(self.folder.join("expected.npy")).unwrap();
        let agree = |(a, b): (&f64, &f64)| {
            (a - b).abs() <= 1e-3 * (1.0 + b.abs()) || a.is_nan() && b.is_nan()
        };
        let same =
            actual.len() == expected.len() && actual.iter().zip(expected.as_slice()).all(agree);
        assert!(same, "{expression} differs");
        let row = race(format!("`{expression}`"), ours, "NumPy", &mut || {
            self.time(expression)
        });
        self.rows.push(row);
    }

    fn finish(mut self) -> Table {
        self.process.wait().unwrap();
        fs::remove_dir_all(&self.folder).unwrap();
        Table {
            title: "Beside NumPy",
            rows: self.rows,
        }
    }
}

fn beside_numpy() -> Result<Table, Box<dyn std::error::Error>> {
    let folder = env::temp_dir().join(format!("rankwise-numpy-{}", process::id()));
    fs::create_dir_all(&folder)?;
    let mut rng = fastrand::Rng::with_seed(0);
    macro_rules! inputs {
        ($($name:ident: $type:ty = $dims:expr, $element:expr;)+) => {$(
            let $name = <$type>::from_shape_fn($dims, |_| $element)?;
            npy::save(folder.join(concat!(stringify!($name), ".npy")), &$name)?;
        )+};
    }
    inputs! {
        long: Vector<f32> = [LARGE], rng.f32();
        square: Matrix<f32> = [1000, 1000], rng.f32() + 0.5;
        gappy: Matrix<f32> = [1000, 1000], if rng.u8(..10) == 0 { f32::NAN } else { rng.f32() };
        rows4: Tensor<f32, shape![Dyn, 4]> = [ROWS, 4], rng.f32();
        rows9: Tensor<f32, shape![Dyn, 9]> = [ROWS, 9], rng.f32();
        rows16: Tensor<f32, shape![Dyn, 16]> = [ROWS, 16], rng.f32();
        doubles9: Tensor<f64, shape![Dyn, 9]> = [ROWS, 9], rng.f64();
        picture: Matrix<u8> = [512, 512], rng.u8(..);
        mask: Matrix<bool> = [1000, 1000], rng.bool();
        keep: Vector<bool> = [ROWS], rng.bool();
        labels: Vector<i64> = [LARGE], rng.i64(0..1000);
        row_labels: Vector<i64> = [ROWS], rng.i64(0..16);
        picks: Tensor<i64, shape![Dyn, 9]> = [ROWS, 9], rng.i64(0..9);
        square_picks: Matrix<i64> = [1000, 1000], rng.i64(0..1000);
        table: Vector<f32> = [1000], rng.f32();
        noise: Tensor<f32, shape![Dyn, 3, 3]> = [10_000, 3, 3], rng.f32();
    }
    let edges = table.sorted(Last);
    npy::save(folder.join("edges.npy"), &edges)?;
    let matrices = noise + Tensor2::<f32, 3, 3>::eye() * 3.0;
    npy::save(folder.join("matrices.npy"), &matrices)?;
    let (first, one) = (Axis::<0>, Tensor0::new);
    let mut numpy = NumPy::start(folder);

    numpy.case("np.sort(rows4)", || rows4.sorted(Last));
    numpy.case("np.sort(rows9)", || rows9.sorted(Last));
    numpy.case("np.sort(rows16)", || rows16.sorted(Last));
    numpy.case("np.sort(doubles9)", || doubles9.sorted(Last));
    numpy.sort_in_place("rows9", &rows9);
    numpy.sort_in_place("rows16", &rows16);
    numpy.case("np.sort(square, 0)", || square.sorted(first));
    numpy.case("np.sort(long)", || long.sorted(Last));
    numpy.case("np.argsort(long, stable=True)", || long.argsort(Last));
    numpy.case("np.argsort(rows9, stable=True)", || rows9.argsort(Last));
    numpy.case("top(long, 10)", || long.top_k(Last, 10).0);
    numpy.case("top(square, 5)", || square.top_k(Last, 5).0);
    numpy.case("top(rows16, 3)", || rows16.top_k(Last, 3).0);
    numpy.case("np.median(long)", || one(long.median()));
    numpy.case("np.median(rows9, 1)", || rows9.median_axis(Last));
    numpy.case("np.quantile(square, 0.9, 0)", || {
        square.quantile_axis(first, 0.9)
    });
    numpy.case("np.median(windows(picture, (3, 3)), (2, 3))", || {
        picture
            .sliding_windows::<shape![3, 3]>()
            .median_axis(axes![2, 3])
    });
    numpy.case("np.searchsorted(edges, long)", || edges.searchsorted(&long));
    numpy.case("np.interp(long, edges, table)", || {
        long.interp(&edges, &table)
    });
    numpy.case("np.unique(labels, return_counts=True)[1]", || {
        labels.unique_counts().1
    });
    numpy.case("np.isin(long, table)", || long.isin(&table));
    numpy.case("np.isin(labels, row_labels[:8])", || {
        labels.isin(row_labels.slice(s![..8]))
    });

    numpy.case("np.count_nonzero(mask)", || {
        Tensor0::new(mask.count_nonzero())
    });
    numpy.case("np.argwhere(mask)", || mask.argwhere());
    numpy.case("square[mask]", || square.extract(&mask));
    numpy.case("np.compress(keep, rows9, 0)", || {
        rows9.compress(first, &keep)
    });
    numpy.case("np.where(mask, gappy, square)", || {
        let mut copy = square.clone();
        copy.assign_where(&mask, &gappy);
        copy
    });
    numpy.case("np.nansum(gappy)", || one(gappy.nansum()));
    numpy.case("np.nanmean(gappy, 0)", || gappy.nanmean_axis(first));
    numpy.case("np.nanmax(gappy)", || one(gappy.nanmax()));
    numpy.case("np.nanmin(rows9, 1)", || rows9.nanmin_axis(Last));

    numpy.case("np.take(table, square_picks)", || {
        table.take(first, &square_picks)
    });
    numpy.case("np.take_along_axis(rows9, picks, 1)", || {
        rows9.take_along_axis(Last, &picks)
    });
    numpy.case("np.take_along_axis(square, square_picks, 0)", || {
        square.take_along_axis(first, &square_picks)
    });
    numpy.case("put(rows9, picks, 0)", || {
        let mut copy = rows9.clone();
        copy.put_along_axis(Last, &picks, 0.0);
        copy
    });
    numpy.case("added_at(np.zeros(1000, 'f4'), labels, long)", || {
        let mut totals = table.zeros_like();
        totals.scatter_add(first, &labels, &long);
        totals
    });
    numpy.case(
        "added_at(np.zeros((16, 4), 'f4'), row_labels, rows4)",
        || {
            let mut totals = Tensor2::<f32, 16, 4>::zeros();
            totals.scatter_add(first, &row_labels, &rows4);
            totals
        },
    );
    numpy.case("np.bincount(labels)", || labels.bincount(1000));
    numpy.case("np.histogram(long, 100, (0, 1))[0]", || {
        long.histogram(100, 0.0, 1.0)
    });

    numpy.case("np.triu(square)", || square.triu(0));
    numpy.case("np.repeat(rows4, 2, 1)", || rows4.repeat(Last, 2));
    numpy.case("np.pad(square, 2, 'reflect')", || {
        square.pad_axes(axes![0, 1], 2, 2, Padding::Reflect)
    });
    numpy.case("np.diff(long)", || long.diff(Last));
    numpy.case("np.diff(rows9)", || rows9.diff(Last));
    numpy.case("np.cumprod(rows9, 1)", || rows9.cumprod(Last));
    numpy.case("np.maximum.accumulate(square, 0)", || {
        square.scan_axis(first, 0.0, |peak: f32, &x| peak.max(x))
    });
    let frames = long.reshape::<shape![Dyn, 1024]>();
    numpy.case("np.fft.rfft(long.reshape(-1, 1024))", || frames.rfft(Last));
    numpy.case("np.fft.fft2(picture.astype('c8') / 256)", || {
        picture
            .map(|&x| Complex::from(f32::from(x) / 256.0))
            .fft(axes![0, 1])
    });
    numpy.case("np.linalg.svd(matrices).S", || matrices.svd().unwrap().s);
    let lower_triangles = matrices.tril(0);
    numpy.case("np.linalg.eigh(matrices).eigenvalues", || {
        lower_triangles.eigh().unwrap().values
    });
    numpy.case("np.linalg.inv(matrices)", || matrices.inverse().unwrap());
    numpy.case("np.linalg.solve(matrices, np.ones(3, 'f4'))", || {
        matrices.solve(Tensor1::<f32, 3>::ones()).unwrap()
    });
    Ok(numpy.finish())
}

/// Both sides have their plan and their buffers. realfft overwrites its input, so it is given a copy.
fn beside_the_fft_crates() -> Result<Table, rankwise::Error> {
    let mut table = Table {
        title: "Fourier transforms",
        rows: vec![],
    };
    for (rows, len) in [
        (4096, 16),
        (1024, 256),
        (256, 1000),
        (1, 1024),
        (64, 4096),
        (1, 1 << 16),
    ] {
        // Zeros stay finite however often they are transformed, and take as long as other numbers.
        let samples = Matrix::<f32>::from_shape_elem([rows, len], 1.0)? - 1.0;
        // One buffer serves both, since its alignment matters.
        let values = RefCell::new(samples.cast::<Complex<f32>>());
        let plan = rustfft::FftPlanner::new().plan_fft_forward(len);
        let mut scratch = vec![Complex::default(); plan.get_inplace_scratch_len()];
        let complex = race(
            format!("`fft_inplace`, {rows} rows of {len}"),
            &mut || seconds(|| values.borrow_mut().fft_inplace(Last)),
            "rustfft",
            &mut || {
                seconds(|| {
                    plan.process_with_scratch(values.borrow_mut().as_mut_slice(), &mut scratch)
                })
            },
        );

        let mut bins = samples.rfft(Last);
        let mut their_bins = bins.to_vec();
        let plan = realfft::RealFftPlanner::new().plan_fft_forward(len);
        let (mut copy, mut scratch) = (plan.make_input_vec(), plan.make_scratch_vec());
        let mut by_realfft = || {
            for (row, bins) in samples
                .as_slice()
                .chunks(len)
                .zip(their_bins.chunks_mut(len / 2 + 1))
            {
                copy.copy_from_slice(row);
                plan.process_with_scratch(&mut copy, bins, &mut scratch)
                    .unwrap();
            }
        };
        let real = race(
            format!("`rfft_into`, {rows} rows of {len}"),
            &mut || seconds(|| samples.rfft_into(Last, &mut bins)),
            "realfft",
            &mut || seconds(&mut by_realfft),
        );
        table.rows.extend([complex, real]);
    }
    Ok(table)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut tables = vec![beside_numpy()?];
    if is_wanted("rustfft") {
        tables.push(beside_the_fft_crates()?);
    }
    tables.iter().for_each(|table| println!("{table}"));
    if env::args().any(|word| word == WRITE_DOCS) {
        report::record(tables)?;
    }
    Ok(())
}
