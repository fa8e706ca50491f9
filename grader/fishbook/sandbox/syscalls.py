"""The system calls that a confined child may make (Linux only). Any other fails with "Operation not permitted".

Landlock decides which files these calls reach. Whatever it does not govern is left off the list: sockets, new
processes, file modes, owners, times, attributes and locks, shared memory, and every handle on another process.
"""

import ctypes
import errno
import fcntl
import mmap
import os
import stat
import struct
import tempfile
import termios

from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NE, Arch, Arg, SyscallFilter, resolve_syscall

from fishbook.sandbox.landlock import checked, libc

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
# What a learner's own check gives up, beside the writes that Landlock governs.
HARMFUL = """
    socket execve execveat fork vfork ptrace process_vm_writev pidfd_send_signal tkill io_uring_setup truncate
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
"""
CLONE_THREAD = 0x10000
REFUSE = ERRNO(errno.EPERM)
UNKNOWN_CALL = -1
PR_SET_SECCOMP, FILTER_MODE = 22, 2
INSTRUCTION_BYTES = 8


class Compiled:
    """A filter that libseccomp has compiled once, so that no child spends time on that."""

    def __init__(self, calls: SyscallFilter) -> None:
        with tempfile.TemporaryFile(buffering=0) as file:  # conda's Python has no os.memfd_create
            calls.export_bpf(file)
            file.seek(0)
            program = file.read()
        self._program = ctypes.create_string_buffer(program, len(program))

    def load(self) -> None:
        header = struct.pack("HP", len(self._program) // INSTRUCTION_BYTES, ctypes.addressof(self._program))
        checked(libc.prctl(PR_SET_SECCOMP, ctypes.c_ulong(FILTER_MODE), header))


def allowed_calls() -> Compiled:
    calls = SyscallFilter(REFUSE)
    for name in ALWAYS.split():
        _add(calls, ALLOW, name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
        _add(calls, ALLOW, name, _bits(flags, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY))
        _add(calls, ALLOW, name, _bits(flags, os.O_ACCMODE, os.O_WRONLY))
        _add(calls, ALLOW, name, _bits(flags, os.O_ACCMODE, os.O_RDWR))
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):  # only folders that the caller can measure and remove
        _add(calls, ALLOW, name, _bits(mode, stat.S_IRWXU, stat.S_IRWXU))
    _add(calls, ALLOW, "mmap", _bits(3, mmap.MAP_SHARED, 0))  # shared pages would escape the memory and scratch limits
    _add(calls, ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # read its own limits
    _add(calls, ALLOW, "clone", _bits(0, CLONE_THREAD, CLONE_THREAD))
    _hide_clone3(calls)
    for command in (fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL):
        _add(calls, ALLOW, "fcntl", Arg(1, EQ, command))
    for command in (termios.FIOCLEX, termios.FIONCLEX):
        _add(calls, ALLOW, "ioctl", Arg(1, EQ, command))
    return Compiled(calls)


def signals_only_to(pid: int) -> SyscallFilter:
    calls = SyscallFilter(ALLOW)
    for name in ("kill", "tgkill"):
        _add(calls, REFUSE, name, Arg(0, NE, pid))
    return calls


def harmless_calls(pid: int) -> SyscallFilter:
    """For a learner's own code, which may use any package: all calls, except those with an effect outside."""
    calls = signals_only_to(pid)
    for name in HARMFUL.split():
        _add(calls, REFUSE, name)
    _add(calls, REFUSE, "clone", _bits(0, CLONE_THREAD, 0))
    _hide_clone3(calls)
    return calls


def _hide_clone3(calls: SyscallFilter) -> None:
    _add(calls, ERRNO(errno.ENOSYS), "clone3")  # a filter cannot see its flags; this answer makes libc use clone


def _add(calls: SyscallFilter, action: int, name: str, *conditions: Arg) -> None:
    if resolve_syscall(Arch.NATIVE, name) != UNKNOWN_CALL:  # an older libseccomp lacks the newest names
        calls.add_rule(action, name, *conditions)


def _bits(argument: int, mask: int, value: int) -> Arg:
    return Arg(argument, MASKED_EQ, mask, value)
