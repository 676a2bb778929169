//! Downloads from a stand-in for the hub.

use std::cell::Cell;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;

use aea_encoder::{BertEncoder, EncoderError, Hub};
use sha2::{Digest, Sha256};

use crate::invented;

const NAME: &str = "invented/tiny";

/// A hub that has one model, and does this to the bytes of its weights on their way.
fn hub(cache: &Path, tamper: fn(&mut Vec<u8>)) -> Hub {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut hub = Hub::from_environment();
    hub.endpoint = format!("http://{}", listener.local_addr().unwrap());
    hub.cache = cache.to_owned();
    hub.is_offline = false;
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<String> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let is_asked_for = |name: &str| head[0].contains(NAME) && head[0].contains(&format!("/{name} "));
            let Some((name, mut bytes)) = invented::files(1).into_iter().find(|(name, _)| is_asked_for(name)) else {
                write!(stream, "HTTP/1.1 404 Not Found\r\nconnection: close\r\ncontent-length: 0\r\n\r\n").unwrap();
                continue;
            };
            let about = format!("content-length: {}\r\netag: \"{:x}\"", bytes.len(), Sha256::digest(&bytes));
            write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\nx-repo-commit: abc1\r\n{about}\r\n\r\n").unwrap();
            if name == "model.safetensors" {
                tamper(&mut bytes);
            }
            if head[0].starts_with("GET") {
                stream.write_all(&bytes).unwrap();
            }
        }
    });
    hub
}

#[test]
fn a_model_is_downloaded_only_when_asked_for_and_only_once() {
    let cache = tempfile::tempdir().unwrap();
    let mut hub = hub(cache.path(), |_| {});
    assert!(matches!(BertEncoder::load(NAME, &hub), Err(EncoderError::NotDownloaded(_))));
    hub.is_offline = true;
    assert!(hub.download(NAME, &|_, _| {}).unwrap_err().to_string().contains("HF_HUB_OFFLINE"));

    hub.is_offline = false;
    let progress = Cell::new((0, 1));
    let folder = hub.download(NAME, &|done, total| progress.set((done, total))).unwrap();
    assert_eq!(folder, cache.path().join("models--invented--tiny/snapshots/abc1"));
    assert_eq!(progress.get().0, progress.get().1);
    hub.download(NAME, &|_, _| panic!("it is downloaded again")).unwrap();
    BertEncoder::load(NAME, &hub).unwrap();
}

#[test]
fn a_file_that_comes_damaged_is_not_kept_and_the_next_try_works() {
    for tamper in [|bytes: &mut Vec<u8>| bytes.truncate(100), |bytes: &mut Vec<u8>| bytes[2000] ^= 1] {
        let cache = tempfile::tempdir().unwrap();
        let faulty = hub(cache.path(), tamper);
        assert!(matches!(faulty.download(NAME, &|_, _| {}), Err(EncoderError::Download(_))));
        assert!(faulty.find(NAME).is_err());
        hub(cache.path(), |_| {}).download(NAME, &|_, _| {}).unwrap();
        BertEncoder::load(NAME, &faulty).unwrap();
    }
}

#[test]
fn what_a_stopped_download_left_is_removed_but_not_a_running_ones_file() {
    let cache = tempfile::tempdir().unwrap();
    let snapshot = cache.path().join("models--invented--tiny/snapshots/abc1");
    std::fs::create_dir_all(&snapshot).unwrap();
    std::fs::write(snapshot.join(".partial-stopped"), "half").unwrap();
    let running = std::fs::File::create(snapshot.join(".partial-running")).unwrap();
    running.lock().unwrap();

    hub(cache.path(), |_| {}).download(NAME, &|_, _| {}).unwrap();
    assert!(!snapshot.join(".partial-stopped").exists());
    assert!(snapshot.join(".partial-running").exists());
}

#[test]
fn a_wrong_name_is_told_apart_from_a_fault() {
    let cache = tempfile::tempdir().unwrap();
    let hub = hub(cache.path(), |_| {});
    assert!(matches!(hub.download("invented/other", &|_, _| {}), Err(EncoderError::NotOnHub { status: 404, .. })));
    for name in ["../no/such", "a/b/c", "a b", ""] {
        assert!(matches!(hub.download(name, &|_, _| {}), Err(EncoderError::BadName(_))), "{name}");
    }
}
