//! A statement's text, kept together with what the proof made of it.

use sluice_proof::{CatalogProof, Judgement};
use sluice_types::{Code, Dialect, Error, Judged, Result, Verdict};

pub const MAX_SCRIPT_BYTES: usize = 64 << 20;

#[derive(Debug, Clone)]
pub(crate) struct Statement {
    pub sql: String,
    pub text: Judgement,
    /// The text's verdict, until the catalog proof has had its say.
    pub verdict: Verdict,
    dialect: Dialect,
}

impl Statement {
    pub fn new(dialect: Dialect, sql: &str) -> Self {
        let text = sluice_proof::judge(dialect, sql);
        Self { sql: sql.to_owned(), verdict: text.verdict.clone(), text, dialect }
    }

    /// At least one. A batch that ends in `GO n` appears n times.
    pub fn split(dialect: Dialect, script: &str) -> Result<Vec<Self>> {
        let too_long =
            || Error::new(Code::Limit, "A script may be at most 64 MiB. Split it into parts.");
        if script.len() > MAX_SCRIPT_BYTES {
            return Err(too_long());
        }
        let pieces = sluice_proof::split(dialect, script)?;
        if pieces.iter().map(|piece| piece.range.len() * piece.repeat as usize).sum::<usize>()
            > MAX_SCRIPT_BYTES
        {
            return Err(too_long());
        }
        if pieces.is_empty() {
            return Err(Error::new(
                Code::BadInput,
                "There is no statement here, only space or comments.",
            ));
        }
        let repeated = |piece: sluice_proof::Piece| {
            std::iter::repeat_n(Self::new(dialect, &script[piece.range]), piece.repeat as usize)
        };
        Ok(pieces.into_iter().flat_map(repeated).collect())
    }

    /// `None` when no catalog could make it a read.
    pub fn catalog_proof(&self, trusted: Vec<String>) -> Option<CatalogProof> {
        CatalogProof::start(self.dialect, &self.sql, &self.text, trusted)
    }

    /// Takes the proof's verdict, and tells a hold (`None`) from a result or a failure.
    pub fn settle<T>(&mut self, proof: &CatalogProof, outcome: Result<T>) -> Result<Option<T>> {
        self.verdict = proof.verdict();
        match outcome {
            Err(error) if matches!(error.code, Code::Doubtful | Code::NotARead) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    pub fn judged(&self) -> Judged {
        Judged { sql: self.sql.clone(), verdict: self.verdict.clone() }
    }
}

/// Each statement of a script with its text verdict. A script that cannot be split is judged whole.
pub fn judge_text(dialect: Dialect, script: &str) -> Vec<Judged> {
    split_for_badges(dialect, script).iter().map(Statement::judged).collect()
}

pub(crate) fn split_for_badges(dialect: Dialect, script: &str) -> Vec<Statement> {
    Statement::split(dialect, script).unwrap_or_else(|_| vec![Statement::new(dialect, script)])
}
