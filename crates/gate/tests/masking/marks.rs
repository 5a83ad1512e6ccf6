//! Writing, suggesting and checking marks.

use sluice_types::SensitiveColumn;

use crate::office::{Office, Server, on_each_server, query};

on_each_server!(columns_are_listed_and_a_mistyped_mark_is_noticed);

async fn columns_are_listed_and_a_mistyped_mark_is_noticed(server: Server) {
    let Some(office) = Office::on(server) else { return };
    office.mark(&["Customer.EMAIL", "customer.sallary", "custmer.name"]);
    let marking = office.gate.sensitive_suggestions(&office.place).await.unwrap();
    let unmatched: Vec<_> = marking.unmatched.iter().map(ToString::to_string).collect();
    assert_eq!(unmatched, ["custmer.name", "customer.sallary"]);
    assert_eq!(office.gate.unmatched_marks("office").await.unwrap(), marking.unmatched);
    let columns: Vec<_> =
        marking.columns.iter().filter(|it| it.column.table == "customer").collect();
    let lines = columns.iter().take(5).map(|it| (it.marked, it.suggestion.as_deref()));
    let plain = (false, None);
    let expected = [plain, plain, plain, (true, Some("email address")), (false, Some("pay"))];
    assert_eq!(lines.collect::<Vec<_>>(), expected);

    let reply = office.reply(&office.agent, query("SELECT salary FROM customer")).await;
    assert!(reply.given.unwrap().withheld.unwrap().contains("customer.sallary"));
    assert_eq!(office.outline("SELECT total FROM orders").await, ".");

    let unmarked = [&marking.unmatched[..], &[columns[3].column.clone()]].concat();
    office.gate.set_sensitive(&office.place.connection, &unmarked, false).unwrap();
    assert_eq!(office.outline("SELECT email FROM customer").await, ".");
}

#[tokio::test]
async fn a_view_s_own_column_can_be_marked() {
    let office = Office::on(Server::Sqlite).unwrap();
    office.mark(&["contact.loud"]);
    assert_eq!(office.outline("SELECT * FROM contact_again").await, "..x");
}

#[test]
fn a_mark_reads_back_as_it_is_printed() {
    for text in ["t.c", "s.t.c", "\"a.b\".\"c\"\"d\"", "\"x.y\".t.\"*\""] {
        assert_eq!(text.parse::<SensitiveColumn>().unwrap().to_string(), text);
    }
    assert_eq!("[a.b].`c`".parse::<SensitiveColumn>().unwrap().table, "a.b");
    for text in ["email", "t.", ".c", "t.*", "t.a,t.b", "\"t.c", "\"t\"c.d"] {
        assert!(text.parse::<SensitiveColumn>().is_err(), "{text}");
    }
}
