"""Turn a folder or an LMS's zip into students and their files. Nothing is run or unpacked to disk."""

from fishbook.classroom.intake.layout import Known
from fishbook.classroom.intake.roster import Roster, Student, read_roster
from fishbook.classroom.intake.submission import Submission, read_submission

__all__ = ["Known", "Roster", "Student", "Submission", "read_roster", "read_submission"]
