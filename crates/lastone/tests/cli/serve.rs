//! `lastone serve`, spoken to in plain HTTP. The page itself is tested in a browser, by `.ci/web`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::{command, run};

const AS_JSON: &str = "Host: localhost\r\nContent-Type: application/json";

struct Server {
    process: Child,
    host: String,
}

impl Server {
    fn start(options: &str) -> Self {
        let mut command = command(&format!("serve --port 0 {options}"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, host: address.trim_start_matches("http://").trim_end_matches('/').to_owned() }
    }

    fn send(&self, line: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        // The server may refuse before it has read everything.
        let _ = stream.write_all(format!("{line} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n{body}").as_bytes());
        stream
    }

    fn post(&self, route: &str, question: &Value) -> TcpStream {
        let body = question.to_string();
        self.send(&format!("POST /api/{route}"), &format!("{AS_JSON}\r\nContent-Length: {}", body.len()), &body)
    }

    fn ask(&self, route: &str, question: Value) -> (u16, Value) {
        let (status, text) = response(&self.post(route, &question));
        (status, serde_json::from_str(text.split_once("\r\n\r\n").unwrap().1).unwrap())
    }

    fn status(&self, line: &str, headers: &str, body: &str) -> u16 {
        response(&self.send(line, headers, body)).0
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The status and the whole text of a response. The status is 0 if none came.
fn response(mut stream: &TcpStream) -> (u16, String) {
    let mut text = String::new();
    let _ = stream.read_to_string(&mut text);
    (text.split(' ').nth(1).map_or(0, |status| status.parse().unwrap()), text)
}

/// Hours of work in little memory.
fn endless() -> Value {
    json!({"rules": "wythoff", "to": "10^5"})
}

#[test]
fn it_serves_the_page_on_loopback_and_no_files() {
    let server = Server::start("");
    assert!(server.host.starts_with("127.0.0.1:"));
    let (status, page) = response(&server.send("GET /", &format!("Host: {}", server.host), ""));
    assert!(status == 200 && page.contains("<title>lastone") && page.contains("default-src 'none'"));
    for path in ["/Cargo.toml", "/../Cargo.toml", "/page/index.html", "/api/nothing"] {
        assert_eq!(server.status(&format!("GET {path}"), "Host: localhost", ""), 404, "{path}");
    }
    for (line, allowed) in [("GET /api/solve", "POST"), ("POST /", "GET, HEAD"), ("PUT /api/games", "GET, HEAD")] {
        let (status, text) = response(&server.send(line, "Host: localhost", ""));
        assert!(status == 405 && text.contains(&format!("\r\nallow: {allowed}\r\n")), "{text}");
    }
    assert_eq!(server.ask("plot", json!({"rules": "nim", "to": "9", "output": "plot.svg"})).0, 400);

    let second = run(&format!("serve --port {}", server.host.split_once(':').unwrap().1));
    assert!(second.code == 1 && second.stderr.contains("--port 0"), "{}", second.stderr);
}

#[test]
fn other_sites_are_refused() {
    let server = Server::start("");
    for (headers, status) in [
        ("Host: localhost:8000\r\nOrigin: http://localhost:8000", 200),
        ("Host: other.example", 403),
        ("Host: localhost.other.example", 403),
        ("Host: localhost:80@other.example", 403),
        ("Accept: */*", 403),
        ("Host: localhost\r\nOrigin: http://other.example", 403),
        ("Host: localhost\r\nOrigin: null", 403),
        ("Host: localhost:8000\r\nOrigin: http://localhost:8001", 403),
    ] {
        assert_eq!(server.status("GET /api/games", headers, ""), status, "{headers}");
    }
    let form = "Host: localhost\r\nContent-Type: text/plain\r\nContent-Length: 2";
    assert_eq!(server.status("POST /api/solve", form, "{}"), 415);
}

#[test]
fn large_and_malformed_requests_are_refused() {
    let server = Server::start("");
    let post = |headers: &str, body: &str| server.status("POST /api/solve", &format!("{AS_JSON}\r\n{headers}"), body);
    assert_eq!(post("Content-Length: 1000000000", ""), 413);
    let len = lastone_core::limits::REQUEST_BYTES + 1;
    assert_eq!(post("Transfer-Encoding: chunked", &format!("{len:x}\r\n{}", " ".repeat(len))), 413);
    assert_eq!(post("Content-Length: 1", "{"), 400);
    assert_eq!(server.ask("solve", json!({"rules": "nim"})).0, 400);
    assert_eq!(server.ask("table", json!({"rules": "nim", "to": "10^9"})).0, 400);
}

#[test]
fn answers_and_errors_are_those_of_the_command_line() {
    let server = Server::start("");
    let (_, answer) = server.ask("solve", json!({"rules": "1–3", "heaps": "piles = [10⁹, 7]", "misere": true}));
    let expected = crate::json("solve 1..3 10^9 7 --misere");
    assert!(expected.as_object().unwrap().iter().all(|(field, value)| answer[field] == *value), "{answer}");
    assert_eq!(server.ask("explain", json!({"rules": "kayles"})).1, crate::json("explain kayles"));
    assert_eq!(server.ask("table", json!({"rules": "1..3", "to": "4"})).1["outcomes"], "LWWWL");

    let (status, refusal) = server.ask("solve", json!({"rules": "nim", "heaps": "10⁹ -5"}));
    let error = &refusal["error"];
    assert_eq!((status, &error["field"], &error["span"]), (422, &json!("heaps"), &json!([6, 8])));
}

#[test]
fn a_narrow_plot_has_its_whole_caption() {
    let pattern = json!({"status": "observed", "preperiod": "12345", "period": "67890", "saltus": "1234"});
    let explained = json!({"status": "observed", "grundy": pattern, "checked_to": "1000000"});
    let plot = Server::start("")
        .ask("plot", json!({"rules": "1, n*n+2", "to": "100", "width": 280, "explained": explained}))
        .1;
    let picture = plot["svg"].as_str().unwrap();
    assert!(picture.matches("font-size=\"14\"").count() > 3 && !picture.contains('…'), "{picture}");
}

#[test]
fn play_replays_the_moves_and_remembers_the_last() {
    let server = Server::start("");
    let after = |left: &[&str]| {
        let played: Vec<Value> = left.iter().map(|left| json!([{"heap": 1, "to": [left]}])).collect();
        server.ask("play", json!({"rules": "fibonacci-nim", "heaps": "20", "played": played})).1
    };
    let turn = after(&["18"]);
    assert_eq!((&turn["heaps"], &turn["winner"]), (&json!(["18"]), &json!("second")));
    assert_eq!(turn["moves"].as_array().unwrap().len(), 4);
    assert_eq!(after(&["18", "13"])["error"]["help"], "from that heap you may take 1 to 4");
}

#[test]
fn a_program_takes_its_inputs_by_name_and_its_moves_by_number() {
    let server = Server::start("");
    let question = |a: &str, played: Value| json!({"rules": "stone-game-vii", "inputs": {"a": a}, "played": played});
    assert_eq!(server.ask("solve", question("5 3 1 4 2", json!([]))).1["lead"], "6");
    assert_eq!(server.ask("solve", json!({"rules": "can-i-win", "heaps": "m = 5, target = 50"})).1["winner"], "tie");

    let turn = server.ask("play", question("[5,3,1,4,2]", json!([2]))).1;
    assert_eq!(
        (&turn["gains"], &turn["state"][2], &turn["move"]["number"]),
        (&json!(["13"]), &json!(["j", "4"]), &json!(1))
    );
    for (a, played, field) in
        [("5 3 +", json!([]), "inputs.a"), ("", json!([]), "inputs.a"), ("5 3", json!([3]), "played")]
    {
        assert_eq!(server.ask("play", question(a, played)).1["error"]["field"], field);
    }
    let pairs = json!({"rules": "given m; state a, b; move a -= m; move b -= 1", "inputs": {"m": "2"}, "to": "2"});
    assert_eq!(server.ask("pairs", pairs).1["outcomes"], json!(["LWL", "LWL", "WLW"]));
}

#[test]
fn unclear_text_comes_back_with_its_readings() {
    let server = Server::start("");
    let readings = |rules: &str, heaps: &str| {
        server.ask("solve", json!({"rules": rules, "heaps": heaps})).1["error"]["readings"].take()
    };
    assert_eq!(readings("nim", "100,200"), json!([{"heaps": "100200"}, {"heaps": "100 200"}]));
    assert_eq!(readings("1 3 4", "5"), json!([{"rules": "1,3,4"}, {"rules": "1", "heaps": "3 4"}]));
    assert_eq!(readings("take sqares", "5"), json!([]));
}

#[test]
fn a_plot_marks_what_it_is_told_only_where_that_covers_the_picture() {
    let server = Server::start("");
    let explained = server.ask("explain", json!({"rules": "1, n*n+2", "to": "50"})).1;
    let caption = |to: &str| {
        server.ask("plot", json!({"rules": "1, n*n+2", "to": to, "explained": explained})).1["caption"].take()
    };
    assert_eq!(caption("50"), "Observed up to heap 50, not proved: period 2 from heap 0 on.");
    assert_eq!(caption("51"), "No period is marked: the search for one stopped at heap 50.");
}

#[test]
fn a_request_cannot_lengthen_its_budget() {
    let mut question = endless();
    question["timeout"] = json!(1e9);
    let (status, refusal) = Server::start("--timeout 0.1").ask("plot", question);
    assert_eq!((status, &refusal["error"]["kind"]), (422, &json!("undecided")));
}

#[test]
fn work_is_limited_and_stops_when_its_client_leaves() {
    let server = Server::start("--timeout none");
    let clients: Vec<TcpStream> = (0..33).map(|_| server.post("plot", &endless())).collect();
    let (sender, statuses) = mpsc::channel();
    std::thread::scope(|scope| {
        for client in &clients {
            scope.spawn(|| sender.send(response(client).0));
        }
        let first = statuses.recv().unwrap();
        clients.iter().for_each(|client| drop(client.shutdown(std::net::Shutdown::Both)));
        assert_eq!(first, 503);
    });
    // Unless the work was cancelled, no turn ever comes free.
    let mut statuses = (0..1000).map(|_| server.ask("solve", json!({"rules": "nim", "heaps": "1"})).0);
    assert_eq!(statuses.find(|status| *status != 503), Some(200));
}
