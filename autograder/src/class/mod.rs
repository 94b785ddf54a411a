//! Grading a class: submissions → members → reports → a gradebook → the files that people use.

pub mod changes;
pub mod exports;
pub mod gradebook;
pub mod grading;
mod handback;
pub mod intake;
pub mod learner;
pub mod marks;
pub mod members;
mod mistakes;
mod pages;
pub mod publish;
pub mod roster;
pub mod scoring;
pub mod sheet;
pub mod slurm;
pub mod store;
pub mod terms;
pub mod totals;
pub mod worker;
