//! What holds for any text at all. The fuzz target checks the same.

use sluice_proof::{Shape, judge, split, without_literals, without_passwords};
use sluice_types::Dialect;

pub fn check(dialect: Dialect, sql: &str) {
    let judgement = judge(dialect, sql);
    let verdict = &judgement.verdict;
    assert_ne!(verdict.reason, "syntax.parser_failed", "{dialect}: {sql:?}");
    assert!(verdict.position <= Some(sql.chars().count()), "{dialect}: {sql:?}");

    let pieces = split(dialect, sql).unwrap_or_default();
    let mut end = 0;
    for piece in &pieces {
        let text = sql.get(piece.range.clone()).unwrap_or_default();
        assert!(piece.range.start >= end && !text.is_empty(), "{dialect}: {sql:?}");
        end = piece.range.end;
    }
    if verdict.is_read() {
        assert_eq!(pieces.len(), 1, "{dialect}: {sql:?}");
        assert!(
            judge(dialect, &sql[pieces[0].range.clone()]).verdict.is_read(),
            "{dialect}: {sql:?}"
        );
        assert!(judgement.reach.functions.iter().all(|call| call.builtin), "{dialect}: {sql:?}");
        assert_eq!(judgement.shape, Shape::default(), "{dialect}: {sql:?}");
        assert!(judgement.written.is_empty(), "{dialect}: {sql:?}");
    }
    without_literals(dialect, sql);
    without_passwords(dialect, sql);
}
