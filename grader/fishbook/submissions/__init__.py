"""Turn a folder or an LMS's zip into students and their files. Nothing is run or unpacked to disk."""

from fishbook.submissions.layout import Known
from fishbook.submissions.roster import Roster, Student, read_roster
from fishbook.submissions.submission import Submission, read_submission

__all__ = ["Known", "Roster", "Student", "Submission", "read_roster", "read_submission"]
