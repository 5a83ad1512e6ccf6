//! The imitation of SQL Server has only tables, so T-SQL is also traced against a scripted catalog.

use sluice_proof::{Subject, Tracer};
use sluice_testkit::SqlServer;
use sluice_types::{
    Dialect, Layout, LayoutColumn, Sources,
    facts::{Examiner, Form, Kind, Object, Source, Standing, Wanted},
};
use tempfile::TempDir;

use crate::office::Office;

const CASES: &[(&str, &str)] = &[
    ("..x", "SELECT TOP (5) * FROM dbo.customer WITH (NOLOCK) ORDER BY id"),
    ("x.", "SELECT a = [EMAIL], email = id FROM customer c (NOLOCK)"),
    ("x", "SELECT [émail] FROM customer"),
    ("x", "SELECT CHECKSUM(*) FROM customer"),
    (".x", "SELECT id, (SELECT * FROM customer FOR JSON PATH) FROM customer"),
    (".x", "SELECT id, e FROM customer CROSS APPLY (SELECT UPPER(email) AS e) t"),
    (".x", "SELECT id, c.email.value('.', 'varchar(9)') FROM customer c"),
    (".x", "SELECT * FROM contact"),
    (".x", "SELECT id, dbo.email_of(id) FROM customer"),
    (".", "SELECT id FROM customer WHERE email = N'a' ORDER BY id OFFSET 1 ROWS"),
    ("withheld", "SELECT value FROM customer CROSS APPLY STRING_SPLIT(email, '@')"),
    ("withheld", "SELECT id FROM customer WHERE CONTAINS(*, 'a')"),
    ("withheld", "SELECT v FROM customer UNPIVOT (v FOR k IN (name, email)) u"),
    ("withheld", "SELECT id FROM elsewhere.dbo.customer"),
    ("withheld", "SELECT range_high_key FROM sys.dm_db_stats_histogram(1, 1)"),
];

fn meanings(wanted: &Wanted) -> Vec<Object> {
    let (kind, text) = match wanted.name.as_str() {
        "customer" => (Kind::Table, None),
        "contact" => (Kind::View, Some("CREATE VIEW contact AS SELECT id, address = email FROM customer")),
        "email_of" => (
            Kind::Function,
            Some(
                "CREATE FUNCTION email_of (@id int) RETURNS varchar(9) AS BEGIN
                 DECLARE @e varchar(9) SELECT @e = email FROM customer WHERE id = @id RETURN @e END",
            ),
        ),
        _ => return Vec::new(),
    };
    let source = |text: &str| Source { form: Form::Create, text: text.into(), ..Source::default() };
    let (name, sources) = (format!("dbo.{}", wanted.name), Vec::from_iter(text.map(source)));
    vec![Object { kind, name, sources, standing: Standing::Open, ..Object::default() }]
}

fn layout(table: &str) -> Layout {
    let names: &[&str] =
        if table == "contact" { &["id", "address"] } else { &["id", "name", "email"] };
    let column =
        |name: &&str| LayoutColumn { name: (*name).into(), hidden: false, generated: None };
    Layout { columns: names.iter().map(column).collect(), ..Layout::default() }
}

#[test]
fn its_own_forms_are_traced() {
    let names = |sql: &str| match sql {
        _ if sql.contains("TOP") => "id name email",
        _ if sql.contains("a = [") => "a email",
        _ if sql.contains("contact") => "id address",
        _ if sql.starts_with("SELECT id,") => "id e",
        _ => "id",
    };
    for (expected, sql) in CASES {
        let mut tracer = Tracer::new(Subject {
            dialect: Dialect::Mssql,
            sql: (*sql).into(),
            columns: names(sql).split(' ').map(str::to_owned).collect(),
            database: Some("office".into()),
            marks: Vec::new(),
        });
        while tracer.wants().is_some() || !tracer.tables_wanted().is_empty() {
            while let Some(lookup) = tracer.wants() {
                tracer.learn(lookup.iter().map(|it| (it.clone(), meanings(it))).collect()).unwrap();
            }
            let tables = tracer.tables_wanted().into_iter();
            tracer.learn_layouts(tables.map(|it| (it.clone(), layout(&it.table))).collect());
        }
        let lineage = tracer.finish();
        let has_email = |it: &Sources| it.origins.iter().any(|origin| origin.column == "email");
        let outline: String = match has_email(&lineage.shaping) || lineage.shaping.unknown.is_some()
        {
            true => "withheld".into(),
            false => {
                lineage.columns.iter().map(|it| if has_email(it) { 'x' } else { '.' }).collect()
            }
        };
        assert_eq!(outline, *expected, "{sql}\n{lineage:?}");
    }
}

#[tokio::test]
async fn a_table_of_the_imitation_is_masked() {
    let Some(server) = SqlServer::shared_imitation() else { return };
    let (url, folder) = (server.url(SqlServer::IMITATED_DATABASE), TempDir::new().unwrap());
    let office = Office::at(&url, folder, &["customer.email"]);
    assert_eq!(office.outline("SELECT * FROM customer").await, "..x");
    assert_eq!(office.outline("SELECT name, email AS id FROM dbo.customer").await, ".x");
    assert_eq!(office.outline("SELECT name FROM customer ORDER BY email").await, "withheld");
}
