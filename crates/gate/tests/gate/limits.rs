use serde_json::json;
use sluice_types::Sharing;

use crate::world::{ENDLESS, World, on_both_engines, query};

on_both_engines!(
    rows_are_capped_and_the_reply_says_so,
    a_slow_read_times_out_and_the_next_one_works
);

fn counting(to: u32, columns: &str) -> String {
    format!(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {to}) SELECT {columns} FROM n"
    )
}

async fn rows_are_capped_and_the_reply_says_so(world: World) {
    for (rows, asked, given) in [
        (200, None, 200),
        (201, None, 200),
        (1000, Some(1000), 1000),
        (2_000_000_000, Some(9999), 1000),
    ] {
        let request = json!({ "tool": "query", "sql": counting(rows, "i"), "max_rows": asked });
        let reply = world.reply(&world.assistant(), request).await;
        assert_eq!(
            (&reply["row_count"], &reply["truncated"]),
            (&json!(given), &json!(rows > given)),
            "{rows}"
        );
    }
}

async fn a_slow_read_times_out_and_the_next_one_works(world: World) {
    world.set(|rules| rules.timeout_seconds = 1);
    assert_eq!(world.reply(&world.assistant(), query(ENDLESS)).await["error"], "sql.timeout");
    world.await_running(0).await;
    world.set(|rules| rules.timeout_seconds = 60);
    assert_eq!(world.reply(&world.assistant(), query("SELECT 1")).await["row_count"], 1);
}

#[tokio::test]
async fn a_long_cell_and_a_long_reply_are_cut_visibly_and_stay_json() {
    let world = World::sqlite();
    world.set(|rules| rules.sharing = Sharing::All);
    let reply = world
        .reply(&world.assistant(), query(&counting(200, "replace(hex(zeroblob(2500)), '0', 'é')")))
        .await;
    let cell = reply["rows"][0][0].as_str().unwrap();
    assert_eq!(cell.chars().count(), 2000);
    assert!(cell.ends_with("[cut; 5000 characters in all]"));
    assert_eq!(reply["truncated"], true);
    assert!((60_000..=64_000).contains(&reply.to_string().chars().count()));
}

#[tokio::test]
async fn a_statement_over_one_mebibyte_is_refused_by_name() {
    let world = World::sqlite();
    let of_length = |bytes: usize| query(&format!("SELECT length('{}')", "x".repeat(bytes - 17)));
    assert_eq!(world.reply(&world.assistant(), of_length(1 << 20)).await["row_count"], 1);
    let refused = world.reply(&world.assistant(), of_length((1 << 20) + 1)).await;
    assert!(refused["message"].as_str().unwrap().contains("1 MiB"));
}

#[tokio::test]
async fn a_fifth_statement_at_once_is_refused() {
    let world = World::sqlite();
    let calls: Vec<_> = (0..4).map(|_| world.call(&world.assistant(), query(ENDLESS))).collect();
    let fifth = async {
        let reply = world.reply(&world.assistant(), query("SELECT 1")).await;
        calls.iter().for_each(|call| call.cancel.cancel());
        reply
    };
    let four = futures_util::future::join_all(calls.iter().map(|call| world.gate.serve(call)));
    assert_eq!(tokio::join!(biased; four, fifth).1["error"], "input.limit");
    assert_eq!(world.reply(&world.assistant(), query("SELECT 1")).await["row_count"], 1);
}

#[tokio::test]
async fn a_description_too_long_for_a_reply_keeps_its_short_parts_and_stays_json() {
    let world = World::sqlite();
    let columns: Vec<_> =
        (0..1600).map(|at| format!("a_rather_long_column_name_{at} text")).collect();
    let quotes = "\"".repeat(70_000);
    world.sql(&format!(
        "CREATE TABLE wide (id integer PRIMARY KEY, {}); CREATE VIEW wordy AS SELECT '{quotes}' AS q;",
        columns.join(", ")
    ));
    for (table, mark) in [("wide", "[cut; 1601 items in all]"), ("wordy", "characters in all]")] {
        let reply =
            world.reply(&world.assistant(), json!({ "tool": "describe", "table": table })).await;
        assert_eq!(reply["name"], table);
        assert!(reply.to_string().contains(mark), "{table}");
        assert!((60_000..=64_000).contains(&reply.to_string().chars().count()), "{table}");
    }
}
