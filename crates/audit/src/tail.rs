use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use sluice_types::{LogRecord, Result};

use crate::Log;

const FIRST_WINDOW: u64 = 64 * 1024;

impl Log {
    /// The newest records, oldest first. Lines that are not records are for `verify` to report.
    pub fn tail(&self, count: usize) -> Result<Vec<LogRecord>> {
        let mut records = Vec::new();
        for day in self.explain("read", self.days())?.iter().rev() {
            if records.len() == count {
                break;
            }
            records.extend(
                self.explain("read", newest_first(&self.path_of(day), count - records.len()))?,
            );
        }
        records.reverse();
        Ok(records)
    }
}

fn newest_first(path: &Path, count: usize) -> io::Result<Vec<LogRecord>> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    let mut window = FIRST_WINDOW;
    loop {
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(length.saturating_sub(window)))?;
        file.read_to_end(&mut bytes)?;
        let lines = bytes.rsplit(|byte| *byte == b'\n');
        let records: Vec<_> =
            lines.filter_map(|line| serde_json::from_slice(line).ok()).take(count).collect();
        if records.len() == count || window >= length {
            return Ok(records);
        }
        window *= 4;
    }
}
