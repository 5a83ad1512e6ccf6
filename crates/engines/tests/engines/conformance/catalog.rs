use sluice_engines::{ObjectFilter, page_query};
use sluice_types::{CatalogObject, Code, ForeignKey, KeyEnd, ObjectKind, TableColumn};

use crate::{client::failure, rig::Rig};

fn names(columns: &[TableColumn]) -> Vec<&str> {
    columns.iter().map(|column| column.name.as_str()).collect()
}

fn make_shop<R: Rig>(rig: &R) {
    let text = R::TEXT;
    rig.sql(&format!(
        "CREATE TABLE seat (hall INT NOT NULL, num INT NOT NULL, guest {text},
                            price INT DEFAULT 7 NOT NULL, PRIMARY KEY (num, hall), CHECK (price > 0));
         CREATE UNIQUE INDEX one_seat_each ON seat (guest, hall);
         CREATE TABLE ticket (id INT PRIMARY KEY, seat_hall INT, seat_num INT,
           FOREIGN KEY (seat_num, seat_hall) REFERENCES seat (num, hall) ON DELETE CASCADE);"
    ));
}

pub async fn awkward_names_are_listed_described_and_opened<R: Rig>(rig: R) {
    let mut awkward =
        ["v2.Stock", "group", "订单", "Mixed Case", "a\"b`c]d'e", "100%_x", "{schema}", r"a\b"];
    for (n, name) in awkward.iter().enumerate() {
        let name = R::quote(name);
        let mut writer = rig.writer().await;
        writer.result(&format!("CREATE TABLE {name} ({name} INT PRIMARY KEY)")).await;
        writer.result(&format!("INSERT INTO {name} VALUES ({n})")).await;
    }

    let (mut reader, schema) = (rig.reader().await, rig.schema());
    assert!(reader.schemas().await.unwrap().contains(&schema));
    assert_eq!(reader.server().schema.as_ref(), Some(&schema));
    for (n, name) in awkward.into_iter().enumerate() {
        let table = reader.described(&schema, name).await;
        assert_eq!(names(&table.columns), [name]);
        assert_eq!(table.primary_key, [name]);
        let page = page_query(R::ENGINE, &table.object, &table.primary_key, 50, 0);
        assert_eq!(reader.rows(&page).await, n.to_string());

        let filter = ObjectFilter { schema: Some(schema.clone()), name: Some(name.to_uppercase()) };
        assert_eq!(reader.objects(&filter).await.unwrap(), [table.object], "{name}");
        let found = reader.search(&[name.to_lowercase()], Some(&schema), 10).await.unwrap();
        let found: Vec<&str> = found.iter().map(|it| it.object.name.as_str()).collect();
        assert_eq!(found, [name]);
    }
    let mut listed: Vec<String> =
        reader.listing(&schema).await.into_iter().map(|object| object.name).collect();
    listed.sort();
    awkward.sort_unstable();
    assert_eq!(listed, awkward);
}

pub async fn a_description_has_keys_indexes_and_links_both_ways(rig: impl Rig) {
    make_shop(&rig);
    let (mut reader, schema) = (rig.reader().await, rig.schema());
    let seat = reader.described(&schema, "seat").await;
    assert_eq!(seat.object.kind, ObjectKind::Table);
    assert_eq!(names(&seat.columns), ["hall", "num", "guest", "price"]);
    let nullable: Vec<bool> = seat.columns.iter().map(|column| column.nullable).collect();
    assert_eq!(nullable, [false, false, true, false]);
    assert!(seat.columns[0].type_name.to_lowercase().starts_with("int"));
    assert_eq!(seat.columns[2].default, None);
    assert!(seat.columns[3].default.as_ref().unwrap().contains('7'));
    assert_eq!(seat.primary_key, ["num", "hall"]);
    let index = seat.indexes.iter().find(|index| index.name == "one_seat_each").unwrap();
    assert!(index.unique);
    assert_eq!(index.columns, ["guest", "hall"]);
    assert!(matches!(&seat.checks[..], [check] if check.contains("price")), "{:?}", seat.checks);

    let end = |table: &str, columns: [&str; 2]| KeyEnd {
        schema: schema.clone(),
        table: table.to_owned(),
        columns: columns.map(str::to_owned).into(),
    };
    let link = [ForeignKey {
        from: end("ticket", ["seat_num", "seat_hall"]),
        to: end("seat", ["num", "hall"]),
        on_delete: Some("CASCADE".to_owned()),
    }];
    let ticket = reader.described(&schema, "ticket").await;
    assert_eq!((&seat.referenced_by[..], &seat.foreign_keys[..]), (&link[..], &[][..]));
    assert_eq!((&ticket.foreign_keys[..], &ticket.referenced_by[..]), (&link[..], &[][..]));

    let absent = CatalogObject { name: "absent".to_owned(), ..seat.object };
    failure(reader.describe(&absent).await, Code::NotFound, &["absent"]);
}

pub async fn a_view_shows_its_definition(rig: impl Rig) {
    make_shop(&rig);
    rig.sql("CREATE VIEW dear AS SELECT guest AS who FROM seat WHERE price > 41;");
    let view = rig.reader().await.described(&rig.schema(), "dear").await;
    assert_eq!(view.object.kind, ObjectKind::View);
    assert_eq!(names(&view.columns), ["who"]);
    assert!(view.definition.unwrap().contains("41"));
}

pub async fn search_puts_names_before_columns(rig: impl Rig) {
    make_shop(&rig);
    rig.sql("CREATE TABLE aisle (id INT, SeatCount INT);");
    let (mut reader, schema) = (rig.reader().await, rig.schema());
    let mut search = async |words: &[&str], limit| {
        let words: Vec<String> = words.iter().map(|&word| word.to_owned()).collect();
        let found = reader.search(&words, Some(&schema), limit).await.unwrap();
        let line = |it: &sluice_types::SchemaMatch| {
            format!("{}({})", it.object.name, names(&it.columns).join(" ").to_lowercase())
        };
        found.iter().map(line).collect::<Vec<_>>()
    };
    let mut found = search(&["seat"], 10).await;
    found[1..].sort();
    assert_eq!(found, ["seat()", "aisle(seatcount)", "ticket(seat_hall seat_num)"]);
    assert_eq!(search(&["seat"], 1).await, ["seat()"]);
    assert_eq!(search(&["guest", "nothing"], 10).await, ["seat(guest)"]);
    for pattern in ["%", "s_at", ".*", "(", "'"] {
        assert_eq!(search(&[pattern], 10).await, [""; 0], "{pattern}");
    }
}

pub async fn pages_follow_the_key<R: Rig>(rig: R) {
    make_shop(&rig);
    rig.sql("INSERT INTO seat VALUES (2, 1, 'b', 1), (1, 2, 'c', 1), (1, 1, 'a', 1);");
    let mut reader = rig.reader().await;
    let seat = reader.described(&rig.schema(), "seat").await;
    let page = |key: &[String], offset| page_query(R::ENGINE, &seat.object, key, 2, offset);
    assert_eq!(reader.rows(&page(&seat.primary_key, 0)).await, "1|1|a|1\n2|1|b|1");
    assert_eq!(reader.rows(&page(&seat.primary_key, 2)).await, "1|2|c|1");
    assert_eq!(reader.result(&page(&[], 2)).await.rows.len(), 1);
}
