//! Ranks sentences by how close their meaning is to a query's.

mod model;

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use rankwise::prelude::*;
use rankwise::safetensors::Archive;
use tokenizers::{EncodeOptions, Override, TruncationParams};

const USAGE: &str = "usage: minilm FOLDER QUERY [SENTENCE...]
FOLDER has model.safetensors and tokenizer.json, which examples/download.sh fetches.
With no SENTENCE, each line of the standard input is one.";
/// Where sentence-transformers cuts a text for this model.
const MAX_TOKENS: usize = 256;

type Failure = Box<dyn Error + Send + Sync>;

fn rank(folder: &Path, query: &str, mut sentences: Vec<String>) -> Result<(), Failure> {
    let model = model::load(&Archive::open(folder.join("model.safetensors"))?)?;
    let path = folder.join("tokenizer.json");
    let tokenizer =
        tokenizers::from_file(&path).map_err(|cause| format!("{}: {cause}", path.display()))?;
    let options = EncodeOptions::default()
        // The model would attend to padding as to any other token.
        .with_padding(Override::Off)
        .with_truncation(TruncationParams::new(MAX_TOKENS));
    let embed = |text: &str| -> Result<Tensor1<f32, 384>, Failure> {
        let encodings = tokenizer.encode(text, &options).wait()?;
        let ids = encodings[0].ids();
        if ids.len() == MAX_TOKENS {
            eprintln!("warning: only the first {MAX_TOKENS} tokens of \"{text:.30}…\" count");
        }
        Ok(model.embed(&ids.iter().copied().map(i64::from).collect()))
    };

    if sentences.is_empty() {
        sentences = io::stdin().lines().collect::<Result<_, _>>()?;
        sentences.retain(|line| !line.trim().is_empty());
    }
    let query = embed(query)?;
    let similarities: Tensor<f32, shape![Dyn]> = sentences
        .iter()
        .map(|sentence| Ok(embed(sentence)?.dot(query)))
        .collect::<Result<_, Failure>>()?;
    for &index in &(-&similarities).argsort(Last) {
        let (similarity, sentence) = (similarities[index], &sentences[index]);
        writeln!(io::stdout(), "{similarity:7.4}  {sentence}")?;
    }
    Ok(())
}

fn run() -> Result<(), Failure> {
    let mut arguments = std::env::args_os().skip(1);
    let folder = arguments.next().ok_or(USAGE)?;
    if folder == "--help" || folder == "-h" {
        return Ok(writeln!(io::stdout(), "{USAGE}")?);
    }
    let mut texts = arguments.map(|text| text.into_string().or(Err("a text is not UTF-8")));
    let query = texts.next().ok_or(USAGE)??;
    rank(folder.as_ref(), &query, texts.collect::<Result<_, _>>()?)
}

fn main() -> ExitCode {
    let Err(error) = run() else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
