use std::fs;

use sluice_engines::{Role, create_sqlite_file};
use sluice_types::Code;

use super::SqliteRig;
use crate::{
    client::{Client, failure},
    rig::Rig,
};

#[tokio::test]
async fn a_missing_file_is_named_and_not_created() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("absent.db");
    for role in [Role::Reader, Role::Writer] {
        let opened = Client::open(path.to_str().unwrap(), role).await;
        failure(opened, Code::MissingFile, &["absent.db"]);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[tokio::test]
async fn what_is_no_database_is_named_and_left_alone() {
    let Some(rig) = SqliteRig::new() else { return };
    rig.make_thousand();
    let mut damaged = fs::read(rig.path()).unwrap();
    damaged[100..4096].fill(0xff);
    let cases = [
        (b"x".to_vec(), "not a SQLite database"),
        ("id,name\n1,oak\n".repeat(500).into_bytes(), "not a SQLite database"),
        (damaged, "damaged"),
    ];
    for (contents, cause) in cases {
        fs::write(rig.path(), &contents).unwrap();
        for role in [Role::Reader, Role::Writer] {
            failure(Client::open(&rig.url(), role).await, Code::NotADatabase, &["test.db", cause]);
        }
        assert!(fs::read(rig.path()).unwrap() == contents);
    }
    let folder = rig.folder.path().to_str().unwrap();
    failure(Client::open(folder, Role::Reader).await, Code::NotADatabase, &["folder"]);
}

#[tokio::test]
async fn odd_file_names_open_and_a_new_file_never_replaces_one() {
    let folder = tempfile::tempdir().unwrap();
    for (n, name) in ["my shop.db", "订单", "a%20b.db", "a#b.db", "it's.db"].iter().enumerate() {
        let path = folder.path().join(name);
        create_sqlite_file(&path, &format!("CREATE TABLE t AS SELECT {n}")).unwrap();
        failure(create_sqlite_file(&path, ""), Code::Exists, &[name]);
        for address in [path.display().to_string(), format!("sqlite://{}", path.display())] {
            let mut client = Client::open(&address, Role::Reader).await.unwrap();
            assert_eq!(client.rows("SELECT * FROM t").await, n.to_string());
        }
    }
    let broken = folder.path().join("broken.db");
    failure(create_sqlite_file(&broken, "CREATE TABLE t (n); NONSENSE"), Code::SqlFailed, &[]);
    assert!(!broken.exists());
}

#[tokio::test]
async fn a_replaced_file_closes_its_sessions() {
    let Some(rig) = SqliteRig::new() else { return };
    let reader = rig.reader().await;
    assert!(!reader.is_closed());
    let newer = rig.folder.path().join("newer.db");
    create_sqlite_file(&newer, "CREATE TABLE t (n)").unwrap();
    fs::rename(newer, rig.path()).unwrap();
    assert!(reader.is_closed());
}

#[tokio::test]
async fn a_file_in_wal_mode_is_read_while_it_is_written() {
    let Some(rig) = SqliteRig::new() else { return };
    rig.sql("PRAGMA journal_mode = WAL; CREATE TABLE t (n);");
    let (mut reader, mut writer) = (rig.reader().await, rig.writer().await);
    writer.result("INSERT INTO t VALUES (1)").await;
    writer.begin().await.unwrap();
    writer.result("INSERT INTO t VALUES (2)").await;
    assert_eq!(reader.rows("SELECT n FROM t").await, "1");
}

#[tokio::test]
async fn an_address_that_asks_for_read_only_binds_a_writer() {
    let Some(rig) = SqliteRig::new() else { return };
    let url = format!("file:{}?mode=ro", rig.path().display());
    let mut writer = Client::open(&url, Role::Writer).await.unwrap();
    failure(writer.run("CREATE TABLE t (n)").await, Code::SqlFailed, &["readonly"]);
}
