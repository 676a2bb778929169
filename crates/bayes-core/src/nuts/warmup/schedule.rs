//! How long each window of the warm-up is, and how long its trajectories may be.

/// Iterations in the first window of a new chain: few, because its mass matrix is only a guess.
const FIRST_WINDOW: usize = 10;
/// Iterations in the first window of a resumed chain: more, because it replaces a good mass matrix.
const FIRST_RESUMED_WINDOW: usize = 50;
/// The last of so many parts of the warm-up tunes the step size alone.
const PARTS: usize = 6;
/// The depth limit of the first window. A long trajectory under a poor mass matrix is work wasted.
const FIRST_MAX_DEPTH: u32 = 4;
/// The depth limit also rises by 1 in so many iterations, so that a chain which climbs slowly gets longer trajectories.
const ITERATIONS_PER_DEPTH: usize = 100;
/// A window of at least so many iterations makes do with trajectories of half the usual length.
const MIN_HALVED_WINDOW: usize = 100;
/// The depth limit of such a window is never below this.
const MIN_HALVED_DEPTH: u32 = 2;

/// One window.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub len: usize,
    pub max_depth: u32,
}

/// What a window showed.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    /// Whether the chain was still on its way to the posterior.
    pub has_climbed: bool,
    pub mean_depth: f64,
}

/// Windows double in length, but stay short while the chain climbs: its surroundings then change with each.
pub(super) struct Schedule {
    /// The iteration at which the last window ends.
    end: usize,
    is_resumed: bool,
    next_len: usize,
    /// The iterations of the windows so far.
    done: usize,
    /// The mean depth of the last window whose trajectories were not halved.
    usual_depth: Option<f64>,
}

impl Schedule {
    pub fn new(warmup: usize, is_resumed: bool) -> Self {
        let next_len = if is_resumed { FIRST_RESUMED_WINDOW } else { FIRST_WINDOW };
        Self { end: warmup - warmup / PARTS, is_resumed, next_len, done: 0, usual_depth: None }
    }

    /// The next window, if there is room for one.
    pub fn next_window(&self) -> Option<Stage> {
        let left = self.end - self.done;
        if self.next_len > left {
            return None;
        }
        // A window that leaves no room for the next one takes the rest.
        let len = if left / 3 < self.next_len { left } else { self.next_len };
        let max_depth = match self.usual_depth {
            Some(depth) if len >= MIN_HALVED_WINDOW => ((depth - 1.0).round() as u32).max(MIN_HALVED_DEPTH),
            _ if self.is_resumed => u32::MAX,
            _ => FIRST_MAX_DEPTH + 3 * (len / FIRST_WINDOW).ilog2() / 2 + (self.done / ITERATIONS_PER_DEPTH) as u32,
        };
        Some(Stage { len, max_depth })
    }

    /// Takes in a window that has been run.
    pub fn record(&mut self, stage: Stage, outcome: Outcome) {
        self.done += stage.len;
        let is_far = outcome.has_climbed && self.done < self.end / 2;
        self.next_len = if is_far { FIRST_WINDOW.max(stage.len / 2) } else { 2 * stage.len };
        if stage.len < MIN_HALVED_WINDOW {
            self.usual_depth = Some(outcome.mean_depth);
        }
    }
}
