use std::time::Duration;

use sluice_types::Code;

use super::PostgresRig;
use crate::{
    client::{Client, failure, lines, within},
    relay::Relay,
    rig::Rig,
};

#[tokio::test]
async fn statements_that_refuse_a_transaction_run() {
    let Some(rig) = PostgresRig::new() else { return };
    rig.sql(
        "CREATE TABLE t (n int);
         CREATE PROCEDURE steps(INOUT last int) LANGUAGE plpgsql AS
           $$ BEGIN INSERT INTO t VALUES (1); COMMIT; INSERT INTO t VALUES (2); last := 2; END $$",
    );
    let mut writer = rig.writer().await;
    for sql in ["VACUUM t", "CREATE INDEX CONCURRENTLY ON t (n)", "LISTEN news", "NOTIFY news", ""]
    {
        assert_eq!(writer.result(sql).await.affected, None, "{sql}");
    }
    assert_eq!(writer.rows("CALL steps(NULL)").await, "2");
    assert_eq!(writer.result("CREATE TABLE u AS TABLE t").await.affected, Some(2));
}

#[tokio::test]
async fn a_write_with_its_rows_cut_is_done_whole_and_counted() {
    let Some(rig) = PostgresRig::new() else { return };
    rig.sql("CREATE TABLE t AS SELECT n FROM generate_series(1, 12000) n");
    let mut writer = rig.writer().await;
    let result = writer.capped("-- all of them\nUPDATE t SET n = -n RETURNING n", 3).await;
    assert_eq!((result.rows.len(), result.truncated, result.affected), (3, true, Some(12_000)));
    assert_eq!(rig.sql("SELECT max(n) FROM t"), "-1");

    let nested = "WITH one AS (SELECT 1) UPDATE t SET n = -n RETURNING n";
    assert_eq!(writer.result(nested).await.affected, Some(12_000));
    assert!(writer.capped("WITH d AS (DELETE FROM t RETURNING n) TABLE d", 3).await.truncated);
    assert_eq!(rig.sql("SELECT count(*) FROM t"), "0");
}

#[tokio::test]
async fn a_write_that_times_out_while_giving_rows_is_undone() {
    let Some(rig) = PostgresRig::new() else { return };
    rig.make_thousand();
    let sql = format!("WITH d AS (DELETE FROM thousand) {}", crate::rig::ENDLESS_ROWS);
    let mut writer = rig.writer().await;
    failure(writer.run_within(&sql, &within(Duration::from_millis(200))).await, Code::Timeout, &[]);
    assert_eq!(writer.rows("SELECT count(*) FROM thousand").await, "1000");
}

#[tokio::test]
async fn copy_gives_its_lines_and_asks_for_no_input() {
    for rig in [PostgresRig::new(), PostgresRig::pooled()].into_iter().flatten() {
        rig.make_thousand();
        let mut writer = rig.writer().await;
        let result = writer.capped("COPY thousand TO STDOUT", 2).await;
        assert_eq!((lines(&result).as_str(), result.truncated), ("1\n2", true));
        failure(writer.run("COPY thousand FROM STDIN").await, Code::SqlFailed, &["use INSERT"]);
        assert_eq!(writer.rows("SELECT count(*) FROM thousand").await, "1000");
    }
}

#[tokio::test]
async fn a_commit_that_did_not_commit_says_so() {
    let Some(rig) = PostgresRig::new() else { return };
    rig.sql("CREATE TABLE t (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)");
    let (mut writer, twice) = (rig.writer().await, "INSERT INTO t VALUES (1), (1)");
    failure(writer.run(twice).await, Code::SqlFailed, &["duplicate key"]);

    writer.begin().await.unwrap();
    writer.result(twice).await;
    failure(writer.commit().await, Code::SqlFailed, &["duplicate key"]);

    writer.begin().await.unwrap();
    writer.result("INSERT INTO t VALUES (1)").await;
    failure(writer.run("SELECT 1 / 0").await, Code::SqlFailed, &["division"]);
    failure(writer.schemas().await, Code::SqlFailed, &["ROLLBACK"]);
    failure(writer.commit().await, Code::SqlFailed, &["nothing was committed"]);
    assert_eq!(writer.rows("SELECT count(*) FROM t").await, "0");
}

#[tokio::test]
async fn settings_stay_for_the_session_except_how_text_is_read() {
    let Some(rig) = PostgresRig::new() else { return };
    let mut writer = rig.writer().await;
    writer.result("SET TIME ZONE 'Asia/Tokyo'").await;
    for sql in ["SET standard_conforming_strings = off", "SET client_encoding = 'SJIS'"] {
        // Newer servers refuse the first themselves.
        let Ok(ran) = writer.run(sql).await else { continue };
        assert!(ran.notices.concat().contains("set it back"), "{sql}");
    }
    let sql = r"SELECT '订\', timestamptz 'epoch'";
    assert_eq!(writer.rows(sql).await, r"订\|1970-01-01 09:00:00+09");
}

#[tokio::test]
async fn a_mistake_has_its_place_and_the_hint() {
    let Some(rig) = PostgresRig::new() else { return };
    rig.sql("CREATE TABLE t (word text)");
    let (mut reader, sql) = (rig.reader().await, "SELECT '订单', wrd FROM t");
    assert_eq!(failure(reader.run(sql).await, Code::SqlInvalid, &["HINT"]).position, Some(13));
    assert_eq!(failure(reader.plan(sql).await, Code::SqlInvalid, &[]).position, Some(13));
    for mut client in [reader, rig.writer().await] {
        failure(client.run("SELECT $1::int").await, Code::SqlInvalid, &["parameter"]);
        failure(client.run("SELECT 1 \0 WHERE false").await, Code::BadInput, &[]);
        assert_eq!(client.rows("SELECT 1").await, "1");
    }
}

#[tokio::test]
async fn notices_come_from_preparing_from_running_and_from_the_commit() {
    let Some(rig) = PostgresRig::new() else { return };
    rig.sql(
        "CREATE FUNCTION warns() RETURNS int LANGUAGE plpgsql AS
           $$ BEGIN RAISE WARNING 'careful' USING HINT = 'look'; RETURN 1; END $$;
         CREATE FUNCTION late() RETURNS trigger LANGUAGE plpgsql AS
           $$ BEGIN RAISE NOTICE 'at the end'; RETURN NULL; END $$;
         CREATE TABLE t (n int);
         CREATE CONSTRAINT TRIGGER late AFTER INSERT ON t INITIALLY DEFERRED
           FOR EACH ROW EXECUTE FUNCTION late()",
    );
    let sql = format!("SELECT warns() AS {}", "x".repeat(70));
    for mut client in [rig.reader().await, rig.writer().await] {
        let notices = client.run(&sql).await.unwrap().notices;
        assert!(notices[0].contains("will be truncated"), "{notices:?}");
        assert_eq!(notices[1..], ["WARNING: careful\nHINT: look"]);
    }
    let ran = rig.writer().await.run("INSERT INTO t VALUES (1)").await.unwrap();
    assert_eq!(ran.notices, ["NOTICE: at the end"]);
}

#[tokio::test]
async fn a_plan_keeps_a_folded_value_out_of_its_outline() {
    let Some(rig) = PostgresRig::new() else { return };
    rig.sql(
        "CREATE TABLE secret (word text PRIMARY KEY); INSERT INTO secret VALUES (E'hunter2\\n-> Scan');
         CREATE FUNCTION peek() RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT word FROM secret'",
    );
    let plan = rig.reader().await.plan("SELECT * FROM secret WHERE word = peek()").await.unwrap();
    assert!(plan.full.contains("hunter2"));
    let (step, numbers) = plan.outline.split_once("  (cost=").unwrap();
    assert_eq!(step, "Index Only Scan using secret_pkey on secret");
    assert!(numbers.ends_with(" rows=1)") && !numbers.contains('\n'), "{numbers}");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_stop_that_the_server_never_confirms_closes_the_session_and_says_so() {
    let Some(rig) = PostgresRig::new() else { return };
    let (mut target, secrets) = rig.address();
    let relay = Relay::before(&mut target, "127.0.0.1").await.unwrap();
    let mut reader = Client::reach(&target, &secrets).await.unwrap();
    relay.go_silent();
    let ran = reader.run_within("SELECT 1", &within(Duration::from_millis(50))).await;
    failure(ran, Code::Timeout, &["did not confirm"]);
    assert!(reader.is_closed());
}
