//! `.my.cnf`. `servers.rs` holds the same rules against the MariaDB client.

use sluice_types::TlsMode;

use crate::desk::{Desk, assert_remark, imported};

#[test]
fn each_group_suffix_is_a_connection_over_the_common_groups() {
    let file = "[mysqld]\nuser=mysql\nport=1\n\
                [Client]\nhost=h\nuser = u\npassword=\"a@b#c/d%e:f\" # old\n\
                [mysqldump]\nuser=backup\n\
                [mysql]\ndatabase=shop\nauto-rehash\n\
                [client_prod]\nhost=live.example.test\nloose_port=3307\npassword\n\
                [mysql_prod]\ndatabase=orders\n";
    assert_eq!(
        imported(".my.cnf", file),
        [
            "u@h/shop = mysql u@h:3306/shop [a@b#c/d%e:f]",
            "prod = mysql u@live.example.test:3307/orders []",
        ]
    );
}

#[test]
fn a_socket_is_for_localhost_alone() {
    let cases = [
        ("", "/run/my.sock"),
        ("host=localhost", "/run/my.sock"),
        ("protocol=TCP", "localhost"),
        ("host=127.0.0.1", "127.0.0.1"),
    ];
    for (line, host) in cases {
        let file = format!("[client]\nuser=u\nsocket=/run/my.sock\n{line}");
        assert_eq!(imported("my.ini", file), [format!("u@{host} = mysql u@{host}:3306/ []")]);
    }
}

#[test]
fn tls_is_never_weaker_than_the_file_asks() {
    let cases = [
        ("", TlsMode::Prefer),
        ("skip-ssl", TlsMode::Disable),
        ("ssl=0", TlsMode::Disable),
        ("skip-ssl\nssl", TlsMode::Require),
        ("ssl_ca=/ca.pem", TlsMode::VerifyCa),
        ("ssl-ca=/ca.pem\nssl-mode=REQUIRED", TlsMode::Require),
        ("ssl-verify-server-cert", TlsMode::VerifyFull),
        ("ssl\ndisable-ssl-verify-server-cert", TlsMode::Require),
        ("ssl-mode=VERIFY_IDENTITY", TlsMode::VerifyFull),
    ];
    for (lines, mode) in cases {
        let desk = Desk::new();
        desk.import(".my.cnf", format!("[client]\nhost=h\n{lines}"), None);
        assert_eq!(desk.saved("h").0.target.tls.mode, mode, "{lines}");
    }
}

#[test]
fn commands_and_included_files_are_left_out_and_said() {
    let desk = Desk::new();
    let other = desk.write("other.cnf", "[client]\npassword=p\n");
    let file = format!("[client]\nhost=h\ninit-command=DROP TABLE t\n!include {}", other.display());
    let entries = desk.inspect(".my.cnf", file).expect("entries");
    assert_remark(&entries[0], "init-command");
    assert_remark(&entries[0], "includes");
    assert!(!entries[0].has_password);
}
