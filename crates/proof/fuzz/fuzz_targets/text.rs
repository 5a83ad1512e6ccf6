//! Any text through the splitter, the proof and redaction, in every dialect.

#![no_main]

#[path = "../../tests/proof/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|sql: &str| {
    for &dialect in sluice_types::Dialect::ALL {
        invariants::check(dialect, sql);
    }
});
