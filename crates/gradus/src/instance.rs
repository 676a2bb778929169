//! One running start page for each folder of courses.
//!
//! The running program holds a lock on a file, which the system frees however the program ends. So a crash leaves
//! nothing to clean up, and an address is believed only while that lock is held.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// Locked while a program finds out whether it is the first, and until the first has written its address.
const STARTING: &str = "starting.lock";
/// Locked for as long as the first program runs.
const RUNNING: &str = "running.lock";
/// A file of its own, since Windows lets nobody read a locked one.
const ADDRESS: &str = "address";

/// Whether the page of a folder is being served.
pub enum Instance {
    Running {
        address: String,
    },
    /// It is not, and now no other program will serve it.
    Starting(Starting),
}

/// The right to serve a folder. Other programs wait until it is published or dropped.
pub struct Starting {
    running_lock: File,
    _starting_lock: File,
    address_file: PathBuf,
}

impl Instance {
    /// Where the locks and the address are, in the folder of courses.
    pub const FOLDER: &str = ".gradus";

    /// Makes the folder of courses if need be, and waits for any program that is just starting on it.
    pub fn claim(courses: &Path) -> io::Result<Self> {
        let folder = courses.join(Self::FOLDER);
        let mut builder = DirBuilder::new();
        // The address opens every course.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder)?;

        let open = |name: &str| File::options().create(true).truncate(false).write(true).open(folder.join(name));
        let starting_lock = open(STARTING)?;
        starting_lock.lock()?;
        let running_lock = open(RUNNING)?;
        let address_file = folder.join(ADDRESS);
        match running_lock.try_lock() {
            Ok(()) => Ok(Self::Starting(Starting { running_lock, _starting_lock: starting_lock, address_file })),
            Err(TryLockError::WouldBlock) => Ok(Self::Running { address: read_address(&address_file)? }),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

impl Starting {
    /// Tells later programs the address. They are told it for as long as the returned file is open.
    pub fn publish(self, address: &str) -> io::Result<File> {
        fs::write(&self.address_file, address)?;
        Ok(self.running_lock)
    }
}

/// The address is handed to the system to open, so nothing but a page of this computer is taken.
fn read_address(file: &Path) -> io::Result<String> {
    let address = fs::read_to_string(file)?;
    let is_plain = |rest: &str| rest.chars().all(|character| character.is_ascii_hexdigit() || character == '/');
    if address.strip_prefix("http://127.0.0.1:").is_some_and(is_plain) {
        Ok(address)
    } else {
        Err(io::ErrorKind::InvalidData.into())
    }
}
