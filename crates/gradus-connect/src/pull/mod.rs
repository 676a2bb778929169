//! From what a platform has of an assignment to `Records`.

mod assemble;
mod files;
mod staff;

use gradus_core::records::Delivery;
use gradus_core::{Diagnostic, Records};
use gradus_io::Held;

use self::assemble::Assembler;
use crate::activity::Activity;
use crate::error::Result;
use crate::known::Known;

/// An assignment as the platform has it now.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Pulled {
    /// The people, and the one assignment under the platform's name for it. No grade of gradus's own is in it.
    pub records: Records,
    /// Each review, grade and file that is not in the records, with the reason.
    pub diagnostics: Vec<Diagnostic>,
    /// The students' files, under the paths that their work has.
    pub files: Held,
    /// How many of those were downloaded, and not known.
    pub downloaded: usize,
    /// The site's answers that the records were made from, as one JSON object.
    pub answers: Vec<u8>,
    /// What the pull has shown of earlier pushes. Keep these with the other deliveries.
    pub deliveries: Vec<Delivery>,
}

impl Activity {
    /// Reads its people, work, reviews and the staff's grades. It writes nothing.
    ///
    /// # Errors
    /// It has an [`obstacle`](Self::obstacle), or any request fails. There is then no partial result.
    pub fn pull(&self, known: &Known) -> Result<Pulled> {
        let scale = self.usable_scale()?;
        self.api.http().settings.report(&format!("reading {}", self.name), 0, 0);
        let mut contents = self.api.read()?;
        let answers = std::mem::take(&mut contents.answers).into_bytes();
        let pulled = Assembler::new(self, scale, &contents, known).assemble()?;
        Ok(Pulled { answers, ..pulled })
    }
}
