//! Random queries, on two databases that differ only in their sensitive values.

use fastrand::Rng;
use sluice_types::Finding;

use crate::office::{Office, SECRETS, Server, holds_sensitive, on_each_server, parsed, query};

const QUERIES: u64 = 80;

/// Every table has the columns `a`, `b` and `c`, all numbers.
struct Writer {
    rng: Rng,
    tables: usize,
}

impl Writer {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.rng.usize(..choices.len())].to_owned()
    }

    fn column(&mut self, tables: &[String]) -> String {
        format!("{}.{}", tables[self.rng.usize(..tables.len())], self.pick(&["a", "b", "c"]))
    }

    fn value(&mut self, tables: &[String], depth: u8) -> String {
        let column = self.column(tables);
        match self.rng.u8(..14) {
            0 => format!("{column} % 7"),
            1 => format!("coalesce({column}, {})", self.column(tables)),
            2 => format!("CASE WHEN {} THEN 1 ELSE 0 END", self.test(tables, 0)),
            3 if depth > 0 => {
                let (table, name) = self.table(depth - 1);
                let test = self.test(&[tables, std::slice::from_ref(&name)].concat(), 0);
                format!("(SELECT sum({}) FROM {table} WHERE {test})", self.column(&[name]))
            }
            4 => format!("nullif({column} % 2, 0)"),
            _ => column,
        }
    }

    /// Half of them are on `a`, which is seldom sensitive, so that many results are shown.
    fn test(&mut self, tables: &[String], depth: u8) -> String {
        let column = if self.rng.bool() { format!("{}.a", tables[0]) } else { self.column(tables) };
        match self.rng.u8(..7) {
            0 => format!("{column} IS NOT NULL"),
            1 => format!("{column} = {}", self.pick(&["1", "7731001"])),
            2 => format!("{column} % 3 = 1"),
            3 => format!("{column} <= {}", self.column(tables)),
            4 => format!("({} OR NOT {})", self.test(tables, 0), self.test(tables, 0)),
            5 if depth > 0 => {
                let (table, name) = self.table(depth - 1);
                format!("{column} IN (SELECT {} FROM {table})", self.column(&[name]))
            }
            _ => format!("{column} < 7731020"),
        }
    }

    fn table(&mut self, depth: u8) -> (String, String) {
        self.tables += 1;
        let name = format!("t{}", self.tables);
        let query = match self.rng.u8(..4) {
            0 | 1 if depth > 0 => self.query(depth - 1),
            _ => self.pick(&[
                "SELECT id AS a, salary AS b, length(name) AS c FROM customer",
                "SELECT id AS a, salary % 100 AS b, length(city) AS c FROM customer",
                "SELECT id AS a, length(loud) AS b, length(address) AS c FROM contact",
                "SELECT total AS a, id AS b, customer_id AS c FROM orders",
            ]),
        };
        (format!("({query}) {name}"), name)
    }

    fn select(&mut self, depth: u8) -> String {
        let (mut from, name) = self.table(depth);
        let mut tables = vec![name];
        if self.rng.u8(..4) == 0 {
            let (other, name) = self.table(depth);
            tables.push(name);
            from += &match self.rng.u8(..3) {
                0 => format!(" JOIN {other} USING ({})", self.pick(&["a", "b", "c"])),
                _ => format!(" LEFT JOIN {other} ON {}", self.test(&tables, 0)),
            };
        }
        if self.rng.u8(..3) == 0 {
            from += &format!(" WHERE {}", self.test(&tables, depth));
        }
        // Often sensitive, so that many results have something to mask.
        let second = format!("{}.b", tables[0]);
        let [x, y, z] = [(); 3].map(|()| self.column(&tables));
        match self.rng.u8(..9) {
            0 => format!("SELECT {}.* FROM {from}", tables[0]),
            1 => format!("SELECT {x} AS a, count(*) AS b, max({y}) AS c FROM {from} GROUP BY 1"),
            2 => format!("SELECT {x} a, {y} b, rank() OVER (ORDER BY {z}, {x}, {y}) c FROM {from}"),
            3 | 4 => format!("SELECT {x} AS a, {second} AS b, {y} AS c FROM {from}"),
            5 => format!("SELECT DISTINCT {x} AS a, {y} AS b, 0 AS c FROM {from}"),
            _ => {
                let [a, b, c] = [(); 3].map(|()| self.value(&tables, depth));
                format!("SELECT {a} AS a, {b} b, {c} AS c FROM {from}")
            }
        }
    }

    fn query(&mut self, depth: u8) -> String {
        let select = self.select(depth);
        match self.rng.u8(..10) {
            0 | 1 => {
                let operator = self.pick(&["UNION ALL", "UNION ALL", "UNION", "EXCEPT"]);
                format!("{select} {operator} {}", self.select(0))
            }
            2 => {
                format!("{select} ORDER BY {} DESC LIMIT 3", self.pick(&["1", "2", "3", "a", "b"]))
            }
            3 => format!("WITH w(c, a, b) AS ({select}) SELECT a, b, c FROM w"),
            _ => select,
        }
    }
}

on_each_server!(sensitive_values_never_change_what_is_shown);

async fn sensitive_values_never_change_what_is_shown(server: Server) {
    let [Some(office), Some(twin)] = SECRETS.map(|it| Office::with_secrets(server, it)) else {
        return;
    };
    let (mut shown, mut shown_beside_a_difference) = (0, 0);
    for seed in 0..QUERIES {
        let sql =
            Writer { rng: Rng::with_seed(seed), tables: 0 }.query(1 + u8::from(seed % 3 == 0));
        let mut answers = Vec::new();
        for it in [&office, &twin] {
            let finding = it.find(&it.newcomer(), query(&sql)).await;
            let reply = it.gate.disclose(&it.agent, &finding);
            let Finding::Rows { result, .. } = finding else { panic!("{sql}\n{finding:?}") };
            assert!(!holds_sensitive(&parsed(&reply)["rows"].to_string()), "{sql}\n{}", reply.text);
            assert!(!reply.text.contains("cannot trace its form"), "{sql}\n{}", reply.text);
            answers.push((parsed(&reply)["rows"].take(), result.rows));
        }
        assert_eq!(answers[0].0, answers[1].0, "seed {seed}: {sql}");
        let has_values = answers[0].0.is_array();
        shown += u64::from(has_values);
        shown_beside_a_difference += u64::from(has_values && answers[0].1 != answers[1].1);
    }
    println!(
        "{server:?}: {shown} of {QUERIES} shown, {shown_beside_a_difference} of them differing"
    );
    assert!(shown > QUERIES / 3 && shown_beside_a_difference > QUERIES / 10);
}
