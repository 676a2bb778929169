//! The flags of `gradus serve` and `gradus open`.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
pub struct ServeArgs {
    /// The folder that keeps the course. It is made if need be
    #[arg(value_name = "DIR", default_value = "gradus-course")]
    pub folder: PathBuf,
    /// 0 takes a free one
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub port: u16,
    /// Only print the address
    #[arg(long)]
    pub no_open: bool,
    /// The https address at which a reverse proxy on this computer offers the page to assistants
    #[arg(long, value_name = "URL", requires = "port")]
    pub public: Option<String>,
    /// Who the log says made the changes [default: your login]
    #[arg(long)]
    pub name: Option<String>,
}

#[derive(Args)]
pub struct OpenArgs {
    /// The folder that keeps the courses, one folder each [default: "Gradus courses" in your home folder]
    #[arg(value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// Only print the address
    #[arg(long)]
    pub no_open: bool,
}
