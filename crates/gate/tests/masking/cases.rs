//! Each query of `cases.txt`, on two databases that differ only in their sensitive values.

use sluice_types::Sharing;

use crate::office::{
    ORDINARY, Office, SECRETS, Server, holds_sensitive, on_each_server, outline, parsed, query,
};

const MARKS: &[&str] = &[
    "customer.email",
    "CUSTOMER.Salary",
    "card.number",
    "badge.number",
    "veiled.code",
    "visit.note",
    "public.pupil.phone",
    "odd.place.odd.table.e.mail",
];

on_each_server!(each_is_masked_as_listed);

async fn each_is_masked_as_listed(server: Server) {
    let [Some(office), Some(twin)] = SECRETS.map(|it| Office::with_secrets(server, it)) else {
        return;
    };
    office.mark(MARKS);
    twin.mark(MARKS);
    let letters = match server {
        Server::Sqlite => "*s",
        Server::Postgres => "*p",
        Server::MariaDb => "*ma",
        Server::Mysql => "*my",
    };
    let (mut wrong, mut findings) = (Vec::new(), Vec::new());
    for line in include_str!("cases.txt").lines().filter(|it| !it.starts_with('#')) {
        let [servers, expected, sql] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            continue;
        };
        if !servers.contains(|letter| letters.contains(letter)) {
            continue;
        }
        let finding = office.find(&office.newcomer(), query(sql)).await;
        let reply = office.gate.disclose(&office.agent, &finding);
        let other = twin.reply(&twin.newcomer(), query(sql)).await;
        let failed_unrun = expected == "error" && !reply.text.contains("while running");
        if outline(&reply) != expected || failed_unrun || holds_sensitive(&reply.text) {
            wrong.push(format!("{line}\n  gave {}: {}", outline(&reply), reply.text));
        } else if parsed(&reply)["rows"] != parsed(&other)["rows"] {
            wrong.push(format!("{line}\n  differs: {}\n  {}", reply.text, other.text));
        }
        findings.push(finding);
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));

    office.share(Sharing::None);
    for finding in &findings {
        let text = office.gate.disclose(&office.agent, finding).text;
        assert!(!holds_sensitive(&text) && !text.contains(ORDINARY), "{text}");
    }
}
