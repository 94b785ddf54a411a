//! In a container, and behind a proxy.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{Served, desk_with_a_book, serve};

const PROXY: &str = "https://box-{port}.proxy.invalid";
const PAST_THE_GUARDS: u16 = 400;

#[test]
fn on_every_address_even_its_own_user_needs_the_token() {
    let desk = desk_with_a_book();
    let served = Served::start(serve(&desk).args(["--listen", "0.0.0.0"]), desk);
    let table = fs::read_to_string("/proc/net/tcp").unwrap();
    assert!(table.contains(&format!(" 00000000:{:04X} ", served.port)));
    served.get("/session.json").assert_refused(401, "token");
    let session = served.get(&format!("/session.json?token={}", served.token));
    assert_eq!(session.json()["token"], served.token);
    let foreign = served.send("GET / HTTP/1.1\r\nHost: site.invalid\r\n\r\n");
    foreign.assert_refused(403, "Host");
}

#[test]
fn a_proxys_name_is_in_the_links_and_passes_the_guards_for_its_own_port_alone() {
    let desk = desk_with_a_book();
    desk.write("labkit/Cargo.toml", "");
    desk.write(
        "jupyter",
        r#"#!/bin/sh
echo "$*" > started
echo '{"port": 7, "base_url": "/"}' > "$JUPYTER_RUNTIME_DIR/jpserver-1.json"
exec sleep 600"#,
    );
    fs::set_permissions(desk.path("jupyter"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = serve(&desk);
    command.args(["--forwarded", PROXY, "--notebook-port", "7"]);
    command.env("CORELAB_JUPYTER", desk.path("jupyter"));
    let link = ("https://box-", ".proxy.invalid/?token=");
    let mut served = Served::start_at(link, &mut command, desk);
    let notebooks = served.line("Notebooks");
    assert!(notebooks.starts_with("https://box-7.proxy.invalid/lab?token="));
    let started = served.desk.read("started");
    assert!(started.contains("--port=7 --ServerApp.port_retries=0"));
    served.get("/session.json").assert_refused(401, "token");

    let post = |host: &str, origin: &str| {
        let headers = format!("Host: {host}\r\nOrigin: {origin}\r\n{}", served.bearer());
        served.post_with("/execute", &headers, "{}")
    };
    let name = format!("box-{}.proxy.invalid", served.port);
    let local = format!("localhost:{}", served.port);
    for host in [&name, &local] {
        for origin in [format!("https://{name}"), format!("http://{local}")] {
            assert_eq!(post(host, &origin).status, PAST_THE_GUARDS);
        }
        post(host, "https://box-7.proxy.invalid").assert_refused(403, "Origin");
    }
    post("box-7.proxy.invalid", &format!("https://{name}")).assert_refused(403, "Host");
}

#[test]
fn an_address_that_the_links_could_not_name_is_refused() {
    let desk = desk_with_a_book();
    for flags in [
        ["--listen", "127.0.0.2"],
        ["--forwarded", "https://box.proxy.invalid"],
        ["--forwarded", "http://box-{port}.proxy.invalid"],
        ["--forwarded", "https://proxy.invalid/{port}"],
    ] {
        let ran = desk.run(&[&["serve", "--notebook-port=7"], &flags[..]].concat());
        assert!(
            ran.code == 2 && ran.stderr.contains("it must be"),
            "{flags:?}"
        );
    }
}
