"""One student's files, and an account of everything else that they sent."""

import re
from collections import defaultdict
from dataclasses import dataclass

from fishbook.submissions import lms
from fishbook.submissions.data import read_data
from fishbook.submissions.items import MB, Item, OnDisk, Refused
from fishbook.submissions.names import distinct, some
from fishbook.submissions.roster import Student
from fishbook.submissions.zips import open_source, open_zip
from fishbook.workspace.folders import is_clutter, is_code, left_out_as

# The limits for one student.
MAX_FILE = 50 * MB
MAX_CODE = 200 * MB
MAX_CODE_FILES = 2_000
MAX_ENTRIES = 200_000
MAX_ZIPS = 100
MAX_INNER_ZIPS = 500 * MB  # A zip inside a zip is held in memory.
MAX_ZIP_DEPTH = 4
MAX_FOLDER_DEPTH = 40

# Files that lie beside most people's code, and are no way to hand in an answer.
_SUPPORTING = re.compile(
    r".*\.(md|toml|ini|cfg|lock|ya?ml|png|jpe?g|gif|svg|pkl|np[yz]|csv|pyc)|.*ubyte(\.gz)?|license"
    r"|(timestamp|requirements)\.txt|ch\d\d\.\w+-\d+\.txt",  # the last is a copy that `fishbook reset` kept
    re.IGNORECASE,
)
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".hwp", ".html")
_ONLY_CODE = "only .py, .ipynb and .zip files are read"
_PACKED_CODE = re.compile(r".*\.((py|ipynb)\.(txt|json)|rar|7z|tar|tar\.\w+|tgz)", re.IGNORECASE)


@dataclass(frozen=True)
class Submission:
    files: dict[str, bytes]  # By relative path. A zip counts as a folder: `work.zip/ch03.ipynb`.
    flags: list[str]  # What was not read, though it may hold answers.
    remarks: list[str]  # What needs no action.
    documents: list[str]  # Paths of files that code may be pasted into. They matter only where work is missing.
    classes: list[str]  # What looks like a whole class's work.
    data: dict[str, bytes]  # The other files that the code may read.
    data_left_out: list[str]


def read_submission(student: Student) -> Submission:
    """Read a student's `.py` files and notebooks. What cannot be read is flagged, and costs only itself."""
    reader = _Reader(student.name_encoding)
    for place in student.places:
        try:
            item = open_source(student.source, student.name_encoding).find(*place.keys)
            if item is None:
                raise Refused("it was moved or deleted during grading")
        except Refused as cause:
            reader.refused[str(cause)].append(place.path or student.name)
            continue
        if place.is_receipt:
            reader.left_out["Blackboard's receipt"].append(place.path)
        elif is_clutter(place.path.rpartition("/")[2]):
            reader.left_out["hidden files and caches"].append(place.path)
        else:
            reader.visit(item, place.path, zip_depth=0)
    return reader.finish()


class _Reader:
    def __init__(self, name_encoding: str) -> None:
        self.name_encoding = name_encoding
        self.code: list[tuple[str, Item]] = []
        self.refused: dict[str, list[str]] = defaultdict(list)  # Paths by cause.
        self.left_out: dict[str, list[str]] = defaultdict(list)  # Paths by kind.
        self.packed: list[str] = []
        self.not_code: dict[str, Item] = {}
        self.classes: list[str] = []
        self.entries = self.zips = self.zip_bytes = 0

    def visit(self, item: Item, path: str, zip_depth: int) -> None:
        try:
            if item.refusal:
                raise Refused(item.refusal)
            if item.is_folder:
                self._walk(item, path, zip_depth)
            elif item.is_zip:
                self._walk(self._unzip(item, zip_depth), path, zip_depth + 1)
            elif is_code(item.name):
                self.code.append((path, item))
            elif _PACKED_CODE.fullmatch(item.name):
                self.packed.append(path)
            else:
                self.not_code[path] = item
        except Refused as cause:
            self.refused[str(cause)].append(path or item.name)

    def _walk(self, folder: Item, path: str, zip_depth: int) -> None:
        if path.count("/") >= MAX_FOLDER_DEPTH:
            raise Refused(f"more than {MAX_FOLDER_DEPTH} folders deep")
        self._check_entries()
        items = folder.children()
        self.entries += len(items)
        if (found := lms.recognise(items)) and len({claim.name for claim in found[1]}) > 1:
            self.classes.append(f"{path or folder.name} looks like a whole class from {found[0]}.")
        for item in sorted(items, key=lambda item: item.size):
            inner = f"{path}/{item.name}" if path else item.name
            if not item.points_outside and (kind := left_out_as(item.name, folder.has)):
                self.left_out[kind].append(inner)
            else:
                self.visit(item, inner, zip_depth)

    def _check_entries(self) -> None:
        if self.entries > MAX_ENTRIES:
            raise Refused(f"past the limit of {MAX_ENTRIES:,} files and folders for one student")

    def _unzip(self, item: Item, zip_depth: int) -> Item:
        in_memory = 0 if isinstance(item, OnDisk) else item.size
        if zip_depth >= MAX_ZIP_DEPTH:
            raise Refused(f"more than {MAX_ZIP_DEPTH} zips deep")
        if self.zips >= MAX_ZIPS:
            raise Refused(f"past the limit of {MAX_ZIPS} zips for one student")
        if self.zip_bytes + in_memory > MAX_INNER_ZIPS:
            raise Refused(f"past the limit of {MAX_INNER_ZIPS // MB} MB of zips inside zips for one student")
        self._check_entries()
        self.zips += 1
        self.zip_bytes += in_memory
        folder = open_zip(item, self.name_encoding)
        self.entries += len(folder.entries)
        return folder

    def _read_code(self) -> dict[str, bytes]:
        """Smallest first, so that a huge file cannot use up the room that the real work needs."""
        paths = distinct([path for path, _ in self.code], files=True)
        items = dict(zip(paths, (item for _, item in self.code), strict=True))
        files, room = {}, MAX_CODE
        for count, (path, item) in enumerate(sorted(items.items(), key=lambda pair: pair[1].size)):
            try:
                if item.size > MAX_FILE:
                    raise Refused(f"larger than {MAX_FILE // MB} MB")
                if item.size > room or count >= MAX_CODE_FILES:
                    raise Refused(f"past the limit of {MAX_CODE_FILES:,} code files or {MAX_CODE // MB} MB of code")
                room -= item.size
                files[path] = item.read()
            except Refused as cause:
                self.refused[str(cause)].append(path)
        return dict(sorted(files.items()))

    def finish(self) -> Submission:
        files = self._read_code()
        flags = [f"Not read ({cause}): {_listed(paths)}." for cause, paths in self.refused.items()]
        if self.packed:
            flags.append(f"Not graded ({_ONLY_CODE}): {_listed(self.packed)}.")
        other_types = []
        for path in sorted(self.not_code):
            if _SUPPORTING.fullmatch(path.rpartition("/")[2]):
                self.left_out["notes, settings, pictures and data"].append(path)
            else:
                other_types.append(path)
        remarks = [f"Left out ({kind}): {_listed(paths, 3)}." for kind, paths in sorted(self.left_out.items())]
        if other_types:
            remarks.insert(0, f"Not graded ({_ONLY_CODE}): {_listed(other_types, 5)}.")
        if not files:
            # What was left out may be the cause, such as work saved in the kit's `solutions/`.
            flags.append(" ".join(["Nothing to grade: no .py file or notebook could be read.", *remarks]))
            remarks = []
        documents = [path for path in other_types if path.lower().endswith(_DOCUMENTS)]
        return Submission(files, flags, remarks, documents, self.classes, *read_data(self.not_code, files))


def _listed(paths: list[str], most: int = 20) -> str:
    return some(sorted(paths), most)
