//! `corelab sim` and `grade --sim`.

mod real;
mod recorded;

use serde_json::Value;

use crate::support::Ran;

const TEST_AND_SET: &str = include_str!("../../../../labs/spinlock/variants/swap.rs");

/// The one check of the gem5 stage.
fn gem5_check(graded: &Ran) -> Value {
    let checks = graded.json()["checks"].as_array().unwrap().clone();
    let is_it = |check: &Value| check["name"].as_str().unwrap().starts_with("gem5: ");
    checks.into_iter().find(is_it).expect("a gem5 check")
}
