//! `.pgpass` and `pg_service.conf`. `servers.rs` holds the same rules against psql.

use sluice_types::TlsMode;

use crate::desk::{Desk, assert_remark, imported};

#[test]
fn a_pgpass_line_is_read_as_libpq_reads_it() {
    let cases = [
        (r"h:5432:d:u:a@b#c/d%e\:f", "u@h/d = postgres u@h:5432/d [a@b#c/d%e:f]"),
        (r"h:6432:d:u:back\\slash\", r"u@h:6432/d = postgres u@h:6432/d [back\slash\]"),
        ("h:5432:d:u:cut:here", "u@h/d = postgres u@h:5432/d [cut]"),
        ("h:*:*:u:*", "u@h = postgres u@h:5432/ [*]"),
        ("h:*:*:*: p ", "h = postgres h:5432/ [ p ]"),
        (r"\:\:1:5432:\*:u@corp:p", "u@corp@[::1]/* = postgres u@corp@[::1]:5432/* [p]"),
        ("/run/pg:5432:订单:u:", "u@/run/pg/订单 = postgres u@/run/pg:5432/订单 []"),
        ("*:*:*:u:p", "line 1: The line is for any host (*), so it names no server."),
        ("h:5432:u:p", "line 1: The line is not host:port:database:user:password."),
    ];
    for (line, expected) in cases {
        assert_eq!(imported(".pgpass", line), [expected]);
    }
}

#[test]
fn what_libpq_keeps_around_a_password_is_pointed_out() {
    for password in ["p ", "'p'", "p # old"] {
        let entries = Desk::new().inspect(".pgpass", format!("h:*:*:u:{password}"));
        assert_remark(&entries.expect("entries")[0], "a part of it");
    }
}

#[test]
fn the_first_matching_pgpass_line_gives_the_password() {
    let file = "# work\nh:*:*:u:first\n\nh:5432:d:u:second\nh:*:*:u:third\n";
    assert_eq!(
        imported("pgpass.conf", file),
        ["u@h = postgres u@h:5432/ [first]", "u@h/d = postgres u@h:5432/d [first]"]
    );
    assert_remark(&Desk::new().inspect(".pgpass", file).expect("entries")[1], "line 2");
}

#[test]
fn a_service_is_read_as_libpq_reads_it() {
    let file = "# services\n[shop]\n  host=h\nport=6432\nuser=u\nuser=later\ndbname=my shop\n\
                password=a@b#c/d%e:f = 'x'\n\
                [shop]\nhost=later\n\
                [spaced]\nhost = h\npassword = p\n\
                [dialled]\nhostaddr=192.0.2.7\nhost=h\n\
                [broken]\nhost=h\nhidden-secret\n\
                [several]\nhost=a,b\n\
                [quoted]\nhost=\"h\"\n\
                [noted]\nport=5432 # usual\n";
    assert_eq!(
        imported(".pg_service.conf", file),
        [
            "shop = postgres u@h:6432/my shop [a@b#c/d%e:f = 'x']",
            "spaced = postgres h:5432/ [p]",
            "dialled = postgres 192.0.2.7:5432/ []",
            "broken: Line 19 is not name=value.",
            "several: The address lists several hosts. Keep the one to connect to.",
            "quoted: Remove the quotes or the comment from host. This format has neither.",
            "noted: Remove the quotes or the comment from port. This format has neither.",
        ]
    );
}

#[test]
fn a_service_keeps_its_tls_and_fails_on_a_safeguard_that_sluice_lacks() {
    let desk = Desk::new();
    let file = "[a]\nhost=h\nsslmode=verify-full\nsslrootcert=ca.pem\noptions=-c role=audit\n\
                [b]\nhost=h\npassword=p\nsslcrl=/revoked.pem\n";
    let (entries, summary) = desk.import("pg_service.conf", file, None);
    let tls = desk.saved("a").0.target.tls;
    assert_eq!(tls.mode, TlsMode::VerifyFull);
    assert_eq!(tls.ca_file, Some(desk.path("ca.pem").display().to_string()));
    assert_remark(&entries[0], "-c role=audit");
    assert!(summary.failed[0].reason.contains("\"sslcrl\""), "{summary:?}");
}

#[test]
fn a_service_takes_its_password_only_from_the_pgpass_beside_it() {
    let desk = Desk::new();
    let passwords = desk.write(".pgpass", "other:*:*:*:wrong\nh:5432:d:u:right\n");
    let file = "[home]\nhost=h\ndbname=d\nuser=u\n";
    assert_remark(&desk.import(".pg_service.conf", file, None).0[0], ".pgpass");
    assert_eq!(desk.saved("home").1.password.as_deref(), Some("right"));

    let file = format!("[gift]\nhost=h\ndbname=d\nuser=u\npassfile={}\n", passwords.display());
    assert_remark(&desk.import("downloads/pg_service.conf", file, None).0[0], "is not read");
    assert_eq!(desk.saved("gift").1.password, None);
}
