//! The two ports of a mock, and its faults.

use std::io::{BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::http::{Request, Response};
use crate::site::Site;
use crate::{canvas, class, moodle};

/// What goes wrong with a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The connection is closed, and the request is not run.
    DropBefore,
    /// The request is run, and the connection is closed with no answer.
    DropAfter,
    /// The request is run, and half of its answer is sent.
    CutOff,
    /// The request is run, and no answer comes until the caller gives up or dies.
    Stall,
    /// A write is answered as usual, and stores nothing.
    StoreNothing,
    /// The request is not run, and gets this status and body.
    Answer(u16, String),
    /// The request is not run, and is turned away as one too many with this status.
    Throttle(u16),
    /// The request is not run, and is redirected to the second port with this status.
    RedirectElsewhere(u16),
    /// The answer says that its next page is on the second port.
    LinkElsewhere,
    /// The answer says that it is its own next page.
    LinkToItself,
}

/// Is given each request with its number, from 0.
type FaultRule = Box<dyn FnMut(usize, &Request) -> Option<Fault> + Send>;

#[derive(Default)]
struct Traffic {
    requests: Vec<Request>,
    rule: Option<FaultRule>,
}

struct Shared {
    site: Mutex<Site>,
    traffic: Mutex<Traffic>,
    respond: fn(&mut Site, &Request) -> Response,
    is_stopped: AtomicBool,
}

/// A platform with one invented course. It stops when it is dropped.
pub struct Mock {
    shared: Arc<Shared>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Mock {
    /// A Canvas with this many students, whose ids begin at 1001.
    pub fn canvas(students: u64) -> Self {
        Self::start(class::invent(students), canvas::respond)
    }

    /// A Moodle with this many students, whose ids begin at 1001. Its peer-reviewed task is a workshop.
    pub fn moodle(students: u64) -> Self {
        Self::start(class::invent(students), moodle::respond)
    }

    fn start(mut site: Site, respond: fn(&mut Site, &Request) -> Response) -> Self {
        let bind = || TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a free port on loopback");
        let address = |listener: &TcpListener| format!("http://{}", listener.local_addr().expect("a bound port"));
        let own = bind();
        let elsewhere = bind();
        site.address = address(&own);
        site.elsewhere = address(&elsewhere);

        let shared =
            Arc::new(Shared { site: site.into(), traffic: Mutex::default(), respond, is_stopped: false.into() });
        for (listener, is_elsewhere) in [(own, false), (elsewhere, true)] {
            let shared = Arc::clone(&shared);
            thread::spawn(move || listen(&listener, &shared, is_elsewhere));
        }
        Self { shared }
    }

    /// As in `http://127.0.0.1:8000`.
    pub fn address(&self) -> String {
        self.site().address.clone()
    }

    /// The platform's data, to look at or to change as its users would. No request is answered meanwhile.
    pub fn site(&self) -> MutexGuard<'_, Site> {
        lock(&self.shared.site)
    }

    /// The requests since the rule was last set.
    pub fn requests(&self) -> Vec<Request> {
        lock(&self.shared.traffic).requests.clone()
    }

    /// Forgets the requests so far, and from now on asks `rule` about each, which it is given with its number from 0.
    pub fn set_faults(&self, rule: impl FnMut(usize, &Request) -> Option<Fault> + Send + 'static) {
        *lock(&self.shared.traffic) = Traffic { requests: Vec::new(), rule: Some(Box::new(rule)) };
    }

    /// Forgets the requests so far, and has no more faults.
    pub fn reset(&self) {
        self.set_faults(|_, _| None);
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.shared.is_stopped.store(true, Ordering::SeqCst);
        let site = self.site();
        // A connection wakes each listener, which then sees that it is to stop.
        for address in [&site.address, &site.elsewhere] {
            let _ = TcpStream::connect(address.trim_start_matches("http://"));
        }
    }
}

fn listen(listener: &TcpListener, shared: &Arc<Shared>, is_elsewhere: bool) {
    for stream in listener.incoming().flatten().take_while(|_| !shared.is_stopped.load(Ordering::SeqCst)) {
        let shared = Arc::clone(shared);
        thread::spawn(move || {
            let _ = stream.set_nodelay(true);
            let mut stream = BufReader::new(stream);
            while let Some(request) = Request::read(&mut stream) {
                if shared.serve(&Request { is_elsewhere, ..request }, &mut stream).is_none() {
                    break;
                }
            }
        });
    }
}

impl Shared {
    /// Nothing if the connection is to be closed.
    fn serve(&self, request: &Request, stream: &mut BufReader<TcpStream>) -> Option<()> {
        let mut site = lock(&self.site);
        let fault = self.fault_for(request);
        let response = match &fault {
            Some(Fault::DropBefore) => return None,
            Some(Fault::Answer(status, body)) => Response::new(*status, body.as_str()),
            Some(Fault::Throttle(status)) => {
                Response::new(*status, format!("{status} Forbidden (Rate Limit Exceeded)"))
                    .with("X-Rate-Limit-Remaining", "0.0")
            }
            Some(Fault::RedirectElsewhere(status)) => {
                Response::new(*status, "").with("Location", format!("{}{}", site.elsewhere, request.target))
            }
            Some(Fault::StoreNothing) => self.answer_without_storing(&mut site, request),
            Some(link @ (Fault::LinkElsewhere | Fault::LinkToItself)) => {
                let host = if *link == Fault::LinkElsewhere { &site.elsewhere } else { &site.address };
                let next = format!("<{host}{}>; rel=\"next\"", request.target);
                Response::new(200, (self.respond)(&mut site, request).body).with("Link", next)
            }
            _ => (self.respond)(&mut site, request),
        };
        drop(site);

        let bytes = response.to_bytes();
        match fault {
            Some(Fault::DropAfter) => {}
            Some(Fault::CutOff) => {
                drop(stream.get_mut().write_all(&bytes[..bytes.len() - response.body.len().div_ceil(2)]))
            }
            Some(Fault::Stall) => drop(stream.read_to_end(&mut Vec::new())),
            _ => return stream.get_mut().write_all(&bytes).ok(),
        }
        None
    }

    fn fault_for(&self, request: &Request) -> Option<Fault> {
        let mut traffic = lock(&self.traffic);
        let number = traffic.requests.len();
        traffic.requests.push(request.clone());
        traffic.rule.as_mut()?(number, request)
    }

    fn answer_without_storing(&self, site: &mut Site, request: &Request) -> Response {
        let tasks = site.tasks.clone();
        let response = (self.respond)(site, request);
        site.tasks = tasks;
        site.waiting_grades.clear();
        response
    }
}
