//! Tells an edit that only tightens a connection, which anyone may make, from one that needs a person.

use std::path::Path;

use sluice_types::{Client, Connection, Policy, Rules};

use crate::grants::Leave;

/// What the edit loosens, if anything.
pub fn loosened(old: &Connection, new: &Connection) -> Option<&'static str> {
    let (before, after) = (&old.rules, &new.rules);
    let checks = [
        (old.revision != new.revision, "Changing a connection's address or password"),
        (old.name != new.name || old.notes != new.notes, "Changing a connection's name or notes"),
        (before.production && !after.production, "Clearing the production flag"),
        (before.read_only && !after.read_only, "Clearing the read-only flag"),
        (!allows_no_more(after.policy, before.policy), "Loosening a policy"),
        (after.sharing > before.sharing, "Sharing more values"),
        (
            before.sensitive.iter().any(|column| !after.sensitive.contains(column)),
            "Unmarking a sensitive column",
        ),
        (widens_a_grant(before, after), "Adding or widening a grant"),
        (
            after.max_rows > before.max_rows || after.timeout_seconds > before.timeout_seconds,
            "Raising a limit",
        ),
    ];
    checks.into_iter().find_map(|(loosens, what)| loosens.then_some(what))
}

/// `ask` and `read-only` each allow something that the other does not.
fn allows_no_more(new: Policy, old: Policy) -> bool {
    new == old || new == Policy::Off || old == Policy::ConfirmWrites
}

/// Removing a grant can widen too, when a folder above it has a wider one.
fn widens_a_grant(before: &Rules, after: &Rules) -> bool {
    let folders = before.grants.iter().chain(&after.grants).map(|grant| Path::new(&grant.folder));
    let of_folders =
        folders.map(|folder| [before, after].map(|rules| Leave::of_folder(rules, folder)));
    let of_clients = Client::ALL
        .iter()
        .map(|client| [before, after].map(|rules| Leave::of_client(rules, *client)));
    of_folders.chain(of_clients).any(|[old, new]| Leave::either(old, new) != old)
}
