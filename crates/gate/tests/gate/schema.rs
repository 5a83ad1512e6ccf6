//! The tools that inspect a schema.

use serde_json::{Value, json};
use sluice_types::{Engine, Sharing};

use crate::world::{World, on_both_engines};

on_both_engines!(
    a_search_ranks_names_above_columns,
    awkward_names_are_described_and_previewed,
    a_preview_pages_in_key_order
);

async fn tool(world: &World, name: &str, table: &str) -> Value {
    world.reply(&world.assistant(), json!({ "tool": name, "table": table })).await
}

async fn a_search_ranks_names_above_columns(world: World) {
    world.sql("CREATE TABLE card (account_id integer REFERENCES account); CREATE TABLE account_history (at text); CREATE TABLE branch (city text);");
    let found = world
        .reply(&world.assistant(), json!({ "tool": "search_schema", "text": "Accounts" }))
        .await;
    let names: Vec<_> =
        found["matches"].as_array().unwrap().iter().map(|found| &found["name"]).collect();
    assert_eq!(names, ["account", "account_history", "card"]);
    assert_eq!(
        tool(&world, "describe", "account").await["referenced_by"][0]["from"]["table"],
        "card"
    );
}

async fn awkward_names_are_described_and_previewed(world: World) {
    for name in ["v2.Stock", "group", "订单", "a\"b; --"] {
        let quoted = format!("\"{}\"", name.replace('"', "\"\""));
        world.sql(&format!("CREATE TABLE {quoted} (n integer); INSERT INTO {quoted} VALUES (1);"));
        for spelling in [name, &quoted, &format!("@{name}")] {
            assert_eq!(tool(&world, "describe", spelling).await["name"], name);
            assert_eq!(tool(&world, "preview", spelling).await["row_count"], 1, "{spelling}");
        }
    }
    assert!(
        tool(&world, "describe", "nothing").await["message"]
            .as_str()
            .unwrap()
            .contains("search_schema")
    );
}

async fn a_preview_pages_in_key_order(world: World) {
    world.sql("WITH RECURSIVE n(i) AS (SELECT 60 UNION ALL SELECT i - 1 FROM n WHERE i > 4) INSERT INTO account (id) SELECT i FROM n;");
    world.set(|rules| rules.sharing = Sharing::All);
    for (page, first, count) in [(1, 1, 50), (2, 51, 10)] {
        let reply = world
            .reply(
                &world.assistant(),
                json!({ "tool": "preview", "table": "account", "page": page }),
            )
            .await;
        assert_eq!(
            [&reply["rows"][0][0], &reply["row_count"], &reply["truncated"]],
            [&json!(first), &json!(count), &json!(page == 1)]
        );
    }
}

#[tokio::test]
async fn a_name_in_two_other_schemas_must_be_qualified() {
    let Some(world) = World::on(Engine::Postgres) else { return };
    world.sql("CREATE SCHEMA east; CREATE SCHEMA west; CREATE TABLE east.branch (a int); CREATE TABLE west.branch (b int)");
    assert!(
        tool(&world, "describe", "branch").await["message"]
            .as_str()
            .unwrap()
            .contains("east.branch")
    );
    assert_eq!(tool(&world, "describe", "west.branch").await["columns"][0]["name"], "b");
}

#[tokio::test]
async fn the_list_of_connections_has_no_credentials() {
    let Some(world) = World::on(Engine::Postgres) else { return };
    let listed = world.reply(&world.assistant(), json!({ "tool": "list_connections" })).await;
    assert!(listed["connections"][0]["version"].as_str().unwrap().starts_with("PostgreSQL"));
    assert!(
        !listed.to_string().contains(sluice_testkit::Postgres::PASSWORD)
            && !listed.to_string().contains("127.0.0.1")
    );
}
