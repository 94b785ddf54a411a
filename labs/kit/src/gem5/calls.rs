//! Functions of the C library that the linker takes from here instead. std calls them, so its own
//! `Mutex`, `Condvar`, `park` and `sleep` work unchanged.
//!
//! gem5 would ignore a futex's timeout, stop at a sleep, and charge nothing for either.

use std::ffi::{c_int, c_long, c_void};
use std::sync::atomic::AtomicU32;
use std::time::Duration;

use super::{rest, sleepers};

/// Into the kernel and out again. It is a round number, and was not measured.
const CYCLES_A_CALL: u64 = 300;

const SYS_FUTEX: c_long = 202;
const FUTEX_WAIT: c_long = 0;
const FUTEX_WAKE: c_long = 1;
const FUTEX_WAIT_BITSET: c_long = 9;
const FUTEX_COMMAND: c_long = 0x7f;
const TIMER_ABSTIME: c_int = 1;
const EAGAIN: c_long = 11;
const ENOSYS: c_int = 38;
const ETIMEDOUT: c_long = 110;

/// Seconds and nanoseconds.
type Timespec = [u64; 2];

unsafe extern "C" {
    safe fn __errno_location() -> *mut c_int;
    safe fn clock_gettime(clock: c_int, time: &mut Timespec) -> c_int;
}

/// gem5 has one clock, whichever is asked for.
pub fn now() -> Duration {
    let mut time = [0; 2];
    clock_gettime(1, &mut time);
    duration(time)
}

fn duration([seconds, nanoseconds]: Timespec) -> Duration {
    Duration::new(seconds, nanoseconds as u32)
}

/// x86-64 passes a variadic function's integers as it does these.
#[unsafe(no_mangle)]
unsafe extern "C" fn syscall(
    number: c_long,
    a: c_long,
    b: c_long,
    c: c_long,
    d: c_long,
    e: c_long,
    f: c_long,
) -> c_long {
    let mut answer = number;
    if number == SYS_FUTEX {
        // SAFETY: a futex call's first argument is its word, and its fourth a timeout or null.
        answer = unsafe { futex(a as _, b & FUTEX_COMMAND, c as u32, d as _) };
    } else {
        // SAFETY: this is the call that the caller asked for, by Linux's convention.
        unsafe {
            std::arch::asm!(
                "syscall", inout("rax") answer, in("rdi") a, in("rsi") b, in("rdx") c,
                in("r10") d, in("r8") e, in("r9") f, out("rcx") _, out("r11") _, options(nostack),
            );
        }
    }
    if !(-4095..0).contains(&answer) {
        return answer;
    }
    // SAFETY: that is this thread's own `errno`.
    unsafe { *__errno_location() = -answer as c_int };
    -1
}

/// # Safety
///
/// For a wait, `word` is valid, and `timeout` is valid or null. A wake reads neither.
unsafe fn futex(
    word: *const AtomicU32,
    command: c_long,
    value: u32,
    timeout: *const Timespec,
) -> c_long {
    rest(CYCLES_A_CALL);
    match command {
        FUTEX_WAKE => sleepers::wake(word.addr(), value).into(),
        FUTEX_WAIT | FUTEX_WAIT_BITSET => {
            // SAFETY: the caller's promise.
            let (word, timeout) = unsafe { (&*word, timeout.as_ref()) };
            let deadline = timeout.map(|&time| match command {
                FUTEX_WAIT => now().saturating_add(duration(time)),
                _ => duration(time),
            });
            match sleepers::wait(word, value, deadline) {
                sleepers::Waited::Woken => 0,
                sleepers::Waited::NotAtAll => -EAGAIN,
                sleepers::Waited::TooLong => -ETIMEDOUT,
            }
        }
        _ => -c_long::from(ENOSYS),
    }
}

/// Each thread has a core to itself, so there is nobody to give way to.
#[unsafe(no_mangle)]
extern "C" fn sched_yield() -> c_int {
    rest(CYCLES_A_CALL);
    0
}

#[unsafe(no_mangle)]
extern "C" fn clock_nanosleep(_: c_int, flags: c_int, time: &Timespec, _: *mut Timespec) -> c_int {
    let deadline = match flags & TIMER_ABSTIME {
        0 => now().saturating_add(duration(*time)),
        _ => duration(*time),
    };
    rest(CYCLES_A_CALL);
    while now() < deadline {
        rest(sleepers::CYCLES_A_NAP);
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn nanosleep(time: &Timespec, left: *mut Timespec) -> c_int {
    clock_nanosleep(0, 0, time, left)
}

/// std asks only to name a stack overflow. The answer would come from `/proc`, which gem5 makes up
/// in a folder that the sandbox does not have.
#[unsafe(no_mangle)]
extern "C" fn pthread_getattr_np(_thread: usize, _attributes: *mut c_void) -> c_int {
    ENOSYS
}
