"""For whoever ends checked code from outside: the supervisor of a child, or the page that has a worker."""

from fishbook.basics.words import say

GRACE_SECONDS = 3  # past the limit that the code has set for one step, in which it can still stop by itself

STUCK = say(
    "Your code ran out of time, and was stopped. One call seems never to return. "
    "Look for a huge number or array, an endless iterator, or something that waits."
)
