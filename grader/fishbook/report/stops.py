"""What both graders flag where the checks could not finish, or had nothing to run."""

CRASHED = "python-crashed"
STOPS = {
    CRASHED: "Python crashed in {ids}.",
    "calls-exit": "The code ended Python in {ids}.",
    "endless-loop": "The code ran out of time in {ids}.",
    "too-slow": "The code ran out of time in {ids}.",
    "out-of-memory": "The code ran out of memory in {ids}.",
    "line-left-out": "A line that checks leave out, such as a shell command, may be why the code fails in {ids}.",
}
AFTER_A_STOP = "The checks could not finish, so read that code, and give what it deserves."

UNTOUCHED = "Nothing to grade: every stub is untouched."
AFTER_NOTHING = "Ask whether the right files were sent."
