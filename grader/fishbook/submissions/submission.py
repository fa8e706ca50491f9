"""One student's files, and an account of everything else that they sent."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from fishbook.basics.paths import is_drive_copy
from fishbook.basics.words import Message, Words, filled, listed, say
from fishbook.engine import code_in
from fishbook.submissions import lms
from fishbook.submissions.data import read_data
from fishbook.submissions.entries import MB, Entry, OnDisk, Refused
from fishbook.submissions.flags import MOST_LISTED, paragraph
from fishbook.submissions.kit_names import is_kept_by_reset
from fishbook.submissions.languages import language_of
from fishbook.submissions.names import distinct
from fishbook.submissions.roster import Location, Student
from fishbook.submissions.zips import open_source, open_zip
from fishbook.workspace.folders import LeftOut, is_clutter, is_code, left_out_as

# The limits for one student.
MAX_FILE = 50 * MB
MAX_CODE = 200 * MB
MAX_PARSED = 5 * MB  # Parsed, code takes about a hundred times its size.
MAX_CODE_FILES = 2_000
MAX_ENTRIES = 200_000
MAX_ZIPS = 100
MAX_INNER_ZIPS = 500 * MB  # A zip inside a zip is held in memory.
MAX_ZIP_DEPTH = 4
MAX_FOLDER_DEPTH = 40

# Files that lie beside most people's code, and are no way to hand in an answer.
_SUPPORTING = re.compile(
    r".*\.(md|toml|ini|cfg|lock|ya?ml|png|jpe?g|gif|svg|pkl|np[yz]|csv|gz|pyc|pack)|license|"
    r"(timestamp|requirements|try)\.txt",
    re.IGNORECASE,
)
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".hwp", ".html")
_PACKED_CODE = re.compile(r".*\.((py|ipynb)\.(txt|json)|rar|7z|tar|tar\.\w+|tgz)", re.IGNORECASE)

_NOT_GRADED = say("Not graded (only .py, .ipynb and .zip files are read): {paths}.", paths="")
# Translators: Blackboard is a learning management system, and adds a receipt to each submission.
_RECEIPT = say("Left out (Blackboard's receipt): {paths}.", paths="")
_CLUTTER = say("Left out (hidden files and caches): {paths}.", paths="")
_NO_ANSWER = say("Left out (notes, settings, pictures and data): {paths}.", paths="")
_LEFT_OUT = {
    LeftOut.CLUTTER: _CLUTTER,
    LeftOut.ENVIRONMENT: say("Left out (a virtual environment): {paths}.", paths=""),
    LeftOut.KIT: say("Left out (the kit's own files): {paths}.", paths=""),
}


@dataclass(frozen=True)
class Submission:
    files: dict[str, bytes]  # By relative path. A zip counts as a folder: `work.zip/ch03.ipynb`.
    flags: list[Words]  # What was not read, though it may hold answers.
    remarks: list[Words]  # What needs no action.
    documents: list[str]  # Paths of files that code may be pasted into. They matter only where work is missing.
    classes: list[Words]  # What looks like a whole class's work.
    data: dict[str, bytes]  # The other files that the code may read.
    data_left_out: list[str]
    language: str | None  # That the student works in, if their files say.


def read_submission(student: Student) -> Submission:
    """Read a student's `.py` files and notebooks. What cannot be read is flagged, and costs only itself."""
    reader = _Reader(student.name_encoding)
    for location in student.locations:
        try:
            entry = open_source(student.source, student.name_encoding).find(*location.keys)
            if entry is None:
                raise Refused(say("Not read (it was moved or deleted during grading): {paths}.", paths=""))
        except Refused as cause:
            reader.refused[cause].append(location.path or student.name)
            continue
        if location.is_receipt:
            reader.left_out[_RECEIPT].append(location.path)
        elif is_clutter(location.path.rpartition("/")[2]):
            reader.left_out[_CLUTTER].append(location.path)
        else:
            reader.visit(entry, location.path, zip_depth=0)
    return reader.finish()


def read_folder(folder: Path) -> Submission:
    """The same, for a folder that is known to hold one student's work."""
    everything = Location((), "", is_receipt=False)
    return read_submission(Student("", "", {}, late=False, source=folder.resolve(), locations=(everything,)))


def within_limit(submission: Submission) -> Submission:
    """Leave out the largest files if there is too much code to parse. A notebook's outputs do not count."""
    if sum(map(len, submission.files.values())) <= MAX_PARSED:
        return submission
    sizes = {name: sum(map(len, code_in(name, data))) for name, data in submission.files.items()}
    refused, total = [], 0
    for name in sorted(sizes, key=lambda name: sizes[name]):
        total += sizes[name]
        if total > MAX_PARSED:
            refused.append(name)
    if not refused:
        return submission
    files = {name: data for name, data in submission.files.items() if name not in refused}
    wording = "Not read (past the limit of {size} MB of code): {paths}."
    too_much = say(wording, size=MAX_PARSED // MB, paths=listed(refused, MOST_LISTED))
    return replace(submission, files=files, flags=[*submission.flags, too_much])


def digests(files: dict[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(contents).hexdigest() for name, contents in files.items()}


class _Reader:
    def __init__(self, name_encoding: str) -> None:
        self.name_encoding = name_encoding
        self.code: list[tuple[str, Entry]] = []
        self.refused: dict[Refused, list[str]] = defaultdict(list)  # Paths by cause.
        self.left_out: dict[Message, list[str]] = defaultdict(list)  # Paths by the sentence that tells of them.
        self.packed: list[str] = []
        self.not_code: dict[str, Entry] = {}
        self.classes: list[Words] = []
        self.entry_count = self.zips = self.zip_bytes = 0

    def visit(self, entry: Entry, path: str, zip_depth: int) -> None:
        try:
            if entry.refusal:
                raise entry.refusal
            if entry.is_folder:
                self._walk(entry, path, zip_depth)
            elif entry.is_zip:
                self._walk(self._unzip(entry, zip_depth), path, zip_depth + 1)
            elif is_code(entry.name):
                self.code.append((f"{path}.ipynb" if is_drive_copy(path) else path, entry))
            elif _PACKED_CODE.fullmatch(entry.name):
                self.packed.append(path)
            else:
                self.not_code[path] = entry
        except Refused as cause:
            self.refused[cause].append(path or entry.name)

    def _walk(self, folder: Entry, path: str, zip_depth: int) -> None:
        if path.count("/") >= MAX_FOLDER_DEPTH:
            raise Refused(say("Not read (more than {limit} folders deep): {paths}.", paths="", limit=MAX_FOLDER_DEPTH))
        self._check_entries()
        entries = folder.children()
        self.entry_count += len(entries)
        if (found := lms.recognise(entries)) and len({claim.name for claim in found[1]}) > 1:
            wording = "{folder} looks like a whole class from {lms}."
            self.classes.append(say(wording, folder=path or folder.name, lms=found[0]))
        for entry in sorted(entries, key=lambda entry: entry.size):
            inner = f"{path}/{entry.name}" if path else entry.name
            if not entry.points_outside and (kind := left_out_as(entry.name, folder.has)):
                self.left_out[_LEFT_OUT[kind]].append(inner)
            else:
                self.visit(entry, inner, zip_depth)

    def _check_entries(self) -> None:
        if self.entry_count > MAX_ENTRIES:
            wording = "Not read (past the limit of {limit:,} files and folders for one student): {paths}."
            raise Refused(say(wording, paths="", limit=MAX_ENTRIES))

    def _unzip(self, entry: Entry, zip_depth: int) -> Entry:
        in_memory = 0 if isinstance(entry, OnDisk) else entry.size
        if zip_depth >= MAX_ZIP_DEPTH:
            raise Refused(say("Not read (more than {limit} zips deep): {paths}.", paths="", limit=MAX_ZIP_DEPTH))
        if self.zips >= MAX_ZIPS:
            raise Refused(
                say("Not read (past the limit of {limit} zips for one student): {paths}.", paths="", limit=MAX_ZIPS)
            )
        if self.zip_bytes + in_memory > MAX_INNER_ZIPS:
            wording = "Not read (past the limit of {size} MB of zips inside zips for one student): {paths}."
            raise Refused(say(wording, paths="", size=MAX_INNER_ZIPS // MB))
        self._check_entries()
        self.zips += 1
        self.zip_bytes += in_memory
        folder = open_zip(entry, self.name_encoding)
        self.entry_count += len(folder.members)
        return folder

    def _read_code(self) -> dict[str, bytes]:
        """Smallest first, so that a huge file cannot use up the room that the real work needs."""
        paths = distinct([path for path, _ in self.code], files=True)
        entries = dict(zip(paths, (entry for _, entry in self.code), strict=True))
        files, room = {}, MAX_CODE
        for count, (path, entry) in enumerate(sorted(entries.items(), key=lambda pair: pair[1].size)):
            try:
                if entry.size > MAX_FILE:
                    raise Refused(say("Not read (larger than {size} MB): {paths}.", paths="", size=MAX_FILE // MB))
                if entry.size > room or count >= MAX_CODE_FILES:
                    wording = "Not read (past the limit of {limit:,} code files or {size} MB of code): {paths}."
                    raise Refused(say(wording, paths="", limit=MAX_CODE_FILES, size=MAX_CODE // MB))
                room -= entry.size
                files[path] = entry.read()
            except Refused as cause:
                self.refused[cause].append(path)
        return dict(sorted(files.items()))

    def finish(self) -> Submission:
        files = self._read_code()
        flags: list[Words] = [refusal.about(paths) for refusal, paths in self.refused.items()]
        if self.packed:
            flags.append(filled(_NOT_GRADED, paths=listed(sorted(self.packed), 20)))
        other_types = []
        for path in sorted(self.not_code):
            name = path.rpartition("/")[2]
            if _SUPPORTING.fullmatch(name) or is_kept_by_reset(name):
                self.left_out[_NO_ANSWER].append(path)
            else:
                other_types.append(path)
        remarks: list[Words] = [
            filled(kind, paths=listed(sorted(paths), 3)) for kind, paths in sorted(self.left_out.items())
        ]
        if other_types:
            remarks.insert(0, filled(_NOT_GRADED, paths=listed(other_types, 5)))
        if not files:
            # What was left out may be the cause, such as work saved in the kit's `solutions/`.
            flags.append(paragraph([say("Nothing to grade: no .py file or notebook could be read."), *remarks]))
            remarks = []
        documents = [path for path in other_types if path.lower().endswith(_DOCUMENTS)]
        data, data_left_out = read_data(self.not_code, files)
        language = language_of(files, self.not_code)
        return Submission(files, flags, remarks, documents, self.classes, data, data_left_out, language)
