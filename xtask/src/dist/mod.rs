//! `cargo xtask dist`: the archive and the wheel of one platform, with their checksums.

mod archive;
mod notices;
mod platform;
mod tools;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use sha2::{Digest, Sha256};
use tempfile::TempPath;

use self::archive::Member;
use self::platform::{Platform, System};
use self::tools::Tools;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The folder whose files go into the wheel.
const PYTHON_PACKAGE: &str = "crates/gradus-py/python/gradus";
/// The project's files that every archive has, each with its name there.
const COPIED_FILES: [(&str, &str); 4] = [
    ("LICENSE-APACHE", "LICENSE-APACHE.txt"),
    ("LICENSE-MIT", "LICENSE-MIT.txt"),
    ("crates/gradus/example/reviews.csv", "example/reviews.csv"),
    ("crates/gradus/example/teacher.csv", "example/teacher.csv"),
];

#[derive(Args)]
pub struct Options {
    /// A target of rustc's [default: this computer's]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Where the files go [default: target/dist]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Build only the archive
    #[arg(long)]
    no_wheel: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("xtask is in no workspace")?;
    let platform = Platform::new(options.target.clone().map_or_else(tools::host_triple, Ok)?)?;
    let out = options.out.clone().unwrap_or_else(|| root.join("target").join("dist"));
    let tools = Tools::new(root, &platform);

    let program = std::fs::read(tools.build_program()?)?;
    let members = members(root, &platform, program)?;
    let name = format!("gradus-{VERSION}-{}", platform.triple);
    let (extension, bytes) = match platform.system {
        System::Windows => ("zip", archive::zip(&name, &members)?),
        System::Linux | System::Mac => ("tar.gz", archive::tar_gz(&name, &members)?),
    };
    save_with_checksum(&out, &format!("{name}.{extension}"), &bytes)?;

    if !options.no_wheel {
        let _notices = write_notices_into_package(root, &platform)?;
        let wheel = tools.build_wheel()?;
        let name = wheel.file_name().context("the wheel has no name")?.to_string_lossy();
        save_with_checksum(&out, &name, &std::fs::read(&wheel)?)?;
    }
    Ok(())
}

fn members(root: &Path, platform: &Platform, program: Vec<u8>) -> Result<Vec<Member>> {
    let mut members = platform.program_members(program);
    members.push(Member::text("README.txt", &platform.readme()));
    members.push(Member::text(notices::FILE_NAME, &notices::of_dependencies(root, "gradus", &platform.triple)?));
    for (source, name) in COPIED_FILES {
        members.push(Member::text(name, &std::fs::read_to_string(root.join(source))?));
    }
    Ok(members)
}

/// Puts the licences among the package's files, all of which maturin takes. They stay until the result is dropped.
fn write_notices_into_package(root: &Path, platform: &Platform) -> Result<TempPath> {
    let path = TempPath::try_from_path(root.join(PYTHON_PACKAGE).join(notices::FILE_NAME))?;
    std::fs::write(&path, notices::of_dependencies(root, "gradus-py", &platform.triple)?)?;
    Ok(path)
}

/// Writes a file, and beside it one that `sha256sum --check` takes.
fn save_with_checksum(folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    let path = folder.join(name);
    gradus_io::write_whole(&path, |out| out.write_all(bytes))?;
    let checksum_path = folder.join(format!("{name}.sha256"));
    gradus_io::write_whole(&checksum_path, |out| writeln!(out, "{:x}  {name}", Sha256::digest(bytes)))?;
    println!("{}", path.display());
    Ok(())
}
