//! Lists, as prose has them.

use std::fmt::Display;

/// "a, b and c".
pub fn all(items: impl IntoIterator<Item: Display>) -> String {
    list(items, "and")
}

/// "a, b or c".
pub fn either(items: impl IntoIterator<Item: Display>) -> String {
    list(items, "or")
}

pub fn joined(items: impl IntoIterator<Item: Display>, between: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(between)
}

/// "none", "step 1" or "steps 1 and 4", of steps that are counted from 0.
pub fn steps(indices: impl IntoIterator<Item = usize>) -> String {
    let numbers = Vec::from_iter(indices.into_iter().map(|index| index + 1));
    match numbers.len() {
        0 => "none".to_owned(),
        1 => format!("step {}", numbers[0]),
        _ => format!("steps {}", all(numbers)),
    }
}

fn list(items: impl IntoIterator<Item: Display>, conjunction: &str) -> String {
    match &Vec::from_iter(items)[..] {
        [most @ .., last] if !most.is_empty() => {
            format!("{} {conjunction} {last}", joined(most, ", "))
        }
        few => joined(few, ""),
    }
}
