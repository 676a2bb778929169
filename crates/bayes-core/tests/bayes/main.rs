//! One program for all these tests, since each program would compile the sampler and the kernels anew.

mod diagnostics;
mod distributions;
mod graph;
mod health;
mod mode;
mod predictive;
mod sampler;
mod warmup;
