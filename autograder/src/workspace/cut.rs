//! Turns a reference's source into the starter's. The build script uses it too.

use anyhow::{Result, ensure};

const BEGIN: &str = "// BEGIN SOLUTION";
const END: &str = "// END SOLUTION";
const STARTER: &str = "// STARTER:";

/// Drops what lies between the solution's markers, and uncomments the starter's lines.
pub fn cut(reference: &str) -> Result<String> {
    let (mut starter, mut in_solution) = (String::new(), false);
    for (number, line) in (1..).zip(reference.lines()) {
        match line.trim() {
            marker @ (BEGIN | END) => {
                ensure!(
                    in_solution == (marker == END),
                    "line {number}: `{marker}` is out of turn"
                );
                in_solution = !in_solution;
            }
            _ if in_solution => {}
            _ => {
                let line = line
                    .split_once(STARTER)
                    .map_or(line.to_owned(), |(indent, code)| {
                        format!("{indent}{}", code.strip_prefix(' ').unwrap_or(code))
                    });
                starter += line.trim_end();
                starter.push('\n');
            }
        }
    }
    ensure!(!in_solution, "the last `{BEGIN}` has no end");
    Ok(starter)
}

#[cfg(test)]
mod tests {
    use super::cut;

    #[test]
    fn the_solution_goes_and_the_starter_comes() {
        let reference = "fn f() {\n    // STARTER: todo!()\n    // BEGIN SOLUTION\n    42\n    // END SOLUTION\n}\n";
        assert_eq!(cut(reference).unwrap(), "fn f() {\n    todo!()\n}\n");
    }

    #[test]
    fn markers_out_of_turn_are_refused() {
        assert!(cut("// BEGIN SOLUTION\n42\n").is_err());
        assert!(cut("42\n// END SOLUTION\n").is_err());
    }
}
