//! The licences of the crates inside the program or the Python module, which must go wherever that does.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::tools::{cargo, output};

/// The name of the file of licences, in an archive and in a wheel.
pub const FILE_NAME: &str = "THIRD-PARTY.txt";
/// How the files of licences begin, in lower case.
const FILE_PREFIXES: [&str; 4] = ["license", "licence", "copying", "notice"];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    /// Nothing for the project's own crates.
    source: Option<String>,
    manifest_path: PathBuf,
}

/// Each crate with its licence, and then each text once, under the crates that have it.
pub fn of_dependencies(root: &Path, package: &str, triple: &str) -> Result<String> {
    let tree_flags = "tree --locked --edges normal,no-proc-macro --prefix none";
    let tree = output(cargo(root).args(tree_flags.split(' ')).args(["--package", package, "--target", triple]))?;
    let linked: BTreeSet<&str> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let metadata =
        output(cargo(root).args(["metadata", "--locked", "--format-version", "1", "--filter-platform", triple]))?;

    let mut notices = "gradus contains these crates, under these licences.\n\n".to_owned();
    let mut crates_by_text: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in serde_json::from_str::<Metadata>(&metadata)?.packages {
        let label = format!("{} v{}", package.name, package.version);
        if package.source.is_none() || !linked.contains(label.as_str()) {
            continue;
        }
        notices += &format!("{label}: {}\n", package.license.as_deref().unwrap_or("see below"));
        for text in licence_texts(package.manifest_path.parent().context("a crate has no folder")?)? {
            crates_by_text.entry(text).or_default().push(label.clone());
        }
    }
    for (text, crates) in crates_by_text {
        notices += &format!("\n\n==== {} ====\n\n{text}", crates.join(", "));
    }
    Ok(notices)
}

fn licence_texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if entry.path().is_file() && FILE_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            texts.push(String::from_utf8_lossy(&std::fs::read(entry.path())?).into_owned());
        }
    }
    Ok(texts)
}
