use sluice_engines::{ObjectFilter, page_query};
use sluice_types::{Engine, ObjectKind};

use super::PostgresRig;
use crate::rig::Rig;

#[tokio::test]
async fn partitions_sit_under_their_table() {
    let Some(rig) = PostgresRig::new() else { return };
    rig.sql(
        "CREATE TABLE visit (site text PRIMARY KEY) PARTITION BY LIST (site);
         CREATE TABLE visit_a PARTITION OF visit FOR VALUES IN ('a');
         CREATE TABLE visit_b PARTITION OF visit FOR VALUES IN ('b');
         CREATE TABLE remark (site text REFERENCES visit);
         INSERT INTO visit VALUES ('a'), ('b'); ANALYZE visit",
    );
    let mut reader = rig.reader().await;
    let listing = reader.listing("public").await;
    let parents: Vec<_> =
        listing.iter().map(|it| (&*it.name, it.partition_of.as_deref())).collect();
    let part = Some("visit");
    assert_eq!(parents, [("remark", None), ("visit", None), ("visit_a", part), ("visit_b", part)]);

    let visit = reader.described("public", "visit").await;
    assert_eq!(visit.partitions, ["visit_a", "visit_b"]);
    assert_eq!((visit.referenced_by.len(), listing[2].estimated_rows), (1, Some(1)));
    let page = page_query(Engine::Postgres, &visit.object, &visit.primary_key, 50, 0);
    assert_eq!(reader.rows(&page).await, "a\nb");
    assert_eq!(reader.described("public", "remark").await.foreign_keys.len(), 1);
    assert_eq!(reader.search(&["visit".to_owned()], None, 10).await.unwrap().len(), 1);
}

#[tokio::test]
async fn a_table_shows_comments_labels_generated_columns_and_triggers() {
    let Some(rig) = PostgresRig::new() else { return };
    rig.sql(
        r#"CREATE SCHEMA "销售.2024"; SET search_path = "销售.2024";
           CREATE TYPE mood AS ENUM ('sad', 'a "b"');
           CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY, gone int, moods mood[],
                           name varchar(9), twice int GENERATED ALWAYS AS (id * 2) STORED);
           ALTER TABLE t DROP gone;
           COMMENT ON TABLE t IS 'Ünits sold'; COMMENT ON COLUMN t.name IS 'The Buyer';
           CREATE UNIQUE INDEX some_names ON t (lower(name), id) INCLUDE (twice) WHERE id > 0;
           CREATE TRIGGER quiet BEFORE UPDATE ON t
             FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()"#,
    );
    let mut reader = rig.reader().await;
    assert_eq!(reader.schemas().await.unwrap(), ["public", "销售.2024"]);
    let table = reader.described("销售.2024", "t").await;
    assert_eq!(table.object.comment.as_deref(), Some("Ünits sold"));
    let [id, moods, name, twice] = &table.columns[..] else { panic!("{table:?}") };
    assert_eq!(id.default.as_deref(), Some("GENERATED ALWAYS AS IDENTITY"));
    assert_eq!(moods.enum_labels, ["sad", "a \"b\""]);
    assert_eq!(
        (&*name.type_name, name.comment.as_deref()),
        ("character varying(9)", Some("The Buyer"))
    );
    assert_eq!(twice.default.as_deref(), Some("GENERATED ALWAYS AS (id * 2)"));
    assert_eq!(table.indexes[0].columns, ["lower(name::text)", "id"]);
    assert!(!table.indexes[0].unique);
    assert!(table.triggers.concat().contains("quiet BEFORE UPDATE"));

    for word in ["buyer", "sold"] {
        let found = reader.search(&[word.to_owned()], None, 10).await.unwrap();
        assert_eq!(found[0].object, table.object);
    }
}

#[tokio::test]
async fn every_kind_of_object_is_listed_and_described() {
    let Some(rig) = PostgresRig::new() else { return };
    rig.sql(
        "CREATE EXTENSION pg_trgm;
         CREATE MATERIALIZED VIEW kept AS SELECT 41 AS n;
         CREATE FOREIGN DATA WRAPPER nothing; CREATE SERVER nowhere FOREIGN DATA WRAPPER nothing;
         CREATE FOREIGN TABLE far (n int) SERVER nowhere;
         CREATE FUNCTION half(int) RETURNS int LANGUAGE sql AS 'SELECT $1 / 2';
         CREATE FUNCTION half(real) RETURNS real LANGUAGE sql AS 'SELECT ($1 * 0.5)::real';
         CREATE PROCEDURE rest() LANGUAGE sql AS 'SELECT 43';
         CREATE AGGREGATE total(int) (sfunc = int4pl, stype = int)",
    );
    let mut reader = rig.reader().await;
    let expected = [
        ("far", ObjectKind::ForeignTable, &[][..]),
        ("half", ObjectKind::Function, &["/ 2", "* 0.5"]),
        ("kept", ObjectKind::MaterializedView, &["41"]),
        ("rest", ObjectKind::Procedure, &["43"]),
        ("total", ObjectKind::Function, &["AGGREGATE"]),
    ];
    let listing = reader.objects(&ObjectFilter::default()).await.unwrap();
    assert_eq!(listing.len(), expected.len(), "{listing:?}");
    for (object, (name, kind, parts)) in listing.iter().zip(expected) {
        assert_eq!((&*object.name, object.kind), (name, kind));
        let definition = reader.describe(object).await.unwrap().definition.unwrap_or_default();
        assert!(parts.iter().all(|part| definition.contains(part)), "{definition}");
    }
    for unlisted in ["similarity", "PG_CLASS"] {
        let filter = ObjectFilter { schema: None, name: Some(unlisted.to_owned()) };
        assert_eq!(reader.objects(&filter).await.unwrap().len(), 1, "{unlisted}");
    }
}

#[tokio::test]
async fn a_users_own_catalog_cannot_stand_in_for_the_real_one() {
    let Some(rig) = PostgresRig::new() else { return };
    rig.sql(&format!(
        "CREATE TABLE public.pg_class (); CREATE TABLE public.pg_namespace ();
         CREATE FUNCTION public.lower(text) RETURNS text LANGUAGE sql AS 'SELECT (1 / 0)::text';
         ALTER DATABASE {} SET search_path = public, pg_catalog",
        rig.database
    ));
    let filter = ObjectFilter { schema: Some("public".into()), name: Some("pg_class".into()) };
    for mut client in [rig.reader().await, rig.writer().await] {
        assert_eq!(client.objects(&filter).await.unwrap().len(), 1);
        assert_eq!(client.rows("SHOW search_path").await, "public, pg_catalog");
    }
}

#[tokio::test]
async fn a_limited_login_is_not_offered_what_it_cannot_open() {
    use crate::{client::Client, rig::ServerRig};
    let Some(rig) = PostgresRig::new() else { return };
    let shut = rig.server.fresh_database();
    rig.sql(&format!(
        "CREATE SCHEMA private; CREATE TABLE private.wage (id int PRIMARY KEY);
         CREATE TABLE staff (wage int REFERENCES private.wage);
         REVOKE CONNECT ON DATABASE {shut} FROM public"
    ));
    let user = rig.limited_login("narrow", "word", "staff");
    let url = rig.server.url_as(&user, "word", &rig.database);
    let mut reader = Client::open(&url, sluice_engines::Role::Reader).await.unwrap();
    assert!(!reader.databases().await.unwrap().contains(&shut));
    assert_eq!(reader.schemas().await.unwrap(), ["public"]);
    assert_eq!(reader.listing("private").await, []);
    assert_eq!(reader.search(&["wage".to_owned()], None, 10).await.unwrap().len(), 1);
    assert_eq!(reader.described("public", "staff").await.foreign_keys[0].to.schema, "private");
}
