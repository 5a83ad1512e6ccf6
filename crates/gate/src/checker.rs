//! Both proofs against a database named by URL, with no data folder. Runs nothing.

use sluice_engines::{Bounds, Opening, Role, Session};
use sluice_types::{Dialect, Result, Scope, Verdict};

use crate::statement::Statement;

pub struct Checker {
    session: Box<dyn Session>,
    dialect: Dialect,
}

impl Checker {
    pub async fn connect(url: &str) -> Result<Self> {
        let (target, secrets) = sluice_engines::parse_address(url)?;
        let opening = Opening {
            role: Role::Reader,
            scope: Scope::default(),
            client_name: "Sluice (check)".into(),
        };
        let session = sluice_engines::connect(&target, &secrets, &opening).await?;
        Ok(Self { session, dialect: target.engine.dialect() })
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub async fn check(&mut self, sql: &str) -> Result<Verdict> {
        let mut statement = Statement::new(self.dialect, sql);
        if let Some(mut proof) = statement.catalog_proof(Vec::new()) {
            let examined = self.session.examine(&mut proof, &Bounds::default()).await;
            statement.settle(&proof, examined)?;
        }
        Ok(statement.verdict)
    }
}
