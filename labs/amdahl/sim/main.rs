//! The workloads for gem5: the archiver, on blocks that are small enough to simulate.

use amdahl::archive::{Archive, compress};
use labcheck::sim::{measure, verify};

labcheck::workloads![phases, pipeline];

const BLOCKS: u8 = 48;
const BLOCK_BYTES: u8 = 96;
const RUN_BYTES: u8 = 12;

fn phases(cores: usize) {
    archives(|blocks, archive| {
        for compressed in amdahl::phases::map(blocks, cores, |block| compress(block)) {
            archive.append(compressed);
        }
    });
}

fn pipeline(cores: usize) {
    archives(|blocks, archive| {
        let append = |compressed| archive.append(compressed);
        amdahl::pipeline::run(blocks, cores, |block| compress(block), append);
    });
}

fn archives(fill: impl FnOnce(&[Vec<u8>], &mut Archive)) {
    let block = |number| Vec::from_iter((0..BLOCK_BYTES).map(|at| number + at / RUN_BYTES));
    let (blocks, mut archive) = (Vec::from_iter((0..BLOCKS).map(block)), Archive::default());
    measure(BLOCKS.into(), || fill(&blocks, &mut archive));
    // Compressing them again, to compare, would double the simulation.
    let restored = Vec::from_iter(archive.blocks.iter().map(|pairs| expand(pairs)));
    verify(
        "whether the archive holds the blocks",
        restored == blocks,
        true,
    );
}

fn expand(pairs: &[u8]) -> Vec<u8> {
    let mut block = Vec::new();
    for &[distance, value] in pairs.as_chunks().0 {
        match usize::from(distance) {
            0 => block.push(value),
            back => (0..value).for_each(|_| block.push(block[block.len() - back])),
        }
    }
    block
}
