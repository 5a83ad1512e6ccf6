//! What holds for every format.

use sluice_app::exchange;

use crate::{
    dbeaver,
    desk::{Desk, imported},
};

const SAMPLES: [(&str, &str); 5] = [
    (".pgpass", "# work\nh:5432:d:u:pässword\nh2:5432:d:u:p\n"),
    ("pg_service.conf", "# work\n[a]\nhost=h\npassword=pässword\n[client]\ndbname=d\n"),
    (".my.cnf", "# work\n[client]\nhost=h\npassword=pässword\n"),
    (".env", "# work\nPGHOST=h\nPGPASSWORD=pässword\n"),
    ("data-sources.json", dbeaver::FILE),
];

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    for (name, text) in SAMPLES {
        let expected = imported(name, text);
        let saved_as = [
            ("CRLF", text.replace('\n', "\r\n").into_bytes()),
            ("a byte-order mark", format!("\u{feff}{text}").into_bytes()),
            ("UTF-16", utf16(text)),
            ("no last line end", text.trim_end().into()),
            ("blank and indented lines", text.replace('\n', "\n \n\t").into_bytes()),
        ];
        for (how, bytes) in saved_as {
            assert_eq!(imported(name, bytes), expected, "{name} with {how}");
        }
    }
}

#[test]
fn a_copy_under_another_name_is_known_by_its_content() {
    let desk = Desk::new();
    let source = |name, text| {
        exchange::inspect(&desk.gate, &desk.write(name, text), None).expect("a preview").source
    };
    for (name, text) in SAMPLES {
        assert_eq!(source("copy.txt", text), source(name, text));
    }
}

#[test]
fn a_file_that_cannot_be_read_names_the_cause_and_quotes_nothing() {
    let cases: [(&str, &[u8], &str); 11] = [
        ("people.csv", b"name,password\nada,hidden-secret\n", "not a file that Sluice imports"),
        ("package.json", br#"{"name": "hidden-secret"}"#, "not a file that Sluice imports"),
        ("a.json", b"{\n\"connections\": hidden-secret", "line 2"),
        ("a.sluice", b"// hidden-secret\n{}", "not JSON: expected value at line 1"),
        (".pgpass", b"# note\rh:1:d:u:hidden-secret\r", "CR alone"),
        (".pgpass", b"\nh:1:d:u:hidden-secret\0", "NUL at line 2"),
        (".pgpass", b"", "has no connection"),
        (".env", b"API_KEY=hidden-secret", "has no connection"),
        (".my.cnf", b"password=hidden-secret\n[client]", "Line 1"),
        (".my.cnf", b"[client\npassword=hidden-secret", "line 1"),
        (".pgpass", b"\nh:1:d:u:hidden-secret\xE9", "not UTF-8 text at line 2"),
    ];
    let desk = Desk::new();
    for (name, bytes, cause) in cases {
        let error = desk.inspect(name, bytes).expect_err(name).message;
        assert!(error.contains(cause) && !error.contains("hidden-secret"), "{name}: {error}");
    }
}

#[test]
fn long_names_are_cut_and_stay_distinct() {
    let host = "a".repeat(90);
    let (_, summary) =
        Desk::new().import(".pgpass", format!("{host}:*:one:u:p\n{host}:*:two:u:p"), None);
    let stem = format!("u@{}", &host[..72]);
    assert_eq!(summary.imported, [stem.clone(), stem + "-2"]);
}

#[test]
fn a_script_keeps_the_line_ends_in_its_strings() {
    for script in ["INSERT INTO t VALUES ('a\rb');\nSELECT 'c\r\nd';\r\n", "SELECT 1\r"] {
        assert_eq!(sluice_app::decode_text(script.as_bytes(), "a.sql").as_deref(), Ok(script));
    }
}
