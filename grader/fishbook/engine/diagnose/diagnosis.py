"""Name the cause of each failing check. A wrong diagnosis is worse than none, so the strongest evidence goes first."""

from functools import cached_property

import numpy as np

from fishbook.authoring import Cause, Check, EndToEnd, Exercise, Mistake
from fishbook.authoring.compare import Difference, differences, same
from fishbook.engine.diagnose import evidence, in_text, in_values
from fishbook.engine.diagnose.wrong_answers import mistaken
from fishbook.engine.judge import known
from fishbook.engine.judge.verdict import objection, passes
from fishbook.engine.load.source import Definition
from fishbook.engine.run.observation import Observation
from fishbook.engine.run.plain import leaves

MOST_MISSES = 2  # failing checks on which the whole catalogue is tried in vain, before the search ends
# What is seen at one line, but may have its cause at another.
SYMPTOMS = {None, "wrong-shape", "shapes-do-not-fit", "float-for-integer", "index-out-of-range", "no-such-axis"}
SYMPTOMS |= {"unfit-arguments", "missing-attribute", "value-is-none", "all-zeros"}
RIGHT_VALUES = {"transposed", "shape-only-broadcasts"}  # surer than part of a match in the catalogue


class Diagnosis:
    def __init__(
        self,
        exercise: Exercise,
        definition: Definition | None,
        seed: int,
        seen: dict[Check, Observation],
        failed: list[Check],
    ) -> None:
        exercise.chapter.content("mistakes")
        self.exercise = exercise
        self.definition = definition
        self.seed = seed
        self.seen = seen
        self.failed = failed
        self.passed = [check for check in seen if check not in failed]

    def cause(self, check: Check) -> Cause:
        crash, text = self.seen[check].crash, self._texts.get(check)
        if crash and crash.is_certain and crash.cause.name not in SYMPTOMS:
            return crash.cause
        (whole_match, part_match), pattern = self._from_catalogue, self._in_values(check)
        cause = (
            (text and text.fault())
            or self._nothing_returned(check)
            or (text and self._argument_order(text, check))
            or whole_match.get(check)
            or (pattern if pattern and pattern.name in RIGHT_VALUES else part_match.get(check) or pattern)
            or self._gap(check)
        )
        if cause and crash and not crash.in_check:  # add the line, the error and the shapes
            message = "\n".join([str(cause.message), *str(crash.cause.message).split("\n")[1:]])
            return Cause(cause.name, message, cause.place or crash.cause.place)
        if cause:
            return self._with_origin(cause, check)
        symptom = self._plain_to_see(check)
        if earlier := self._follows_from(check, symptom):
            return self.cause(earlier)
        if text and symptom.name in SYMPTOMS and (loose_end := text.loose_end()):
            return symptom._replace(message=f"{symptom.message}\n{loose_end.message}") if crash else loose_end
        return self._with_origin(symptom, check)

    def _follows_from(self, check: Check, symptom: Cause) -> Check | None:
        """An earlier check whose failure accounts for this one: the same error, or a method that this one uses."""
        crash, text = self.seen[check].crash, self._texts.get(check)
        for earlier in self.failed[: self.failed.index(check)]:
            other, other_text = self.seen[earlier].crash, self._texts.get(earlier)
            if crash and (crash.in_check or (other and other.error == crash.error)):
                return earlier
            is_within = text and other_text and other_text.functions.keys() < text.functions.keys()
            if crash and is_within and symptom.name in SYMPTOMS:
                return earlier
        return None

    def _with_origin(self, cause: Cause, check: Check) -> Cause:
        seen = self.seen[check]
        if seen.warning and not _is_finite(seen.value):
            return cause._replace(message=f"{cause.message}\nIt starts with {seen.warning}")
        return cause

    def evidence(self, check: Check) -> list[str]:
        crash = self.seen[check].crash
        return [] if crash and crash.is_certain else evidence.show(self._expected(check), self._differences(check))

    def _differences(self, check: Check) -> list[Difference]:
        if self.seen[check].crash or check.rule:
            return []
        return list(differences(self.seen[check].value, self._expected(check).value, check.tolerance))

    def _expected(self, check: Check) -> Observation:
        # The reference would train for as long as the learner did, and has nothing to show for it.
        return Observation() if isinstance(self.exercise, EndToEnd) else known.expected(self.exercise, check, self.seed)

    def _plain_to_see(self, check: Check) -> Cause:
        if crash := self.seen[check].crash:
            return crash.cause
        return check.rule and objection(check, self.seen[check].value) or in_values.describe(self._differences(check))

    def _nothing_returned(self, check: Check) -> Cause | None:
        seen = self.seen[check]
        silent = [name for name in seen.returned_nothing if name not in self._expected(check).returned_nothing]
        if silent and (seen.crash.in_check if seen.crash else any(leaf is None for leaf in leaves(seen.value))):
            advice = (
                "Is `return` missing, or indented into an `if` or a loop? print() shows a value but returns nothing."
            )
            return Cause("nothing-returned", f"{silent[0]} returned nothing (None). {advice}")
        return None

    @cached_property
    def _texts(self) -> dict[Check, in_text.Text]:
        """The learner's code that each failing check runs. An end-to-end item has none of its own."""
        if self.definition is None:
            return {}
        called = {check: {call.name for call in self._expected(check).calls} for check in self.failed}
        return {check: in_text.Text(self.exercise, self.definition, names) for check, names in called.items()}

    def _argument_order(self, text: in_text.Text, check: Check) -> Cause | None:
        for mistake in text.reordered():
            both_crash = self.seen[check].crash and mistaken(self.exercise, mistake, check, self.seed).crash
            if both_crash or self._acts_alike(mistake, check):
                return mistake.cause
        return None

    def _in_values(self, check: Check) -> Cause | None:
        found = self._differences(check)
        return in_values.recognise(found, self._expected(check).calls, check.tolerance) if found else None

    def _gap(self, check: Check) -> Cause | None:
        passed = set(self.passed)
        gaps = (
            gap for gap in getattr(self.exercise, "gaps", []) if gap.fails is check and passed.issuperset(gap.passes)
        )
        # With no passing check to go by, a crash says nothing about what the gap describes.
        return next((gap.cause for gap in gaps if gap.passes or not self.seen[check].crash), None)

    @cached_property
    def _from_catalogue(self) -> tuple[dict[Check, Cause], dict[Check, Cause]]:
        """The entry that accounts for every failing check; or else those that account for some."""
        open_checks = [check for check in self.failed if not ((c := self.seen[check].crash) and c.is_certain)]
        causes: dict[Check, Cause] = {}
        misses = 0
        # A rule names its own cause, so its check is searched only if no other has failed.
        for check in [check for check in open_checks if not check.rule] or open_checks:
            # One NaN is much like another, and a rule knows what it was testing.
            if check in causes or (check.rule and not _is_finite(self.seen[check].value)):
                continue
            alike = [mistake for mistake in getattr(self.exercise, "mistakes", []) if self._acts_alike(mistake, check)]
            matches = {m: [c for c in open_checks if self._acts_alike(m, c)] for m in alike if self._is_possible(m)}
            best = sorted(matches, key=lambda mistake: -len(matches[mistake]))
            # Under a rule, many results are right and many wrong, so two like mistakes need not agree there.
            if best and all(other in matches[best[0]] or other.rule for other in self.failed):
                return dict.fromkeys(matches[best[0]], best[0].cause), {}
            # Part of a match is enough where the values are telling: an answer may have two mistakes.
            is_clear = len(best) == 1 or (best and len(matches[best[0]]) > len(matches[best[1]]))
            if is_clear and _is_telling(self.seen[check]):
                causes = dict.fromkeys(matches[best[0]], best[0].cause) | causes
            elif (misses := misses + 1) == MOST_MISSES:
                break
        return {}, causes

    def _acts_alike(self, mistake: Mistake, check: Check) -> bool:
        yours, wrong = self.seen[check], mistaken(self.exercise, mistake, check, self.seed)
        if yours.crash or wrong.crash:
            return bool(yours.crash and wrong.crash and yours.crash.error == wrong.crash.error)
        is_wrong = not passes(self.exercise, check, self.seed, wrong)
        return is_wrong and same(yours.value, wrong.value, check.tolerance, nan=True)

    def _is_possible(self, mistake: Mistake) -> bool:
        """A mistake that would fail a check that the learner passes is not the learner's mistake."""
        compared = (check for check in self.passed if not check.rule)
        observations = ((check, mistaken(self.exercise, mistake, check, self.seed)) for check in compared)
        return all(passes(self.exercise, check, self.seed, wrong) for check, wrong in observations)


def _is_finite(value: object) -> bool:
    return all(np.isfinite(leaf).all() for leaf in leaves(value) if isinstance(leaf, np.ndarray))


def _is_telling(seen: Observation) -> bool:
    """Many different mistakes crash alike, or give NaN, only zeros and ones, or a share such as 5 of 7."""
    arrays = [leaf for leaf in leaves(seen.value) if isinstance(leaf, np.ndarray)]
    return _is_finite(seen.value) and any(((a != 0) & (a != 1)).any() and not _is_share(a) for a in arrays)


def _is_share(array: np.ndarray) -> bool:
    multiples = array * np.arange(1, 50) if not array.ndim and 0 < array < 1 else np.array([0.5])
    return bool((np.abs(multiples - multiples.round()) < 1e-9).any())
