use sluice_types::{Value, ValueKind};

use crate::{probe::read_in_own_process, rig::Rig};

/// Makes `typed`, with a column for each of the engine's values. Its second row is all NULL.
fn make_typed<R: Rig>(rig: &R) {
    let columns = R::VALUES.iter().enumerate().map(|(at, it)| format!("c{at} {} NULL", it.0));
    let literals: Vec<&str> = R::VALUES.iter().map(|it| it.1).collect();
    rig.sql(&format!(
        "CREATE TABLE typed (id INT, {});
         INSERT INTO typed VALUES (1, {});
         INSERT INTO typed (id) VALUES (2);",
        columns.collect::<Vec<_>>().join(", "),
        literals.join(", ")
    ));
}

pub async fn typed_values_read_as_the_own_client_prints_them<R: Rig>(rig: R) {
    make_typed(&rig);
    for mut client in [rig.reader().await, rig.writer().await] {
        let result = client.result("SELECT * FROM typed ORDER BY id").await;
        assert_eq!(result.columns.len(), R::VALUES.len() + 1);
        for (at, (type_name, literal, printed)) in R::VALUES.iter().enumerate() {
            let (value, null) = (&result.rows[0][at + 1], &result.rows[1][at + 1]);
            assert_eq!(value.text().as_deref(), Some(*printed), "{type_name} {literal}");
            assert_eq!(*null, Value::Null, "{type_name}");
            assert_ne!(result.columns[at + 1].type_name, "", "{type_name}");
        }
    }
    let printed: Vec<&str> = R::VALUES.iter().map(|it| it.2).collect();
    assert_eq!(rig.sql("SELECT * FROM typed WHERE id = 1;"), format!("1|{}", printed.join("|")));
}

pub async fn values_ignore_the_time_zone_of_the_client(rig: impl Rig) {
    make_typed(&rig);
    let (target, secrets) = rig.address();
    let sql = "SELECT * FROM typed WHERE id = 1";
    let in_tokyo = read_in_own_process(&target, &secrets, sql, &[("TZ", "Asia/Tokyo")]);
    assert_eq!(in_tokyo.unwrap(), rig.reader().await.rows(sql).await);
}

pub async fn null_empty_and_odd_text_stay_apart<R: Rig>(rig: R) {
    let texts =
        ["", "NULL", " padded ", "007", "it's \"x\"", r"D:\new\table", "a\nb\tc", "订单 🌳"];
    let mut writer = rig.writer().await;
    writer.result(&format!("CREATE TABLE words (id INT, word {})", R::TEXT)).await;
    writer.result("INSERT INTO words VALUES (-1, NULL)").await;
    for (id, text) in texts.iter().enumerate() {
        writer.result(&format!("INSERT INTO words VALUES ({id}, {})", R::literal(text))).await;
    }

    let result = rig.reader().await.result("SELECT word, id FROM words ORDER BY id").await;
    let words: Vec<Value> = result.rows.iter().map(|row| row[0].clone()).collect();
    assert_eq!(words[0], Value::Null);
    assert_eq!(words[1..], texts.map(|text| Value::Text(text.to_owned())));
    assert_eq!(result.rows[0][1], Value::Number("-1".to_owned()));
    let kinds: Vec<ValueKind> = result.columns.iter().map(|column| column.kind).collect();
    assert_eq!(kinds, [ValueKind::Text, ValueKind::Number]);
}

pub async fn columns_may_share_a_name(rig: impl Rig) {
    let result = rig.reader().await.capped("SELECT 'oak' AS label, 'elm' AS label", 200).await;
    let names: Vec<&str> = result.columns.iter().map(|column| column.name.as_str()).collect();
    assert_eq!(names, ["label", "label"]);
    assert_eq!(result.rows, [[Value::Text("oak".into()), Value::Text("elm".into())]]);
}

pub async fn an_empty_result_has_its_columns(rig: impl Rig) {
    for mut client in [rig.reader().await, rig.writer().await] {
        let ran = client.run("SELECT 1 AS one, 2 AS two WHERE 1 = 0").await.unwrap();
        let [result] = &ran.results[..] else { panic!("{ran:?}") };
        assert_eq!((result.columns.len(), result.rows.len(), result.truncated), (2, 0, false));
    }
}
