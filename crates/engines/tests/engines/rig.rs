//! What an engine gives the conformance suite.

use sluice_engines::{Role, parse_address, quote_name};
use sluice_types::{Engine, Secrets, Target};

use crate::client::Client;

/// An empty database of a test's own, and the engine's own view of it.
pub trait Rig {
    const ENGINE: Engine;
    /// A type for short text in any script, as CREATE TABLE spells it.
    const TEXT: &str = "VARCHAR(100)";
    /// A type, a literal of it, and that value as the engine's own client prints it.
    const VALUES: &[(&str, &str, &str)];
    /// A query on `secret (word)` that compiles, then fails with an error that quotes the word.
    const FAILS_ON_A_VALUE: &str;

    /// Logs in with every privilege.
    fn url(&self) -> String;

    /// Where a table with a bare name is made.
    fn schema(&self) -> String;

    /// Runs a script in the engine's own client. Gives a line for each row, with `|` between
    /// cells and `NULL` for NULL.
    fn sql(&self, script: &str) -> String;

    /// Whether the engine itself says that one of Sluice's statements runs in this database.
    fn is_busy(&self) -> bool;

    /// A string literal that keeps every character.
    fn literal(text: &str) -> String {
        format!("'{}'", text.replace('\'', "''"))
    }

    fn quote(name: &str) -> String {
        quote_name(Self::ENGINE, name)
    }

    fn address(&self) -> (Target, Secrets) {
        parse_address(&self.url()).unwrap()
    }

    async fn reader(&self) -> Client {
        Client::open(&self.url(), Role::Reader).await.unwrap()
    }

    async fn writer(&self) -> Client {
        Client::open(&self.url(), Role::Writer).await.unwrap()
    }

    /// Makes `thousand (n)`, which holds 1 to 1,000.
    fn make_thousand(&self) {
        let rows: Vec<String> = (1..=1000).map(|n| format!("({n})")).collect();
        let rows = rows.join(",");
        self.sql(&format!("CREATE TABLE thousand (n INT); INSERT INTO thousand VALUES {rows};"));
    }
}

/// The same, for an engine that has logins and a network.
pub trait ServerRig: Rig {
    /// A statement that succeeds with a notice or warning that contains `sluice-notice`.
    const NOTICE: &str;

    /// Makes a login that may read this one table and nothing else. Its name is new to the server
    /// and starts with `prefix`. Gives the name.
    fn limited_login(&self, prefix: &str, password: &str, table: &str) -> String;

    /// Ends every session of Sluice's in this database, and waits until they are gone.
    fn end_sessions(&self);

    /// The names that the clients of this database gave the server.
    fn client_names(&self) -> String;
}

/// Gives 10^12 rows. They are wide, or a stop would leave a million to read in the socket's buffers.
pub const ENDLESS_ROWS: &str = "SELECT a.n, \
    '........................................................................................ \
     ........................................................................................' \
    FROM thousand a, thousand b, thousand c, thousand d";
/// Works through 10^12 rows before it gives one.
pub const ENDLESS_WORK: &str =
    "SELECT MAX(a.n + b.n + c.n + d.n) FROM thousand a, thousand b, thousand c, thousand d";
