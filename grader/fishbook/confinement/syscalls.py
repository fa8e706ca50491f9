"""The system calls that a confined child may make (Linux only). Any other fails with "Operation not permitted".

Landlock decides which files these calls reach. Whatever it does not govern is left off the list: sockets, new
processes, file modes, owners, times, attributes and locks, shared memory, and every handle on another process.
"""

import errno
import fcntl
import mmap
import os
import stat
import termios
from contextlib import suppress

from seccompy import Action, ArgCmp, CmpOp, Filter

ALWAYS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 ftruncate fsync fdatasync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir
    rename renameat renameat2 unlink unlinkat rmdir
    brk munmap mremap mprotect madvise
    futex set_robust_list rseq sched_yield sched_getaffinity exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm setitimer pause kill tgkill
    poll ppoll select pselect6 epoll_create1 nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday times getrusage getrandom uname sysinfo
    getpid getppid gettid getuid geteuid getgid getegid
"""
CLONE_THREAD = 0x10000


def allowed_calls() -> Filter:
    calls = Filter(default=Action.ERRNO | errno.EPERM)
    for name in ALWAYS.split():
        _allow(calls, name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
        _allow(calls, name, _bits(flags, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY))
        _allow(calls, name, _bits(flags, os.O_ACCMODE, os.O_WRONLY))
        _allow(calls, name, _bits(flags, os.O_ACCMODE, os.O_RDWR))
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):  # only folders that the caller can measure and remove
        _allow(calls, name, _bits(mode, stat.S_IRWXU, stat.S_IRWXU))
    _allow(calls, "mmap", _bits(3, mmap.MAP_SHARED, 0))  # shared pages would escape the memory and scratch limits
    _allow(calls, "prlimit64", _equal(0, 0), _equal(2, 0))  # read its own limits
    _allow(calls, "clone", _bits(0, CLONE_THREAD, CLONE_THREAD))
    calls.errno("clone3", errno.ENOSYS)  # a filter cannot see its flags; this answer makes libc use clone
    for command in (fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL):
        _allow(calls, "fcntl", _equal(1, command))
    for command in (termios.FIOCLEX, termios.FIONCLEX):
        _allow(calls, "ioctl", _equal(1, command))
    assert calls.program  # compiles it, once for all children
    return calls


def signals_only_to(pid: int) -> Filter:
    calls = Filter(default=Action.ALLOW)
    for name in ("kill", "tgkill"):
        calls.errno(name, errno.EPERM, args=[ArgCmp(0, CmpOp.NE, pid)])
    return calls


def _allow(calls: Filter, name: str, *conditions: ArgCmp) -> None:
    with suppress(ValueError):  # aarch64 lacks the older calls
        calls.allow(name, args=conditions)


def _equal(argument: int, value: int) -> ArgCmp:
    return ArgCmp(argument, CmpOp.EQ, value)


def _bits(argument: int, mask: int, value: int) -> ArgCmp:
    return ArgCmp(argument, CmpOp.MASKED_EQ, value, mask)
