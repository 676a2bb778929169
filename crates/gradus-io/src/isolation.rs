//! Runs the readers whose time and memory cannot be bounded from outside: those of PDFs, workbooks and large web pages.
//!
//! Memory that runs out ends a process, and a thread cannot be stopped. So each such file is read by a copy of the
//! program, which is given the bytes on its standard input and answers in JSON.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufWriter, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError, mpsc};
use std::time::Duration;

use gradus_core::Diagnostic;
use gradus_core::diagnostic::Kind;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::essays::{HtmlReader, PdfReader};
use crate::file::WorkbookReader;

/// The readers of PDFs and workbooks may panic on an odd file. They run on a thread of this name, so that a program's
/// panic hook can stay quiet about it: the file is reported as unreadable.
pub const PDF_THREAD: &str = "gradus-pdf";

/// Tells a copy of the program which reader to be.
const READER_VARIABLE: &str = "GRADUS_READER";
const STACK_BYTES: usize = 64 << 20;
/// A workbook of a million reviews takes about a third of this.
#[cfg(unix)]
const MAX_ADDRESS_SPACE: u64 = 3 << 29;
/// A file may take this long, and the next for each MiB. A thesis takes under a second.
const BASE_TIME: Duration = Duration::from_secs(8);
const TIME_PER_MIB: Duration = Duration::from_secs(2);

/// How a reader is started, once the running program has asked for that.
static PROGRAM: OnceLock<Program> = OnceLock::new();
/// The files that were refused, by a hash of their bytes, so that a second look does not wait for them again.
static REFUSED: Mutex<BTreeMap<u64, Refusal>> = Mutex::new(BTreeMap::new());

struct Program {
    path: PathBuf,
    arguments: Vec<OsString>,
}

/// Why a file gives nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Refusal {
    kind: Kind,
    message: String,
    advice: String,
}

impl Refusal {
    pub fn new(kind: Kind, message: impl Into<String>, advice: &str) -> Self {
        Self { kind, message: message.into(), advice: advice.to_owned() }
    }
}

impl From<Refusal> for Diagnostic {
    fn from(Refusal { kind, message, advice }: Refusal) -> Self {
        Self::error(kind, message).with_advice(advice)
    }
}

/// A reader that is run in isolation.
pub(crate) trait Reader {
    const NAME: &str;
    /// What to do about a file that it cannot read.
    const ADVICE: &str;
    type Output: Serialize + DeserializeOwned + Send + 'static;

    fn read(bytes: Vec<u8>) -> Result<Self::Output, Refusal>;

    fn damaged(cause: impl std::fmt::Display) -> Refusal {
        Refusal::new(Kind::UnreadableFile, format!("it cannot be read ({cause})"), Self::ADVICE)
    }

    fn too_heavy() -> Refusal {
        Refusal::new(Kind::TooLarge, "it takes too much time or memory to read", Self::ADVICE)
    }
}

/// From now on, reads each PDF, workbook and large web page in a process of its own, with limits of time and memory.
///
/// Call it first in `main`, in a program that reads other people's files. That process is a copy of the program, in
/// which this call does the reading and never returns. Without it, a file that is made to be heavy can hold up the
/// program or exhaust its memory.
pub fn isolate_readers() {
    let Ok(reader) = std::env::var(READER_VARIABLE) else {
        if let Ok(program) = std::env::current_exe() {
            isolate_readers_in(program, Vec::new());
        }
        return;
    };
    limit_memory();
    let outcome = match reader.as_str() {
        PdfReader::NAME => answer::<PdfReader>(),
        HtmlReader::NAME => answer::<HtmlReader>(),
        _ => answer::<WorkbookReader>(),
    };
    std::process::exit(i32::from(outcome.is_err()));
}

/// As [`isolate_readers`], for a library inside another program, such as Python, that cannot be copied as it is.
///
/// `program` is started with `arguments` for each file, and must call [`isolate_readers`]. Only the first choice of a
/// program counts.
pub fn isolate_readers_in(program: PathBuf, arguments: Vec<OsString>) {
    PROGRAM.get_or_init(|| Program { path: program, arguments });
}

fn limit_memory() {
    // These fail only where a tighter limit is in force already.
    #[cfg(unix)]
    for (resource, limit) in [(rlimit::Resource::AS, MAX_ADDRESS_SPACE), (rlimit::Resource::CORE, 0)] {
        let _ = resource.set(limit, limit);
    }
}

fn answer<R: Reader>() -> io::Result<()> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let time = BASE_TIME + TIME_PER_MIB * (bytes.len() >> 20) as u32;
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut out, &on_thread::<R>(bytes, time))?;
    out.flush()
}

fn on_thread<R: Reader>(bytes: Vec<u8>, time: Duration) -> Result<R::Output, Refusal> {
    let (sender, receiver) = mpsc::channel();
    let thread = std::thread::Builder::new().name(PDF_THREAD.to_owned()).stack_size(STACK_BYTES);
    thread.spawn(move || sender.send(R::read(bytes)).is_ok()).map_err(R::damaged)?;
    match receiver.recv_timeout(time) {
        Ok(outcome) => outcome,
        Err(mpsc::RecvTimeoutError::Timeout) => Err(R::too_heavy()),
        Err(mpsc::RecvTimeoutError::Disconnected) => Err(R::damaged("it is an unusual file")),
    }
}

/// The outer error says that the program could not be started.
fn in_process<R: Reader>(program: &Program, bytes: &[u8]) -> io::Result<Result<R::Output, Refusal>> {
    let mut command = Command::new(&program.path);
    command.args(&program.arguments);
    // It parses what strangers wrote, so it gets no platform's token.
    command.env_remove("GRADUS_TOKEN");
    command.env(READER_VARIABLE, R::NAME).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn()?;
    // It reads all before it answers. If it dies sooner, its missing answer says so.
    let _ = child.stdin.take().map(|mut input| input.write_all(bytes));
    let output = child.wait_with_output()?;
    Ok(serde_json::from_slice(&output.stdout).unwrap_or_else(|_| Err(R::too_heavy())))
}

/// Reads a file in a process of its own if the program allows that, and otherwise on a thread.
pub(crate) fn read<R: Reader>(bytes: Vec<u8>) -> Result<R::Output, Diagnostic> {
    let Some(program) = PROGRAM.get() else { return Ok(on_thread::<R>(bytes, Duration::MAX)?) };
    let mut hasher = DefaultHasher::new();
    (R::NAME, &bytes).hash(&mut hasher);
    let key = hasher.finish();
    let refused = || REFUSED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(refusal) = refused().get(&key) {
        return Err(refusal.clone().into());
    }

    let not_started = |error| {
        Refusal::new(Kind::Other, format!("its reader could not be started ({error})"), "start the program again")
    };
    let outcome = in_process::<R>(program, &bytes).map_err(not_started)?;
    if let Err(refusal) = &outcome {
        refused().insert(key, refusal.clone());
    }
    Ok(outcome?)
}
