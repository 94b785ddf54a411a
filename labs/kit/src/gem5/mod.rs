//! The gem5 build: std, on a stand-in for the parts of Linux that gem5 does not emulate.

#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
compile_error!("labkit's gem5 build is for x86-64 Linux");

mod calls;
#[path = "../build/mod.rs"]
#[allow(unused_imports, reason = "its `spin_loop` is replaced")]
mod native;
mod sleepers;

pub use native::*;

/// gem5 takes x86's `pause` for a `nop`. A real core rests for tens of cycles, and so does this.
#[inline]
pub fn spin_loop() {
    rest(40);
}

/// Does nothing for so many cycles.
#[inline]
fn rest(cycles: u64) {
    match ask_gem5::<INIT_PARAM>(0, 0) {
        // A core that is stopped takes the simulator no time.
        0 => _ = ask_gem5::<QUIESCE_CYCLES>(cycles, 0),
        // An out-of-order core may never start again, so its machine gives its clock rate here.
        cycles_a_nanosecond => {
            let end = ask_gem5::<NANOSECONDS>(0, 0) + cycles / cycles_a_nanosecond;
            while ask_gem5::<NANOSECONDS>(0, 0) < end {}
        }
    }
}

const QUIESCE_CYCLES: u16 = 0x03;
const NANOSECONDS: u16 = 0x07;
const INIT_PARAM: u16 = 0x30;

#[inline]
fn ask_gem5<const WHAT: u16>(first: u64, second: u64) -> u64 {
    let answer;
    // SAFETY: gem5's own instructions change no register but rax. A real processor refuses them.
    unsafe {
        std::arch::asm!(
            ".byte 0x0f, 0x04", ".2byte {what}", what = const WHAT,
            in("rdi") first, in("rsi") second, out("rax") answer, options(nostack),
        );
    }
    answer
}
