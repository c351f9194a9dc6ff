//! A codebase as symbols, for coding agents over MCP and for people over LSP and the command line.
//!
//! The interfaces are the program's, and `docs/` describes them. `docs/architecture.md` is the map of this crate.

mod broker;
mod changes;
mod config;
mod edits;
mod frontends;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
mod index;
mod lang;
mod limits;
mod model;
mod resolve;
mod servers;
mod syntax;
mod tools;
mod workspace;

/// Runs the command that the process's arguments name.
pub fn run() -> std::process::ExitCode {
    frontends::cli::run()
}

/// The same cases on every run, so that a failure is a regression and not luck.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
