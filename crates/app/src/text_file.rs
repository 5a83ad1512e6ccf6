//! Text that people bring in files.

use std::{fs::File, io::Read, path::Path};

use sluice_gate::MAX_SCRIPT_BYTES;
use sluice_types::{Code, Context, Error, Result};

pub fn read_text(path: &Path) -> Result<String> {
    let name = path.display().to_string();
    decode_text(
        File::open(path).context(Code::NotFound, format_args!("Cannot open {name}"))?,
        &name,
    )
}

/// UTF-8, or UTF-16 with its byte-order mark. `name` says in an error what was read.
pub fn decode_text(source: impl Read, name: &str) -> Result<String> {
    let mut bytes = Vec::new();
    let read = source.take(MAX_SCRIPT_BYTES as u64 + 1).read_to_end(&mut bytes);
    if read.context(Code::BadInput, format_args!("Cannot read {name}"))? > MAX_SCRIPT_BYTES {
        return Err(Error::new(
            Code::Limit,
            format!("{name} is over the limit of 64 MiB. Split it into parts."),
        ));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || text.contains('\0') {
        let line = text.split(['\u{FFFD}', '\0']).next().unwrap_or_default().split('\n').count();
        return Err(Error::new(
            Code::BadInput,
            format!("{name} is not UTF-8 text at line {line}. Save it as UTF-8."),
        ));
    }
    Ok(text.into_owned())
}
