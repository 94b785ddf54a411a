//! A report as Classroom 50's `result.json`.

use std::env;

use anyhow::{Context, Result};
use corelab_report::{Report, Status};
use jiff::Timestamp;
use serde_json::{Value, json};

/// Each field, and the variable in which Classroom 50's runner gives it.
const GIVEN: [(&str, &str); 8] = [
    ("classroom", "CLASSROOM"),
    ("assignment", "ASSIGNMENT"),
    ("assignment_type", "ASSIGNMENT_TYPE"),
    ("owner", "OWNER"),
    ("submission", "SUBMISSION_TAG"),
    ("commit", "COMMIT_URL"),
    ("release", "RELEASE_URL"),
    ("review", "REVIEW_URL"),
];

/// The fields that say whose submission it is.
pub fn heading() -> Result<Value> {
    let mut result = json!({ "schema": "classroom50/result/v1" });
    for (field, variable) in GIVEN {
        let given = env::var(variable).ok();
        result[field] = json!(given.with_context(|| format!(
            "{variable} is not set. --classroom50 is for Classroom 50's runner"
        ))?);
    }
    result["datetime"] = json!(Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string());
    Ok(result)
}

pub fn result(mut heading: Value, report: &Report) -> Value {
    let tests = report.checks.iter().map(|check| {
        json!({
            "test-name": check.name,
            "passed": check.status == Status::Passed,
            "score": check.points,
            "max-score": check.max_points,
        })
    });
    heading["tests"] = tests.collect();
    heading["score"] = json!(report.score);
    heading["max-score"] = json!(report.max_score);
    heading
}
