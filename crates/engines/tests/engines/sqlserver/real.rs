//! The whole conformance suite, on the server that `SLUICE_TEST_SQLSERVER_URL` names.

use std::{io::Write, process::Command};

use sluice_testkit::SqlServer;

/// Ignored, so that they never count as passed without a server.
mod suite {
    use crate::sqlserver::rig::SqlServerRig;

    conformance!(
        #[ignore = "needs a real SQL Server"]
        SqlServerRig::real()
    );
    server_conformance!(
        #[ignore = "needs a real SQL Server"]
        SqlServerRig::real()
    );
}

#[test]
fn the_suite_runs_if_a_server_is_named() {
    if SqlServer::real().is_none() {
        let variable = SqlServer::VARIABLE;
        writeln!(std::io::stderr(), "SKIPPED: no real SQL Server was tested; set {variable}").ok();
        return;
    }
    let mut tests = Command::new(std::env::current_exe().unwrap());
    assert!(tests.args(["--ignored", "sqlserver::real::suite::"]).status().unwrap().success());
}
