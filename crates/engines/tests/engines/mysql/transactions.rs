use sluice_engines::Bounds;
use sluice_types::Code;

use super::rig::MysqlRig;
use crate::{client::failure, rig::Rig};

pub async fn a_rollback_admits_what_it_could_not_undo(rig: MysqlRig) {
    rig.sql("CREATE TABLE ledger (n INT); CREATE TABLE loose (n INT) ENGINE = MyISAM");
    let mut writer = rig.writer().await;
    writer.result("CREATE PROCEDURE settle() BEGIN COMMIT; START TRANSACTION; END").await;
    // What runs between two inserts, whether all is undone, and the rows that stay.
    let cases = [
        ("DO 0", true, ""),
        ("INSERT INTO loose VALUES (1)", false, ""),
        ("CREATE TABLE made (n INT)", false, "1"),
        ("DROP TABLE absent", false, "1"),
        ("CALL settle()", false, "1"),
    ];
    for (between, undone, left) in cases {
        writer.begin().await.unwrap();
        for sql in ["INSERT INTO ledger VALUES (1)", between, "INSERT INTO ledger VALUES (2)"] {
            assert_eq!(writer.run(sql).await.is_err(), sql.contains("absent"), "{sql}");
        }
        assert_eq!(writer.rollback().await.unwrap(), undone, "{between}");
        assert_eq!(rig.sql("SELECT n FROM ledger; DELETE FROM ledger"), left, "{between}");
    }
}

pub async fn tables_without_rollback_are_known_beforehand(rig: MysqlRig) {
    rig.sql(
        "CREATE TABLE safe (n INT);
         CREATE TABLE `v2.Loose` (n INT) ENGINE = MyISAM;
         CREATE TABLE journal (n INT) ENGINE = MEMORY;
         CREATE TABLE watched (n INT);
         CREATE TRIGGER note AFTER INSERT ON watched FOR EACH ROW INSERT INTO journal VALUES (1);
         CREATE VIEW front AS SELECT n FROM journal",
    );
    let qualified = format!("{}.`v2.Loose`", rig.database);
    let names = ["safe", "absent", "`v2.Loose`", &qualified, "watched", "front"].map(str::to_owned);
    assert_eq!(rig.writer().await.tables_without_rollback(&names).await.unwrap(), names[2..]);
}

pub async fn a_deadlocked_batch_cannot_commit(rig: MysqlRig) {
    rig.sql(
        "CREATE TABLE door (id INT PRIMARY KEY, n INT); INSERT INTO door VALUES (1, 0), (2, 0)",
    );
    let open = |id| format!("UPDATE door SET n = n + 1 WHERE id = {id}");
    let mut writers = [rig.writer().await, rig.writer().await];
    for (writer, id) in writers.iter_mut().zip([1, 2]) {
        writer.begin().await.unwrap();
        writer.result(&open(id)).await;
    }
    let crossing = writers.into_iter().zip([2, 1]);
    let crossing: Vec<_> =
        crossing.map(|(it, id)| it.spawn(&open(id), &Bounds::default())).collect();
    for running in crossing {
        let (mut writer, ran) = running.await.unwrap();
        match ran {
            Ok(_) => writer.commit().await.unwrap(),
            Err(_) => drop(failure(writer.commit().await, Code::SqlFailed, &["deadlock"])),
        }
    }
    assert_eq!(rig.sql("SELECT n FROM door"), "1\n1");
}
