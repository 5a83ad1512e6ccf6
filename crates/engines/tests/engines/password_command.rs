use sluice_types::{Code, Target};

use crate::{
    client::{Client, failure},
    postgres::PostgresRig,
    rig::Rig,
};

#[tokio::test]
async fn a_failure_names_the_cause_and_shows_neither_arguments_nor_output() {
    let Some(rig) = PostgresRig::new() else { return };
    let (target, secrets) = rig.address();
    let cases = [
        ("no-such-program hunter2", Code::Login, "(no-such-program) was not found"),
        ("sh -c 'echo hunter2; echo hunter2 >&2; exit 3'", Code::Login, "exit status: 3"),
        ("true hunter2", Code::Login, "printed nothing"),
        (r"printf 'hunter2\377'", Code::Login, "not text"),
        ("yes hunter2", Code::Login, "printed too much"),
        ("echo 'hunter2", Code::BadInput, "unclosed quote"),
        ("TOKEN=hunter2 printenv TOKEN", Code::BadInput, "start it with env"),
    ];
    for (command, code, cause) in cases {
        let target = Target { password_command: Some(command.to_owned()), ..target.clone() };
        let error = failure(Client::reach(&target, &secrets).await, code, &[cause]);
        assert!(!error.message.contains("hunter2"), "{error}");
    }
}

#[tokio::test]
async fn its_words_reach_the_program_as_they_are() {
    use crate::rig::ServerRig;
    let Some(rig) = PostgresRig::new() else { return };
    rig.make_thousand();
    let target = Target {
        user: Some(rig.limited_login("commanded", " $HOME;`x` * ", "thousand")),
        password_command: Some(r#"printf '%s\r\nmore' " $HOME;`x` * ""#.to_owned()),
        ..rig.address().0
    };
    let mut client = Client::reach(&target, &Default::default()).await.unwrap();
    assert_eq!(client.rows("SELECT count(*) FROM thousand").await, "1000");
}
