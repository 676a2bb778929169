//! Where a task's figures and tables go.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gradus_io::{Table, write_whole};
use resvg::{tiny_skia, usvg};

/// A figure 940 units wide, printed 16 cm wide, then has 300 dots an inch.
const PIXELS_PER_UNIT: f32 = 2.0;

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

    pub fn table(&self, stem: &str, table: &Table<'_>) -> Result<()> {
        let mut bytes = Vec::new();
        table.write_csv(&mut bytes)?;
        self.write(&format!("{stem}.csv"), bytes)
    }

    /// Writes the SVG, and a PNG of it in the embedded font.
    pub fn figure(&self, stem: &str, svg: &str) -> Result<()> {
        let fonts = usvg::FontdbResolver::new(|| {
            let mut fonts = usvg::fontdb::Database::new();
            [dejavu::sans::regular(), dejavu::sans::bold()].iter().for_each(|font| fonts.load_font_data(font.to_vec()));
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
