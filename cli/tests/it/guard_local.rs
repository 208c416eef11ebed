//! The `local` guard. Every address here is only text: nothing connects to one.

use crate::support::{Output, Repo};

fn configured(local: &str) -> Repo {
    let repo = Repo::library();
    repo.git(&["init", "-q"]);
    repo.write(".headwater/harness.yml", format!("version: 1\nguards: [local]\n{local}"));
    repo
}

fn guard(repo: &Repo, address: &str) -> Output {
    let output = repo.output(repo.command(&["guard", "local"]).env("SUITE_DB", address));
    assert!(!output.to_string().contains("s3cret"), "{output}");
    output
}

#[test]
fn it_passes_when_nothing_is_named() {
    let output = configured("").run(&["guard"]);
    assert_eq!(output.status, 0, "{output}");
}

#[test]
fn loopback_addresses_and_sockets_pass() {
    let repo = configured("local: {env: [SUITE_DB]}");
    for address in [
        "localhost",
        "127.0.0.2:6379",
        "::1",
        "/run/db.sock",
        "postgres://app:s3cret@LOCALHOST:5432/db?sslmode=disable",
        "postgres://db.example.com:s3cret@[::1]:5432,127.0.0.1/db",
        "postgres:///db?host=/run/postgresql",
        "postgres://%2Frun%2Fpostgresql/db",
        "http://[::ffff:127.0.0.1]/",
        "nats://localhost:1,nats://localhost:2",
        "host = localhost password='a s3cret' dbname=db",
        "Server=tcp:localhost,1433;User Id=app;Password=s3cret;",
        "sqlite:///test.db",
        "sqlite://test.db?mode=rwc",
        "sqlite::memory:",
    ] {
        let output = guard(&repo, address);
        assert_eq!(output.status, 0, "{address}\n{output}");
    }
}

#[test]
fn whatever_could_leave_the_machine_fails() {
    let repo = configured("local: {env: [SUITE_DB]}");
    for address in [
        "",
        "db.example.com:5432",
        "192.0.2.1",
        "[2001:db8::1]:80",
        "localhost.example.com",
        "127.0.0.1.example.com",
        "postgres://localhost:s3cret@db.example.com/db",
        "postgres://localhost:1/s3cret@db.example.com/db",
        "http://db.example.com#s3cret@localhost",
        r"http://db.example.com\@localhost",
        "postgres://localhost,db.example.com/db",
        "nats://localhost:1,nats://db.example.com:2",
        "postgres://localhost/db?host=db.example.com",
        "postgres://localhost/db?%68ostaddr=192.0.2.1",
        "postgres://localhost/db?service=live",
        "postgres:///db",
        "mongodb+srv://localhost/db",
        "jdbc:sqlserver://localhost;serverName=db.example.com",
        "host=localhost password=s3cret host=db.example.com",
        "password='s3cret host=localhost'",
        "dbname=db",
        "Server=db.example.com,1433;Password=s3cret",
    ] {
        let output = guard(&repo, address);
        assert_eq!(output.status, 1, "{address}\n{output}");
        assert!(output.stdout.contains("the variable `SUITE_DB`"), "{address}\n{output}");
    }
    assert!(guard(&repo, "app:s3cret@tcp(127.0.0.1:3306)/db").stdout.contains("has a form that"));
    let unset = repo.run(&["guard", "local"]);
    assert!(unset.status == 1 && unset.stdout.contains("is not set"), "{unset}");
}

#[test]
fn a_dotenv_key_is_local_on_every_line_and_in_the_environment() {
    let repo = configured("local: {dotenv: {.env: [SUITE_DB]}}");
    assert!(guard(&repo, "localhost").stdout.contains("cannot inspect `.env`"));
    for (text, status) in [
        ("\u{feff}export SUITE_DB = \"localhost\" # ours\r\nSUITE_DB_2=db.example.com\r\n", 0),
        ("SUITE_DB=redis://:s3cret@db.example.com\nSUITE_DB=localhost\n", 1),
        ("SUITE_DB=localhost\nSUITE_DB=db.example.com\n", 1),
        ("SUITE_DB=redis://${WHO}@localhost\n", 1),
        ("# SUITE_DB=localhost\n", 1),
        ("# SUITE_DB=db.example.com\nSUITE_DB=localhost # ours\n", 0),
    ] {
        repo.write(".env", text).write(".gitignore", ".env\n");
        let output = guard(&repo, "localhost");
        assert_eq!(output.status, status, "{text}\n{output}");
    }
    assert_eq!(repo.run(&["guard", "local"]).status, 0);
    assert_eq!(guard(&repo, "db.example.com").status, 1);
}
