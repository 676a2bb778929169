//! Where a task's input is found, and where its figures and tables go.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gradus_io::{Cell, Table, write_whole};
use resvg::{tiny_skia, usvg};

/// The resolution of a PNG. A figure 940 units wide, printed 16 cm wide, then has 300 dots an inch.
const PIXELS_PER_UNIT: f32 = 2.0;

/// The last part of a folder's full path.
pub fn name_of(folder: &Path) -> Result<String> {
    let full_path = folder.canonicalize()?;
    let name = full_path.file_name().context("the folder has no name")?;
    Ok(name.to_string_lossy().into_owned())
}

/// The given folders that hold `marker`, and those directly inside the others.
pub fn folders_with(marker: &str, given: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut folders = given.to_vec();
    for parent in given.iter().filter(|path| path.is_dir() && !path.join(marker).exists()) {
        folders.extend(parent.read_dir()?.filter_map(|entry| Some(entry.ok()?.path())));
    }
    folders.retain(|folder| folder.join(marker).exists());
    folders.sort();
    ensure!(!folders.is_empty(), "no folder holds a {marker}");
    Ok(folders)
}

/// A cell as text for reading. A number has three significant digits, and at most three decimals.
pub fn format_cell(cell: &Cell<'_>) -> String {
    match cell {
        Cell::Text(text) => text.to_string(),
        Cell::Number(number) => {
            let magnitude = number.abs().log10().floor();
            let decimals = (2.0 - magnitude).clamp(0.0, 3.0) as usize;
            format!("{number:.decimals$}")
        }
        Cell::Count(count) => count.to_string(),
        _ => String::new(),
    }
}

/// The folder that a task writes its results to.
pub struct Folder(PathBuf);

impl Folder {
    pub fn create(path: &Path) -> Result<Self> {
        std::fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))?;
        Ok(Self(path.to_owned()))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        write_whole(&self.path(name), |out| out.write_all(bytes.as_ref()))
            .with_context(|| format!("cannot write {name}"))
    }

    /// Writes a table as CSV.
    pub fn write_table(&self, stem: &str, table: &Table<'_>) -> Result<()> {
        let mut bytes = Vec::new();
        table.write_csv(&mut bytes)?;
        self.write(&format!("{stem}.csv"), bytes)
    }

    /// Writes a table, and prints it in Markdown.
    pub fn show_table(&self, stem: &str, table: &Table<'_>) -> Result<()> {
        println!("\n{stem}");
        println!("| {} |", table.columns().join(" | "));
        println!("|{}", "---|".repeat(table.columns().len()));
        for row in table.rows() {
            let cells: Vec<String> = row.iter().map(format_cell).collect();
            println!("| {} |", cells.join(" | "));
        }
        self.write_table(stem, table)
    }

    /// Writes the SVG, and a PNG of it in the embedded font.
    pub fn write_figure(&self, stem: &str, svg: &str) -> Result<()> {
        let fonts = usvg::FontdbResolver::new(|| {
            let mut fonts = usvg::fontdb::Database::new();
            for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
                fonts.load_font_data(font.to_vec());
            }
            fonts
        });
        let resolvers = usvg::Resolvers { font: &fonts, ..usvg::Resolvers::default() };
        let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)?;
        let size = tree.size().to_int_size().scale_by(PIXELS_PER_UNIT).context("the figure has no size")?;
        let mut pixels = tiny_skia::Pixmap::new(size.width(), size.height()).context("the figure has no size")?;
        resvg::render(&tree, tiny_skia::Transform::from_scale(PIXELS_PER_UNIT, PIXELS_PER_UNIT), &mut pixels.as_mut());
        self.write(&format!("{stem}.svg"), svg)?;
        self.write(&format!("{stem}.png"), pixels.encode_png()?)
    }
}
