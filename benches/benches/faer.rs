//! The hand-written conjugate gradients of `pg1-bias` and truncated SVD of `aea`, beside faer on the same problems.
//!
//! `cargo bench --bench faer`. Both are private to their crates, so their source files are compiled into this one.

#![allow(dead_code, reason = "only a part of each borrowed file is timed")]

use criterion::{BenchmarkId, Criterion};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::solvers::Solve;
use faer::matrix_free::conjugate_gradient::{CgParams, conjugate_gradient, conjugate_gradient_scratch};
use faer::matrix_free::eigen::{PartialEigenParams, partial_svd, partial_svd_scratch};
use faer::sparse::{SparseColMat, Triplet};
use faer::{Col, Mat, Par, Side};
use gradus_core::stream;
use rand::Rng;
use sim::{Design, Pg1Population};

#[path = "../../crates/pg1-bias/src/gaussian/lanes.rs"]
mod lanes;
#[path = "../../crates/pg1-bias/src/sums.rs"]
mod sums;
#[path = "../../crates/aea/src/paper/svd.rs"]
mod svd;
#[path = "../../crates/pg1-bias/src/gaussian/system.rs"]
mod system;
#[path = "../../crates/aea/src/vector.rs"]
mod vector;

mod settings {
    pub use pg1_bias::Pg1Settings;
}

mod matrix {
    pub type Column = Vec<(usize, f64)>;
}

/// The relative residual to which both iterations solve.
const TOLERANCE: f64 = 1e-7;
/// The largest class that is factorised. Its factor is nearly dense, so ten times the class takes 1,000 times as long.
const MAX_FACTORISED: usize = 1264;
/// The number of singular values.
const RANK: usize = 100;
/// The distinct words in one context of the invented material.
const WORDS_PER_CONTEXT: usize = 12;

/// The equations of the biases with the grades eliminated, scaled to a unit diagonal as a preconditioner would.
fn reduced_matrix(system: &system::System<'_>) -> anyhow::Result<SparseColMat<usize, f64>> {
    let scales: Vec<f64> = system.bias_diagonal().map(|diagonal| diagonal.sqrt().recip()).collect();
    let mut entries: Vec<_> = (0..scales.len()).map(|index| Triplet::new(index, index, 1.0)).collect();
    for row in system.rows() {
        for first in row.graders.iter().map(|&grader| grader as usize) {
            for second in row.graders.iter().map(|&grader| grader as usize) {
                entries.push(Triplet::new(first, second, -row.inverse_diagonal * scales[first] * scales[second]));
            }
        }
    }
    Ok(SparseColMat::try_new_from_triplets(scales.len(), scales.len(), &entries)?)
}

/// The posterior means of a class's biases. Building faer's matrix is not timed.
fn biases(criterion: &mut Criterion) -> anyhow::Result<()> {
    let mut group = criterion.benchmark_group("biases");
    group.sample_size(10);
    for students in [1264, 12_640, 126_400] {
        let invented = Design::new(students, 5)?.pg1(&Pg1Population::default(), &mut stream(1, 0))?;
        let class = invented.revealing(invented.class().roster().submissions().take(students / 10))?;
        let sums = sums::ReviewSums::new(&class);
        let reviews = sums.ungraded.iter().flat_map(|submission| class.reviews_of(submission.id));
        let graders: Vec<u32> = reviews.map(|review| review.grader.index() as u32).collect();
        let system = system::System::new(&Default::default(), &sums, &graders, 1.0);
        let ours = || {
            let sides = system::Effects { grades: vec![0.0; sums.ungraded.len()], biases: sums.gap_sums.clone() };
            system.solve(sides, TOLERANCE).effects.biases
        };

        let matrix = reduced_matrix(&system)?;
        let scales: Vec<f64> = system.bias_diagonal().map(|diagonal| diagonal.sqrt().recip()).collect();
        let side = Mat::from_fn(students, 1, |row, _| sums.gap_sums[row] * scales[row]);
        let identity = faer::matrix_free::IdentityPrecond { dim: students };
        let theirs = || {
            let mut solution = Mat::zeros(students, 1);
            let parameters = CgParams { rel_tolerance: TOLERANCE, ..Default::default() };
            let mut memory = MemBuffer::new(conjugate_gradient_scratch::<f64>(identity, matrix.as_ref(), 1, Par::Seq));
            let stack = MemStack::new(&mut memory);
            let (matrix, side) = (matrix.as_ref(), side.as_ref());
            let outcome =
                conjugate_gradient(solution.as_mut(), identity, matrix, side, parameters, |_| {}, Par::Seq, stack);
            outcome.ok().map(|_| solution)
        };
        let difference = theirs().map(|solution| (solution[(0, 0)] * scales[0] - ours()[0]).abs());
        anyhow::ensure!(difference.is_some_and(|difference| difference < 1e-4), "the solutions differ");

        group.bench_function(BenchmarkId::new("ours", students), |bench| bench.iter(ours));
        group.bench_function(BenchmarkId::new("faer, conjugate gradients", students), |bench| bench.iter(theirs));
        if students <= MAX_FACTORISED {
            let factorise = || matrix.sp_cholesky(Side::Lower).map(|factor| factor.solve(&side));
            group.bench_function(BenchmarkId::new("faer, sparse Cholesky", students), |bench| bench.iter(factorise));
        }
    }
    Ok(())
}

/// The counts of words in contexts, where the frequency of a word falls with its rank.
fn word_counts(words: usize, contexts: usize) -> Vec<matrix::Column> {
    let mut rng = stream(1, 0);
    let mut context = || {
        let mut chosen: Vec<usize> =
            (0..WORDS_PER_CONTEXT).map(|_| (words as f64).powf(rng.random()) as usize - 1).collect();
        chosen.sort_unstable();
        chosen.dedup();
        // Rare words weigh more, as they do in `aea`.
        chosen.into_iter().map(|word| (word, (word as f64 + 2.0).ln())).collect()
    };
    (0..contexts).map(|_| context()).collect()
}

/// The largest singular values, with their vectors, of one chapter's and of several chapters' sentences.
fn singular_vectors(criterion: &mut Criterion) -> anyhow::Result<()> {
    let mut group = criterion.benchmark_group("svd");
    group.sample_size(10);
    for (words, contexts) in [(1000, 300), (5000, 1500)] {
        let columns = word_counts(words, contexts);
        let entries = columns.iter().enumerate().flat_map(|(context, column)| {
            column.iter().map(move |&(word, weight)| Triplet::new(word, context, weight))
        });
        let sparse = SparseColMat::<usize, f64>::try_new_from_triplets(words, contexts, &entries.collect::<Vec<_>>())?;
        let ours = || svd::truncated_svd(&columns, words, RANK).singular_values;
        let theirs = || {
            let (mut left, mut right) = (Mat::zeros(words, RANK), Mat::zeros(contexts, RANK));
            let mut values = vec![0.0; RANK];
            let parameters = PartialEigenParams::default();
            let mut memory = MemBuffer::new(partial_svd_scratch(&sparse.as_ref(), RANK, Par::Seq, parameters));
            let start = Col::from_fn(contexts, |row| (row as f64).sin());
            let stack = MemStack::new(&mut memory);
            let (left, right, matrix) = (left.as_mut(), right.as_mut(), sparse.as_ref());
            partial_svd(left, right, &mut values, &matrix, start.as_ref(), 1e-3, Par::Seq, stack, parameters);
            values
        };
        anyhow::ensure!((ours()[0] / theirs()[0] - 1.0).abs() < 1e-3, "the singular values differ");

        group.bench_function(BenchmarkId::new("ours", contexts), |bench| bench.iter(ours));
        group.bench_function(BenchmarkId::new("faer, partial", contexts), |bench| bench.iter(theirs));
    }
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let mut criterion = Criterion::default().configure_from_args();
    biases(&mut criterion)?;
    singular_vectors(&mut criterion)?;
    criterion.final_summary();
    Ok(())
}
