//! Inside gem5. The script in `gem5-configs` acts on these instructions.

use super::Workload;

pub const LENGTHENING: u64 = 1;

const EXIT: u16 = 0x21;
const FAIL: u16 = 0x22;
const WORK_BEGIN: u16 = 0x5a;
const WORK_END: u16 = 0x5b;

fn tell_gem5<const WHAT: u16>(first: u64, second: u64) {
    // SAFETY: gem5's own instructions change no register but rax. A real processor refuses them.
    unsafe {
        std::arch::asm!(
            ".byte 0x0f, 0x04", ".2byte {what}", what = const WHAT,
            in("rdi") first, in("rsi") second, out("rax") _, options(nostack),
        );
    }
}

pub fn run(workload: Workload, cores: usize) {
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("{panic}");
        tell_gem5::<FAIL>(0, 1);
    }));
    // SAFETY: it only sets a limit. Without one, malloc would ask the host how many cores it has.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, 256) };
    // A new thread has a new stack and heap. The first thread's addresses depend on the program's
    // path, and with them which fields share a line.
    let driver = std::thread::spawn(move || {
        workload(cores);
        tell_gem5::<EXIT>(0, 0);
    });
    _ = driver.join();
}

/// The part of a workload that is counted. There is exactly one.
pub fn measure<R>(operations: u64, body: impl FnOnce() -> R) -> R {
    tell_gem5::<WORK_BEGIN>(0, 0);
    let result = body();
    tell_gem5::<WORK_END>(operations, 0);
    result
}

#[inline(always)]
pub fn take_turn(turn: impl FnOnce() -> u64) -> u64 {
    turn()
}
