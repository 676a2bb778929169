//! What differs between the archives of Linux, macOS and Windows.

use anyhow::{Result, bail};

use super::VERSION;
use super::archive::Member;

/// Finder opens a terminal for a bare program, and none for one in an application's folder.
const MAC_PROGRAM: &str = "gradus.app/Contents/MacOS/gradus";

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Linux,
    Mac,
    Windows,
}

pub struct Platform {
    pub triple: String,
    pub system: System,
}

impl Platform {
    pub fn new(triple: String) -> Result<Self> {
        let system = match &triple {
            triple if triple.ends_with("-linux-gnu") => System::Linux,
            triple if triple.ends_with("-apple-darwin") => System::Mac,
            triple if triple.contains("-windows-") => System::Windows,
            _ => bail!("there is no archive for {triple}: give a target of Linux with glibc, macOS or Windows"),
        };
        Ok(Self { triple, system })
    }

    /// What cargo calls the program's file.
    pub fn program_name(&self) -> &'static str {
        if self.system == System::Windows { "gradus.exe" } else { "gradus" }
    }

    /// The program, and whatever a double click needs beside it.
    pub fn program_members(&self, program: Vec<u8>) -> Vec<Member> {
        if self.system != System::Mac {
            return vec![Member::program(self.program_name(), program)];
        }
        let property_list = include_str!("../../templates/dist/Info.plist").replace("{version}", VERSION);
        vec![Member::program(MAC_PROGRAM, program), Member::text("gradus.app/Contents/Info.plist", &property_list)]
    }

    pub fn readme(&self) -> String {
        let (how_to_start, command) = match self.system {
            System::Linux => ("Double-click gradus, or choose Run from its menu.", "./gradus"),
            System::Mac => (
                "Move gradus.app to Applications, and double-click it. It is not signed: the first time, allow it under\n\
                 System Settings, Privacy & Security.",
                "/Applications/gradus.app/Contents/MacOS/gradus",
            ),
            System::Windows => (
                "Double-click gradus.exe. It is not signed: if Windows warns you, choose More info, and Run anyway.",
                r".\gradus",
            ),
        };
        include_str!("../../templates/dist/README.txt")
            .replace("{version}", VERSION)
            .replace("{how_to_start}", how_to_start)
            .replace("{command}", command)
    }
}
