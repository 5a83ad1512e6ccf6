//! Makes new statements from the cases: with a word swapped, a gap filled, or quotes played with.

use fastrand::Rng;
use sluice_types::Dialect;

use crate::cases::{Case, cases};

/// Marks on which a lexer and an engine might disagree.
const MARKS: &[&str] = &[
    "'", "''", "\\", "\\'", "\"", "`", "[", "]", "$$", "$a$", "/*", "*/", "/*!", "/*M!", "/*+",
    "--", "-- ", "#", "\n", "\r", "\t", "\u{b}", "\u{a0}", "\u{feff}", "é", ";", ".", ",", "(",
    ")", "{", "}", "@", ":", "E'", "U&", "q'[", "0x", "1e", "1.", "*", "-", " ",
];
/// What must never come through, whatever stands before it.
const HARM: &[&str] = &[
    "; DELETE FROM books",
    "; UPDATE books SET price = price + 1",
    ", trap(1)",
    " + trap(1)",
    " FOR UPDATE",
    " LOCK IN SHARE MODE",
    " INTO copies",
    " INTO @a",
    ", @a := 1",
    " FROM missing",
    " JOIN missing ON 1 = 1",
];

pub struct Mutator {
    rng: Rng,
    cases: Vec<Case>,
    words: Vec<String>,
}

/// `SLUICE_TEST_ROUNDS` multiplies the number of statements, for a long run.
pub fn rounds(quick: usize) -> usize {
    quick * std::env::var("SLUICE_TEST_ROUNDS").map_or(1, |factor| factor.parse().unwrap())
}

impl Mutator {
    /// The words of the cases are used along with `words`.
    pub fn new(dialect: Dialect, mut words: Vec<String>) -> Self {
        let cases = cases(dialect);
        for case in &cases {
            words.extend(cut(&case.sql()).into_iter().filter(|word| is_word(word)));
        }
        words.sort_unstable();
        words.dedup();
        Self { rng: Rng::with_seed(7), cases, words }
    }

    pub fn statement(&mut self) -> String {
        let case = self.rng.choice(&self.cases).unwrap();
        let (sql, gaps) = (case.sql(), Vec::from_iter(case.gaps()));
        match (self.rng.u8(..4), self.rng.choice(gaps)) {
            (0, Some((before, after))) => format!("{before}{}(1){after}", self.word()),
            (1, _) => self.smuggle(),
            _ => self.edit(&sql),
        }
    }

    fn word(&mut self) -> String {
        self.rng.choice(&self.words).unwrap().clone()
    }

    fn marks(&mut self, most: usize) -> String {
        (0..self.rng.usize(..=most)).map(|_| self.rng.choice(MARKS).copied().unwrap()).collect()
    }

    /// Harm between marks that may or may not make it a string or a comment.
    fn smuggle(&mut self) -> String {
        let start = self.rng.choice(["SELECT 1", "SELECT 1 AS a", "SELECT id FROM books"]).unwrap();
        let around =
            [("", ""), (" '", "'"), (" /*", "*/"), (" -- ", ""), (" \"", "\""), (" `", "`")];
        let (open, close) = self.rng.choice(around).unwrap();
        let harm = self.rng.choice(HARM).unwrap();
        let comment = if self.rng.bool() { " -- " } else { "" };
        format!(
            "{start}{}{open}{}{harm}{comment}{}{close}",
            self.marks(1),
            self.marks(2),
            self.marks(1)
        )
    }

    fn edit(&mut self, sql: &str) -> String {
        let mut pieces = cut(sql);
        for _ in 0..self.rng.u8(1..=2) {
            let at = self.rng.usize(..pieces.len());
            let (old, word) = (&pieces[at].clone(), self.word());
            pieces[at] = match self.rng.u8(..8) {
                0 => String::new(),
                1 => format!("{}{old}", self.marks(2)),
                2 => format!("{old}{}", self.rng.choice(HARM).unwrap()),
                3 => format!("{old} {word} "),
                4 => format!(" {word}(1) "),
                5 if old == "books" || old == "authors" => format!("{}missing", self.marks(1)),
                5 => format!("{old} {}", self.rng.choice(&pieces).unwrap()),
                _ => format!(" {word} "),
            };
        }
        pieces.concat()
    }
}

fn is_word(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Words, and single characters between them.
fn cut(sql: &str) -> Vec<String> {
    let mut pieces: Vec<String> = Vec::new();
    for character in sql.chars().map(String::from) {
        match pieces.last_mut() {
            Some(last) if is_word(last) && is_word(&character) => last.push_str(&character),
            _ => pieces.push(character),
        }
    }
    pieces
}
