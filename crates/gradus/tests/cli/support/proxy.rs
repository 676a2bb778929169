//! A proxy between the browser and a test's own server, which holds or loses requests when the test says so.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use super::process::wait_for;
use super::server::Server;

/// What happens to the requests that arrive.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Network {
    #[default]
    Working,
    /// Each POST waits for [`Proxy::release_post`], or for another setting.
    HoldingPosts,
    /// No request reaches the server.
    Down,
    /// Requests reach the server, and its responses are lost.
    LosingResponses,
}

#[derive(Default)]
struct Control {
    network: Network,
    released_posts: usize,
    is_stopped: bool,
}

/// Listens on a free port of 127.0.0.1, and forwards to one server alone.
pub struct Proxy {
    host: String,
    root_path: String,
    control: Arc<Mutex<Control>>,
}

impl Proxy {
    pub fn start(server: &Server) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = listener.local_addr().unwrap().to_string();
        let control = Arc::<Mutex<Control>>::default();
        let relay = Relay { proxy_host: host.clone(), server_host: server.host().to_owned(), control: control.clone() };
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                if relay.control.lock().unwrap().is_stopped {
                    return;
                }
                let relay = relay.clone();
                std::thread::spawn(move || relay.forward(client));
            }
        });
        Self { host, root_path: server.path(""), control }
    }

    /// The whole URL of a page, through the proxy.
    pub fn url(&self, page: &str) -> String {
        format!("http://{}{}{page}", self.host, self.root_path)
    }

    pub fn set(&self, network: Network) {
        self.control.lock().unwrap().network = network;
    }

    /// Lets one POST through: the one that is held, or else the next.
    pub fn release_post(&self) {
        self.control.lock().unwrap().released_posts += 1;
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        *self.control.lock().unwrap() = Control { network: Network::Down, released_posts: 0, is_stopped: true };
        // Wakes the listener, so that it sees this.
        let _ = TcpStream::connect(&self.host);
    }
}

#[derive(Clone)]
struct Relay {
    proxy_host: String,
    server_host: String,
    control: Arc<Mutex<Control>>,
}

impl Relay {
    /// Handles one request, and closes the connection.
    fn forward(&self, mut client: TcpStream) -> io::Result<()> {
        let request = self.read_request(&client)?;
        let network = wait_for("the test to release a POST", || self.admit(request.starts_with(b"POST")));
        if network == Network::Down {
            return Ok(());
        }
        let mut server = TcpStream::connect(&self.server_host)?;
        server.write_all(&request)?;
        let mut response = Vec::new();
        server.read_to_end(&mut response)?;
        if network == Network::LosingResponses { Ok(()) } else { client.write_all(&response) }
    }

    /// What happens to a request now; `None` if it must wait.
    fn admit(&self, is_post: bool) -> Option<Network> {
        let mut control = self.control.lock().unwrap();
        if is_post && control.network == Network::HoldingPosts {
            control.released_posts = control.released_posts.checked_sub(1)?;
        }
        Some(control.network)
    }

    /// Reads a request, and readdresses it to the server.
    fn read_request(&self, client: &TcpStream) -> io::Result<Vec<u8>> {
        let mut reader = BufReader::new(client);
        let mut head = String::new();
        let mut body_length = 0;
        loop {
            let mut line = String::new();
            if reader.read_line(&mut line)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            match line.to_lowercase().trim_end().split_once(": ") {
                Some(("connection", _)) => continue,
                Some(("content-length", length)) => body_length = length.parse().unwrap(),
                None if line == "\r\n" => break,
                _ => {}
            }
            head += &line.replace(&self.proxy_host, &self.server_host);
        }
        let mut request = format!("{head}Connection: close\r\n\r\n").into_bytes();
        reader.take(body_length).read_to_end(&mut request)?;
        Ok(request)
    }
}
