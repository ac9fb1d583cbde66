//! One request and one response a connection.

use std::io::{self, BufRead, Read, Write};

const LONGEST_HEAD: u64 = 64 << 10;
const MOST_HEADERS: usize = 100;

pub(super) struct Head {
    pub method: String,
    pub target: String,
    headers: Vec<(String, String)>,
}

pub(super) struct Response {
    status: &'static str,
    kind: &'static str,
    body: String,
}

impl Head {
    /// Leaves the body unread, since the request may yet be refused.
    pub fn read(input: &mut impl BufRead) -> Option<Self> {
        let (mut input, mut bytes) = (input.take(LONGEST_HEAD), Vec::new());
        while !bytes.ends_with(b"\n\r\n") && !bytes.ends_with(b"\n\n") {
            input.read_until(b'\n', &mut bytes).ok().filter(|&count| count > 0)?;
        }
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(&bytes).ok().filter(httparse::Status::is_complete)?;
        let header = |it: &httparse::Header| {
            (it.name.to_lowercase(), String::from_utf8_lossy(it.value).into())
        };
        Some(Self {
            method: request.method?.into(),
            target: request.path?.into(),
            headers: request.headers.iter().map(header).collect(),
        })
    }

    /// The name is in lower case.
    pub fn values(&self, name: &str) -> Vec<&str> {
        self.headers.iter().filter(|it| it.0 == name).map(|it| it.1.as_str()).collect()
    }
}

impl Response {
    pub fn html(body: String) -> Self {
        Self { status: "200 OK", kind: "text/html", body }
    }

    pub fn json(value: &serde_json::Value) -> Self {
        Self { status: "200 OK", kind: "application/json", body: value.to_string() }
    }

    pub fn refusal(status: &'static str, why: impl Into<String>) -> Self {
        Self { status, kind: "text/plain", body: why.into() }
    }

    pub fn send(&self, mut output: impl Write) -> io::Result<()> {
        let Self { status, kind, body } = self;
        let message = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\n\
             Connection: close\r\nCache-Control: no-store\r\nReferrer-Policy: same-origin\r\n\
             X-Content-Type-Options: nosniff\r\nContent-Security-Policy: frame-ancestors 'none'\r\n\
             Cross-Origin-Resource-Policy: same-origin\r\n\r\n{body}",
            body.len()
        );
        output.write_all(message.as_bytes())
    }
}
