use std::time::Duration;

use sluice_engines::{Bounds, Collector};
use sluice_testkit::wait_until;
use sluice_types::{Code, Engine};

use crate::{
    client::{Client, failure, lines, within},
    rig::{ENDLESS_ROWS, ENDLESS_WORK, Rig},
};

/// Each role in turn, on a database that has `thousand`.
async fn clients(rig: &impl Rig) -> [Client; 2] {
    rig.make_thousand();
    [rig.reader().await, rig.writer().await]
}

async fn assert_idle_and_usable(rig: &impl Rig, client: &mut Client) {
    assert!(!rig.is_busy(), "the statement still runs");
    assert!(!client.is_closed());
    assert_eq!(client.rows("SELECT COUNT(*) FROM thousand").await, "1000");
}

pub async fn a_cap_never_changes_the_statement<R: Rig>(rig: R) {
    rig.sql("CREATE TABLE score (n INT); INSERT INTO score VALUES (10), (20), (30), (40);");
    let third = match R::ENGINE {
        Engine::SqlServer => "SELECT n FROM score ORDER BY n OFFSET 2 ROWS FETCH NEXT 1 ROWS ONLY",
        _ => "SELECT n FROM score ORDER BY n LIMIT 1 OFFSET 2",
    };
    let cases = [
        (third, 2, "30", false),
        ("SELECT n FROM score ORDER BY n DESC", 2, "40\n30", true),
        ("SELECT n FROM score ORDER BY n", 4, "10\n20\n30\n40", false),
        ("SELECT n FROM score ORDER BY n;", 3, "10\n20\n30", true),
        ("SELECT n FROM score ORDER BY n -- the end", 1, "10", true),
        ("SELECT n FROM score ORDER BY n; -- the end", 1, "10", true),
        ("SELECT n FROM score UNION ALL SELECT 5 ORDER BY 1", 2, "5\n10", true),
        ("WITH s AS (SELECT n FROM score) SELECT SUM(n) FROM s", 1, "100", false),
        ("SELECT n, COUNT(*) FROM score GROUP BY n ORDER BY n", 1, "10|1", true),
        ("SELECT n FROM score", 0, "", true),
    ];
    for mut client in [rig.reader().await, rig.writer().await] {
        for (sql, cap, rows, truncated) in cases {
            let result = client.capped(sql, cap).await;
            assert_eq!((lines(&result).as_str(), result.truncated), (rows, truncated), "{sql}");
        }
        assert_eq!(client.result("SELECT n FROM score").await.rows.len(), 4, "a cap was left set");
    }
}

pub async fn a_cap_ends_the_work_on_the_server(rig: impl Rig) {
    for mut client in clients(&rig).await {
        let result = client.capped(ENDLESS_ROWS, 200).await;
        assert_eq!((result.rows.len(), result.truncated), (200, true));
        assert_idle_and_usable(&rig, &mut client).await;
    }
}

pub async fn a_sink_that_has_had_enough_ends_the_work(rig: impl Rig) {
    for mut client in clients(&rig).await {
        let mut sink = Collector::capped(7_000);
        client.run_into(ENDLESS_ROWS, &Bounds::default(), &mut sink).await.unwrap();
        assert_eq!(sink.into_first().rows.len(), 7_000);
        assert_idle_and_usable(&rig, &mut client).await;
    }
}

pub async fn a_timeout_ends_the_statement(rig: impl Rig) {
    for mut client in clients(&rig).await {
        for sql in [ENDLESS_WORK, ENDLESS_ROWS] {
            let ran = client.run_within(sql, &within(Duration::from_millis(300))).await;
            failure(ran, Code::Timeout, &["0.3 s"]);
            assert_idle_and_usable(&rig, &mut client).await;
        }
    }
}

pub async fn cancel_ends_the_statement(rig: impl Rig) {
    for client in clients(&rig).await {
        let bounds = Bounds::default();
        let running = client.spawn(ENDLESS_WORK, &bounds);
        wait_until("the statement to start", || rig.is_busy());
        bounds.cancel.cancel();
        let (mut client, ran) = running.await.unwrap();
        failure(ran, Code::Cancelled, &[]);
        assert_idle_and_usable(&rig, &mut client).await;
    }
}

pub async fn a_dropped_call_ends_the_statement(rig: impl Rig) {
    for client in clients(&rig).await {
        let running = client.spawn(ENDLESS_WORK, &Bounds::default());
        wait_until("the statement to start", || rig.is_busy());
        running.abort();
        wait_until("the statement to end", || !rig.is_busy());
    }
}

pub async fn a_cancelled_statement_never_starts(rig: impl Rig) {
    let [_, mut writer] = clients(&rig).await;
    let bounds = Bounds::default();
    bounds.cancel.cancel();
    failure(writer.run_within("DELETE FROM thousand", &bounds).await, Code::Cancelled, &[]);
    assert_idle_and_usable(&rig, &mut writer).await;
}

/// The limits sweep across the time that the statement takes, so that some stops race with its end.
pub async fn a_late_cancel_spares_the_next_statement(rig: impl Rig) {
    let [mut reader, mut writer] = clients(&rig).await;
    rig.sql("CREATE TABLE tally (n INT);");
    let mut reported = 0;
    for micros in (0..4_000).step_by(160) {
        let bounds = within(Duration::from_micros(micros));
        match reader.run_within("SELECT SUM(n) FROM thousand", &bounds).await {
            Ok(ran) => assert_eq!(lines(&ran.into_first()), "500500"),
            Err(error) => assert_eq!(error.code, Code::Timeout, "{error}"),
        }
        assert_eq!(reader.rows("SELECT COUNT(*) FROM thousand").await, "1000");

        match writer.run_within("INSERT INTO tally SELECT MAX(n) FROM thousand", &bounds).await {
            Ok(_) => reported += 1,
            Err(error) => assert_eq!(error.code, Code::Timeout, "{error}"),
        }
        assert_eq!(writer.rows("SELECT COUNT(*) FROM tally").await, reported.to_string());
    }
}

pub async fn a_long_result_comes_whole_and_in_order(rig: impl Rig) {
    let sql =
        "SELECT (a.n - 1) * 1000 + b.n FROM thousand a, thousand b WHERE a.n <= 20 ORDER BY 1";
    let expected: Vec<String> = (1..=20_000).map(|n| n.to_string()).collect();
    for mut client in clients(&rig).await {
        assert!(client.rows(sql).await == expected.join("\n"));
    }
}
