//! The imitation has tables and nothing else, so T-SQL definitions are proven against scripted facts.
//! The last test needs a real server.

use sluice_proof::{CatalogProof, judge};
use sluice_testkit::SqlServer;
use sluice_types::{
    Dialect::Mssql,
    RunOutcome, Verdict,
    facts::{Examiner, Form, Kind, Object, Source, Standing, Wanted},
};

use crate::subject::Subject;

const FUNCTION: &str = "CREATE FUNCTION [dbo].[f] (@a int = 0, @b AS decimal(9, 2) = NULL)";

const CALM_BODIES: &[&str] = &[
    "RETURNS int WITH SCHEMABINDING, RETURNS NULL ON NULL INPUT AS BEGIN RETURN @a * 2 END",
    "RETURNS TABLE AS RETURN (SELECT id FROM dbo.animal WHERE id = @a);",
    "RETURNS TABLE AS RETURN SELECT id FROM animal UNION ALL SELECT 1",
    "RETURNS TABLE AS RETURN WITH c AS (SELECT id FROM animal) SELECT id FROM c",
    "RETURNS TABLE AS RETURN (WITH c AS (SELECT id FROM animal) SELECT id FROM c)",
    "RETURNS int WITH EXECUTE AS CALLER AS BEGIN
       DECLARE @n int = 1, @m varchar(max)
       SELECT TOP 1 @n = count(*), @m = CASE WHEN @a = 1 THEN 'x' ELSE 'y' END FROM animal WHERE @a = id
       WHILE @n < 3 BEGIN SET @n += 1; IF @n = 2 BREAK END
       IF EXISTS (SELECT 1 FROM animal) RETURN 1 ELSE SET @n = (SELECT max(id) FROM animal)
       RETURN @n
     END",
    "RETURNS @t TABLE (id int NOT NULL) AS BEGIN
       INSERT INTO @t (id) SELECT id FROM animal; INSERT @t VALUES (1), (2) RETURN
     END",
];

const LOUD_BODIES: &[&str] = &[
    "RETURNS int AS BEGIN RETURN dbo.compiled(@a) END",
    "RETURNS int AS BEGIN DECLARE @n int = dbo.compiled(1) RETURN @n END",
    "RETURNS int AS BEGIN IF dbo.compiled(1) = 1 RETURN 1 RETURN 2 END",
    "RETURNS int AS BEGIN SELECT @a = id FROM loud RETURN @a END",
    "RETURNS int AS BEGIN EXEC master..xp_anything RETURN 1 END",
    "RETURNS int AS BEGIN DECLARE @n int EXEC xp_anything RETURN 1 END",
    "RETURNS int AS BEGIN SET @a = 1 EXEC xp_anything RETURN 1 END",
    "RETURNS int AS BEGIN IF @a = 1 EXEC xp_anything RETURN 1 END",
    "RETURNS int AS BEGIN RETURN (SELECT max(id) FROM animal WITH (TABLOCKX)) END",
    "RETURNS TABLE AS RETURN SELECT * FROM OPENQUERY(far, 'SELECT 1')",
    "RETURNS TABLE AS RETURN SELECT * FROM far.zoo.dbo.animal",
    "RETURNS TABLE AS RETURN SELECT * FROM unseen",
    "RETURNS @t TABLE (id int) AS BEGIN INSERT @t VALUES (dbo.compiled(1)) RETURN END",
    "RETURNS @t TABLE (id int DEFAULT dbo.compiled(1)) AS BEGIN RETURN END",
];

fn verdict_with(function: &str) -> Verdict {
    let module = |kind, text: &str| Object {
        kind,
        standing: Standing::Open,
        runs_as_owner: true,
        sources: vec![Source { form: Form::Create, text: text.into(), ..Source::default() }],
        ..Object::default()
    };
    let meaning = |wanted: &Wanted| match wanted.name.as_str() {
        "f" => Some(module(Kind::Function, function)),
        "loud" => Some(module(Kind::View, "CREATE VIEW loud AS SELECT dbo.compiled(1) AS id")),
        "animal" => Some(module(
            Kind::View,
            "/* as */ CREATE VIEW animal (id) WITH SCHEMABINDING AS SELECT 1 WITH CHECK OPTION;",
        )),
        "compiled" => Some(Object { kind: Kind::Function, ..Object::default() }),
        _ => None,
    };
    let sql = "SELECT dbo.f(1, 2)";
    let mut proof = CatalogProof::start(Mssql, sql, &judge(Mssql, sql), Vec::new()).unwrap();
    while let Some(lookup) = proof.wants() {
        let facts = lookup.iter().map(|it| (it.clone(), Vec::from_iter(meaning(it)))).collect();
        if proof.learn(facts).is_err() {
            break;
        }
    }
    proof.verdict()
}

#[test]
fn a_function_is_a_read_only_if_each_statement_in_it_is() {
    let verdict = |body| verdict_with(&format!("{FUNCTION} {body}"));
    let stopped: Vec<_> =
        CALM_BODIES.iter().map(|it| (it, verdict(it))).filter(|it| !it.1.is_read()).collect();
    assert!(stopped.is_empty(), "{stopped:#?}");
    let passed: Vec<_> = LOUD_BODIES.iter().filter(|it| !verdict(it).doubtful).collect();
    assert!(passed.is_empty(), "{passed:#?}");
}

#[test]
fn three_reports_start_out_trusted_if_nothing_comes_with_them() {
    let is_trusted = |sql: &&str| {
        CatalogProof::of_procedure(Mssql, sql, Vec::new()).is_some_and(|it| it.verdict().is_read())
    };
    let trusted =
        ["sp_who2", "EXEC sp_help animal;", "execute master.dbo.sp_helptext @objname = N'dbo.f'"];
    assert_eq!(trusted.into_iter().filter(is_trusted).collect::<Vec<_>>(), trusted);
    let others = [
        "sp_who",
        "EXEC annex.sp_who2",
        "EXEC far.master.dbo.sp_who2",
        "sp_who2 SHUTDOWN",
        "sp_help animal DELETE animal",
        "EXEC sp_who2; DROP TABLE animal",
        "EXEC sp_who2;2",
        "EXEC ('sp_who2')",
    ];
    assert_eq!(others.into_iter().find(is_trusted), None);
}

#[tokio::test]
async fn the_lookups_of_a_table_run_on_the_imitation() {
    let Some(server) = SqlServer::shared_imitation() else { return };
    let subject = Subject::at(&server.url(SqlServer::IMITATED_DATABASE));
    subject
        .assert_reads(&[
            "SELECT name FROM customer",
            "SELECT name FROM dbo.customer",
            "SELECT name FROM sys.tables",
        ])
        .await;
    subject.assert_holds(&[("SELECT dbo.unheard_of(1)", "VIEW DEFINITION")]).await;
    assert_eq!(subject.gate.readiness(&subject.place).await.unwrap(), []);

    subject.set(|rules| rules.production = true);
    for (sql, asks) in [("sp_who2", false), ("EXEC sp_who", true)] {
        let outcome = subject.gate.run_console(&subject.place, "tab", sql).await.unwrap();
        assert_eq!(matches!(outcome, RunOutcome::Ask { .. }), asks, "{sql}");
    }
}

#[tokio::test]
async fn a_real_server_gives_its_views_synonyms_columns_and_policies() {
    let Some(server) = SqlServer::real() else { return };
    let database = server.fresh_database();
    let batches = [
        "CREATE TABLE animal (id int)",
        "CREATE VIEW calm AS SELECT id FROM animal",
        "CREATE VIEW loud AS SELECT id FROM dbo.animal WITH (TABLOCKX)",
        "CREATE VIEW sealed WITH ENCRYPTION AS SELECT id FROM animal",
        "CREATE SYNONYM nickname FOR dbo.loud",
        "CREATE SYNONYM distant FOR far.zoo.dbo.animal",
        "CREATE FUNCTION dbo.f (@a int) RETURNS int WITH ENCRYPTION AS BEGIN RETURN @a END",
        "CREATE TABLE computed (id int, twin AS dbo.f(id))",
        "CREATE TABLE diary (id int)",
        "CREATE FUNCTION dbo.p (@a int) RETURNS TABLE AS RETURN SELECT 1 AS ok WHERE dbo.f(@a) = 1",
        "CREATE SECURITY POLICY watched ADD FILTER PREDICATE dbo.p(id) ON dbo.diary WITH (SCHEMABINDING = OFF)",
    ];
    server.sql(&database, &batches.join("\nGO\n"));
    let subject = Subject::at(&server.url(&database));
    subject.assert_reads(&["SELECT * FROM calm", &format!("SELECT * FROM {database}..calm")]).await;
    subject
        .assert_holds(&[
            ("SELECT * FROM nickname", "takes locks"),
            ("SELECT * FROM distant", "another server"),
            ("SELECT * FROM sealed", "VIEW DEFINITION"),
            ("SELECT * FROM computed", "computed column twin"),
            ("SELECT * FROM diary", "row policy watched"),
        ])
        .await;
    server.drop_database(&database).unwrap();
}
