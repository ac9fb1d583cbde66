//! Listens on loopback, and answers each connection on a thread of its own.

use std::io::{self, BufReader, Read};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::gate::Gate;
use super::http::{Head, Response};
use crate::board::Board;
use crate::command::{Command, Order};
use crate::document;

const LARGEST_BODY: u64 = 32 << 20;
const MOST_CONNECTIONS: usize = 64;
const SILENCE: Duration = Duration::from_secs(10);

/// It serves until the process ends.
pub struct Server {
    address: String,
    pub(crate) board: Arc<Board>,
    pub(crate) orders: Receiver<Order>,
}

struct Routes {
    gate: Gate,
    board: Arc<Board>,
    orders: Sender<Order>,
}

impl Server {
    /// Port 0 stands for any that is free.
    pub fn start(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let gate = Gate::new(listener.local_addr()?.port())?;
        let address = format!("http://127.0.0.1:{}/{}/", gate.port, gate.token);
        let (board, (sender, orders)) = (Arc::<Board>::default(), mpsc::channel());
        let routes = Arc::new(Routes { gate, board: Arc::clone(&board), orders: sender });
        thread::Builder::new().spawn(move || {
            for stream in listener.incoming().flatten() {
                if Arc::strong_count(&routes) <= MOST_CONNECTIONS {
                    let routes = Arc::clone(&routes);
                    let _ = thread::Builder::new().spawn(move || routes.serve(&stream));
                }
            }
        })?;
        Ok(Self { address, board, orders })
    }

    /// With the token.
    pub fn address(&self) -> &str {
        &self.address
    }
}

impl Routes {
    fn serve(&self, stream: &TcpStream) -> io::Result<()> {
        stream.set_read_timeout(Some(SILENCE))?;
        stream.set_write_timeout(Some(SILENCE))?;
        let mut input = BufReader::new(stream);
        let Some(head) = Head::read(&mut input) else { return Ok(()) };
        let response = match self.gate.admit(&head).map(|path| (&*head.method, path)) {
            Err(why) => Response::refusal("403 Forbidden", why),
            Ok(("GET", "")) => Response::html(document::html()),
            Ok(("POST", "command")) => self.command(&head, input),
            Ok((method, path)) => match path.strip_prefix("news?after=").map(str::parse) {
                Some(Ok(known)) if method == "GET" => {
                    let (version, news) = self.board.news(known);
                    return Response::json(&news)
                        .send(stream)
                        .map(|()| self.board.note_delivery(version));
                }
                _ => Response::refusal("404 Not Found", "There is no such page."),
            },
        };
        response.send(stream)
    }

    fn command(&self, head: &Head, input: impl Read) -> Response {
        let length = head.values("content-length").first().and_then(|it| it.parse().ok());
        let Some(length @ ..=LARGEST_BODY) = length else {
            return Response::refusal("413 Content Too Large", "The request is too large.");
        };
        let command = match serde_json::from_reader(input.take(length)) {
            Ok(command) => command,
            Err(error) => return Response::refusal("400 Bad Request", error.to_string()),
        };
        // A draft must not wait for the search, nor end it.
        if let Command::Draft { text, base } = command {
            self.board.post([("draft", json!(text.map(|it| json!({ "text": it, "base": base }))))]);
            return Response::json(&json!({}));
        }
        let (answer, answered) = mpsc::channel();
        let _ = self.orders.send(Order { command, answer });
        // A refusal is part of the dialogue, and no failure of the request.
        Response::json(&match answered.recv().unwrap_or(Err("Mendel has ended.".into())) {
            Ok(value) => value,
            Err(why) => json!({ "refusal": why }),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// The status that the server gives a request, in which `HOST` and `TOKEN` stand for its own.
    fn status(server: &Server, request: &str) -> String {
        let parts = Vec::from_iter(server.address().split('/'));
        let request = request.replace("HOST", parts[2]).replace("TOKEN", parts[3]);
        let mut stream = TcpStream::connect(parts[2]).unwrap();
        stream.write_all(request.replace('\n', "\r\n").as_bytes()).unwrap();
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        String::from_utf8_lossy(&start[9..]).into()
    }

    fn post(headers: &str, body: &str) -> String {
        format!("POST /TOKEN/command HTTP/1.1\n{headers}\nContent-Length: {}\n\n{body}", body.len())
    }

    #[test]
    fn only_the_token_under_its_own_host_and_origin_is_served() {
        let server = Server::start(0).unwrap();
        let draft = r#"{"action": "draft", "text": "class A {}", "base": ""}"#;
        for refused in [
            "GET / HTTP/1.1\nHost: HOST\n\n",
            "GET /00000000000000000000000000000000/ HTTP/1.1\nHost: HOST\n\n",
            "GET /TOKEN/ HTTP/1.1\n\n",
            "GET /TOKEN/ HTTP/1.1\nHost: other.invalid\n\n",
            "GET /TOKEN/ HTTP/1.1\nHost: localhost:1\n\n",
            "GET /TOKEN/news?after=0 HTTP/1.1\nHost: HOST\nOrigin: null\n\n",
            &post("Host: HOST", draft),
            &post("Host: HOST\nOrigin: http://other.invalid", draft),
        ] {
            assert_eq!(status(&server, refused), "403", "{refused}");
        }
        assert!(server.board.section("draft").is_null());

        let own = "Host: HOST\nOrigin: http://HOST";
        assert_eq!(status(&server, "GET /TOKEN/ HTTP/1.1\nHost: HOST\n\n"), "200");
        assert_eq!(status(&server, "GET /TOKEN/other HTTP/1.1\nHost: HOST\n\n"), "404");
        assert_eq!(status(&server, &post(own, "{\"action\": 1}")), "400");
        assert_eq!(status(&server, &post(own, draft)), "200");
        assert_eq!(server.board.section("draft")["text"], "class A {}");
    }

    #[test]
    fn each_run_has_another_token() {
        let token = || Server::start(0).unwrap().address().split('/').nth(3).unwrap().to_owned();
        assert_ne!(token(), token());
    }
}
