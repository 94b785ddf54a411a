//! Each key is a digest of the reference's answers, which a test of the command holds to the real
//! tools. So the learner's edition can mark them without holding them. A failure does not say which
//! answer is wrong, or trying each in turn would be quicker than reading.

use labcheck::ensure;
use racehunt::readings as yours;

/// FNV-1a, of the answers as `Debug` writes them, with a space between each two.
fn digest(answers: &[String]) -> u64 {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    answers.join(" ").bytes().fold(0xcbf2_9ce4_8422_2325, mix)
}

macro_rules! compare {
    ($tool:ident: $($field:ident),* => $key:literal) => {
        let yours = yours::$tool();
        ensure!(
            digest(&[$(format!("{:?}", yours.$field)),*]) == $key,
            "At least one answer in `{}` is wrong. For each program, settle two things apart: did the tool report an error, and can any schedule go wrong?",
            stringify!($tool)
        );
    };
}

pub fn read_helgrind() {
    compare!(helgrind: printer, relay, scoreboard, turnstile => 0x4a6a_c45f_9054_2b4d);
}

pub fn read_memcheck() {
    compare!(memcheck: banner, parcel, ticker, offset, block => 0x9cbe_d0c6_08e6_9fb9);
}

pub fn read_loom() {
    compare!(loom: doorway, mailbox, tally => 0x7c64_6218_83a2_7368);
}
