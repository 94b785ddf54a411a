//! The workloads for gem5. Each core has matrices of its own, so no line is shared.

use labcheck::sim::{part, together, verify};

labcheck::workloads![transpose, plain_loops];

/// A row is 4 KiB long, so a whole column falls into one set of the cache.
const COLUMNS: usize = 512;
const ROWS: usize = 16;

fn transpose(cores: usize) {
    transposes(cores, caches::transpose);
}

fn plain_loops(cores: usize) {
    transposes(cores, |from, to, rows, columns| {
        for column in 0..columns {
            (0..rows).for_each(|row| to[column * rows + row] = from[row * columns + column]);
        }
    });
}

fn transposes(cores: usize, transpose: fn(&[f64], &mut [f64], usize, usize)) {
    let from = Vec::from_iter((0..ROWS * COLUMNS).map(|at| at as f64));
    let mut matrices = vec![(from, vec![0.0; ROWS * COLUMNS]); cores];
    let parts = matrices.iter_mut().map(|(from, to)| {
        part(move |_| {
            transpose(from, to, ROWS, COLUMNS);
            0
        })
    });
    together(1, cores * ROWS * COLUMNS, parts.collect());
    for (from, to) in &matrices {
        for at in (0..ROWS * COLUMNS).step_by(7) {
            verify("an element", to[at], from[at % ROWS * COLUMNS + at / ROWS]);
        }
    }
}
