//! A read in a process of its own, for what depends on the environment.

use std::process::Command;

use sluice_testkit::output_of;
use sluice_types::{Result, Secrets, Target};

use crate::client::Client;

const REQUEST: &str = "SLUICE_TEST_PROBE";
const MARK: &str = "probe says: ";

/// The process has only these variables.
pub fn read_in_own_process(
    target: &Target,
    secrets: &Secrets,
    sql: &str,
    variables: &[(&str, &str)],
) -> Result<String> {
    let mut probe = Command::new(std::env::current_exe().unwrap());
    probe.args(["--exact", "probe::probe", "--ignored", "--nocapture"]);
    probe.env_clear().envs(variables.iter().copied());
    probe.env(REQUEST, serde_json::to_string(&(target, secrets, sql)).unwrap());
    let printed = output_of(&mut probe);
    let answer = printed.lines().find_map(|line| Some(line.split_once(MARK)?.1));
    serde_json::from_str(answer.unwrap()).unwrap()
}

#[tokio::test]
#[ignore = "the other half of read_in_own_process"]
async fn probe() {
    let Ok(request) = std::env::var(REQUEST) else { return };
    let (target, secrets, sql): (Target, Secrets, String) = serde_json::from_str(&request).unwrap();
    let answer = match Client::reach(&target, &secrets).await {
        Ok(mut client) => Ok(client.rows(&sql).await),
        Err(error) => Err(error),
    };
    println!("{MARK}{}", serde_json::to_string(&answer).unwrap());
}
