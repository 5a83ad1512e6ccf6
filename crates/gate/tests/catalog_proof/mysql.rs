use sluice_testkit::{Flavor, Mysql};
use sluice_types::RunOutcome;

use crate::subject::Subject;

const HELD: &[(&str, &str)] = &[
    ("SELECT ring(1)", "`INSERT` changes data"),
    ("SELECT * FROM loud", "ring"),
    ("SELECT name FROM louder", "ring"),
    ("SELECT * FROM locking", "takes or releases a lock"),
    ("SELECT * FROM quoted", "ring"),
    ("SELECT BY_RETURN(1)", "ring"),
    ("SELECT by_default()", "ring"),
    ("SELECT by_condition()", "ring"),
    ("SELECT by_loop()", "ring"),
    ("SELECT by_case()", "ring"),
    ("SELECT by_label()", "by_label"),
    ("SELECT by_handler()", "by_handler"),
    ("SELECT by_variable()", "`SET`"),
    ("SELECT by_into()", "`INTO`"),
    ("SELECT by_setting()", "`SET`"),
    ("SELECT by_quoting()", "NO_BACKSLASH_ESCAPES"),
    ("SELECT unheard_of(1)", "neither a built-in"),
    ("SHOW TABLES WHERE ring(1)", "ring"),
];

const READS: &[&str] = &[
    "SELECT * FROM calm",
    "SELECT * FROM calm_report",
    "SELECT calm_double(2), calm_size(1), soundex('otter')",
    "WITH loud AS (SELECT 1) SELECT * FROM loud",
    "SELECT count(*) FROM information_schema.tables, sys.version, mysql.user",
];

async fn follows_views_and_functions(flavor: Flavor) {
    let Some(server) = Mysql::shared(flavor) else { return };
    let database = server.fresh_database();
    let run = |script: &str| server.sql(&database, script);
    run(include_str!("mysql_code.sql"));
    let subject = Subject::at(&server.url(&database));
    subject.assert_holds(HELD).await;
    subject.assert_holds(&[(&format!("SELECT {database}.soundex(1)"), "ring")]).await;
    subject.assert_reads(READS).await;

    let elsewhere = Subject::at(&server.url(&server.fresh_database()));
    elsewhere.assert_reads(&[&format!("SELECT * FROM {database}.calm")]).await;
    elsewhere.assert_holds(&[(&format!("SELECT * FROM {database}.louder"), "ring")]).await;

    let ranking = subject.gate.readiness(&subject.place).await.unwrap();
    assert_eq!((&ranking[0].doubt.name, ranking[0].views.len()), (&format!("{database}.ring"), 3));
    assert_eq!(run("SELECT count(*) FROM bell"), "0");

    let census = ranking.iter().find(|it| it.doubt.name.ends_with(".census")).unwrap();
    let (gate, place) = (&subject.gate, &subject.place);
    subject.set(|rules| rules.production = true);
    for trusted in [false, true] {
        gate.set_trusted(&place.connection, std::slice::from_ref(&census.doubt), trusted).unwrap();
        let outcome = gate.run_console(place, "tab", "CALL census()").await.unwrap();
        assert_eq!(matches!(outcome, RunOutcome::Ran { .. }), trusted);
    }

    subject.trust_all_in("SELECT by_quoting(), by_label()").await;
    assert!(subject.doubts("SELECT by_label()").await.is_empty());
    run("DROP FUNCTION by_label; CREATE FUNCTION by_label() RETURNS int RETURN sleep(0);
         ALTER VIEW calm AS SELECT ring(1) AS id");
    subject.assert_holds(&[("SELECT by_label()", "sleep"), ("SELECT * FROM calm", "ring")]).await;
}

async fn names_the_privilege_that_it_lacks(flavor: Flavor, for_routines: &str) {
    let Some(server) = Mysql::shared(flavor) else { return };
    let database = server.fresh_database();
    let run = |script: &str| server.sql(&database, script);
    run(include_str!("mysql_code.sql"));
    run(
        "CREATE VIEW plain AS SELECT id FROM animal; CREATE USER guest IDENTIFIED BY 'g'; GRANT SELECT ON plain TO guest",
    );
    let subject = Subject::at(&server.url_as("guest", "g", &database));

    subject.assert_holds(&[("SELECT * FROM plain", "needs SHOW VIEW")]).await;
    run("GRANT SHOW VIEW ON plain TO guest");
    subject.assert_holds(&[("SELECT * FROM plain", "animal`, which this login cannot see")]).await;
    run("GRANT SELECT (id) ON animal TO guest");
    subject.assert_reads(&["SELECT * FROM plain", "SELECT id FROM animal"]).await;

    subject.assert_holds(&[("SELECT calm_double(1)", "EXECUTE")]).await;
    run("GRANT EXECUTE ON FUNCTION calm_double TO guest");
    subject.assert_holds(&[("SELECT calm_double(1)", for_routines)]).await;
    assert!(subject.doubts("SELECT calm_double(1)").await.is_empty());
    run(&format!(
        "GRANT {for_routines}{} TO guest",
        if flavor == Flavor::Mysql { " ON *.*" } else { "" }
    ));
    Subject::at(&server.url_as("guest", "g", &database))
        .assert_reads(&["SELECT calm_double(1)"])
        .await;
}

#[tokio::test]
async fn mariadb_views_and_functions_are_followed() {
    follows_views_and_functions(Flavor::MariaDb).await;
}

#[tokio::test]
async fn mysql_views_and_functions_are_followed() {
    follows_views_and_functions(Flavor::Mysql).await;
}

#[tokio::test]
async fn mariadb_holds_what_the_login_cannot_read() {
    names_the_privilege_that_it_lacks(Flavor::MariaDb, "SELECT on mysql.proc").await;
}

#[tokio::test]
async fn mysql_holds_what_the_login_cannot_read() {
    names_the_privilege_that_it_lacks(Flavor::Mysql, "SHOW_ROUTINE").await;
}

#[tokio::test]
async fn views_are_read_in_the_form_that_each_server_prints() {
    for server in [Flavor::MariaDb, Flavor::Mysql].into_iter().filter_map(Mysql::shared) {
        let database = server.fresh_database();
        let of_sys = |columns| {
            let views = "information_schema.views WHERE table_schema = 'sys'";
            server.sql("sys", &format!("SELECT CONCAT({columns}, ';') FROM {views}"))
        };
        let copies =
            of_sys(format!("'CREATE VIEW {database}.`', table_name, '` AS ', view_definition"));
        server.sql("sys", &copies);
        let subject = Subject::at(&server.url(&database));
        let script = of_sys("'SELECT * FROM `', table_name, '`'".to_owned());
        let judged = subject.gate.judge(&subject.place, &script).await.unwrap();
        let verdicts = judged.iter().map(|it| &it.verdict);
        let unread: Vec<_> = verdicts.filter(|it| it.reason == "catalog.view").collect();
        assert!(judged.len() > 90 && unread.is_empty(), "{unread:#?}");
    }
}
