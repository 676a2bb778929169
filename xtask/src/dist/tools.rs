//! cargo, maturin and Zig. The last two come from pip, at the versions of `pyproject.toml`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::platform::{Platform, System};

/// The oldest glibc that Rust supports, of 2012. A static program could crash on a newer system's plug-ins for DNS.
const OLDEST_GLIBC: &str = "2.17";
/// The wheels' name for that glibc.
const MANYLINUX: &str = "manylinux2014";

pub struct Tools<'a> {
    root: &'a Path,
    platform: &'a Platform,
    /// It has the tools and what they build.
    scratch: PathBuf,
}

impl<'a> Tools<'a> {
    pub fn new(root: &'a Path, platform: &'a Platform) -> Self {
        Self { root, platform, scratch: root.join("target").join("dist-build") }
    }

    /// Builds the command, and gives its path.
    pub fn build_program(&self) -> Result<PathBuf> {
        let Platform { triple, system } = self.platform;
        let mut command = if *system == System::Linux {
            let mut zigbuild = self.python_tool("cargo-zigbuild")?;
            zigbuild.args(["zigbuild", "--target", &format!("{triple}.{OLDEST_GLIBC}")]);
            zigbuild
        } else {
            let mut build = cargo(self.root);
            build.args(["build", "--target", triple]);
            build
        };
        // Otherwise it needs Visual C++'s runtime, which a new Windows lacks.
        command.env("CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS", "-C target-feature=+crt-static");
        command.env("CARGO_PROFILE_RELEASE_STRIP", "symbols");
        let target_folder = self.scratch.join("program");
        run(command.args(["--release", "--locked", "--package", "gradus", "--target-dir"]).arg(&target_folder))?;
        Ok(target_folder.join(triple).join("release").join(self.platform.program_name()))
    }

    /// Builds the wheel, and gives its path.
    pub fn build_wheel(&self) -> Result<PathBuf> {
        let out = self.scratch.join("wheels");
        if out.exists() {
            std::fs::remove_dir_all(&out)?;
        }
        let mut command = self.python_tool("maturin")?;
        command.args(["build", "--release", "--target", &self.platform.triple, "--out"]).arg(&out);
        if self.platform.system == System::Linux {
            command.args(["--zig", "--compatibility", MANYLINUX]);
        }
        // Its linker is not the program's, so in one folder each build would undo the other.
        run(command.arg("--target-dir").arg(self.scratch.join("module")))?;
        Ok(out.read_dir()?.next().context("maturin wrote no wheel")??.path())
    }

    /// One of the tools that pip installs, in an environment of their own.
    fn python_tool(&self, name: &str) -> Result<Command> {
        let environment = self.scratch.join("python");
        let (system_python, programs) =
            if cfg!(windows) { ("python", environment.join("Scripts")) } else { ("python3", environment.join("bin")) };
        if !programs.exists() {
            run(Command::new(system_python).args(["-m", "venv"]).arg(&environment))?;
        }
        for wanted in [&["pip>=25.1"][..], &["--group", "dist"]] {
            let mut pip = Command::new(programs.join("python"));
            run(pip.current_dir(self.root).args(["-m", "pip", "install", "--quiet"]).args(wanted))?;
        }
        let mut command = Command::new(programs.join(name));
        let path = std::env::var_os("PATH").unwrap_or_default();
        command.env("PATH", std::env::join_paths(std::iter::once(programs).chain(std::env::split_paths(&path)))?);
        command.current_dir(self.root);
        Ok(command)
    }
}

/// The cargo that started this program, in the workspace's root.
pub fn cargo(root: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root);
    command
}

pub fn host_triple() -> Result<String> {
    Ok(output(Command::new("rustc").args(["--print", "host-tuple"]))?.trim().to_owned())
}

/// What a command prints.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{} failed", command.get_program().display());
    Ok(String::from_utf8(output.stdout)?)
}

fn run(command: &mut Command) -> Result<()> {
    output(command.stdout(Stdio::inherit())).map(drop)
}
