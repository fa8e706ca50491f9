"""What `grade` and `course` share: who handed in which files, and what about them may have cost points.

Nothing is unpacked to disk.
"""

from fishbook.submissions.flags import Flag
from fishbook.submissions.layout import Known
from fishbook.submissions.roster import Roster, Student, read_roster
from fishbook.submissions.submission import Submission, digests, read_folder, read_submission, within_limit

__all__ = [
    "Flag",
    "Known",
    "Roster",
    "Student",
    "Submission",
    "digests",
    "read_folder",
    "read_roster",
    "read_submission",
    "within_limit",
]
