"""Each form that a docstring of chapter 6 or 7 allows gets full marks, by itself and inside a network."""

import re

import pytest
from kit import CATALOG, mark_as, marked, solution

SEEDS = range(10)
FOLDED = [
    (" / (1 - self.beta1**self.t)", ""),
    (" / (1 - self.beta2**self.t)", ""),
    ("self.lr * m_hat", "self.lr * (1 - self.beta2**self.t) ** 0.5 / (1 - self.beta1**self.t) * m_hat"),
]
INVERTED = [("x * self.keep", "x"), ("* self.is_kept", "* self.is_kept / self.keep")]
LIKE_KERAS = [("1e-6", "1e-3"), ("var = np.zeros", "var = np.ones")]
EPSILONS = [(") + 1e-7)", new) for new in (") + 1e-12)", ") + 1e-4)", " + 1e-12))", " + 1e-4))")]
FORMS = [
    ("ch06.Momentum", [("- self.lr * grads", "+ grads"), ("+= self.v", "-= self.lr * self.v")]),
    *[("ch06.AdaGrad", [epsilon]) for epsilon in EPSILONS],
    *[("ch06.Adam", [epsilon, *form]) for epsilon in EPSILONS for form in ([], FOLDED)],
    ("ch06.he_weights", [("np.random.randn(", "np.random.default_rng().standard_normal(("), ("e) *", "e)) *")]),
    ("ch06.BatchNormalization", LIKE_KERAS),
    ("ch06.BatchNormalization", [("np.sqrt(var + 1e-6)", "np.sqrt(var) + 1e-8")]),
    ("ch06.weight_decay", [("* W for key, W in weights", '* W * (key[0] == "W") for key, W in params')]),
    ("ch06.Dropout", INVERTED),
    ("ch06.Dropout", [("np.random.rand(*x.shape)", "np.random.default_rng().random(x.shape)")]),
    ("ch07.Pooling", [("stride: int,", "stride: int = 1,"), ("2 * self.pad", "0")]),
    ("ch07.SimpleConvNet", [("0, len(x), ", "0, len(x) - batch_size + 1, ")]),
]


def code(exercise_id, edits):
    """The solution, without its docstrings, after each (old, new) replacement."""
    text = re.sub(r'(?s) *""".*?"""\n', "", solution(exercise_id))
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return text + "\n"


def faults(result):
    return [(check.id, str(check.cause)) for check in result.checks if not check.passed] or result.status


@pytest.mark.parametrize(("exercise_id", "edits"), FORMS)
def test_by_itself(exercise_id, edits):
    for seed in SEEDS:
        assert faults(mark_as(CATALOG.item(exercise_id), code(exercise_id, edits), seed)) == "passed", seed


def test_a_network_that_needs_its_own_layers():
    """The stand-in has no `name` parameter, so the net is checked with these other forms inside it."""
    norm = code("ch06.BatchNormalization", [*LIKE_KERAS, ("0.9)", "0.9, name='')")])
    network = code("ch06.DeeperNet", [("(gamma, beta)", "(gamma, beta, name='norm')")])
    guarded = "def cross_entropy_error(y, t):\n    return -np.sum(t * np.log(y + 1e-4)) / len(y)\n"
    text = guarded + code("ch05.SoftmaxWithLoss", []) + norm + code("ch06.Dropout", INVERTED) + network
    for seed in range(50):
        assert faults(marked(text, seed)["ch06.DeeperNet"]) == "passed", seed


def test_the_two_forms_of_dropout_cannot_be_mixed():
    result = mark_as(CATALOG.item("ch06.Dropout"), code("ch06.Dropout", INVERTED[1:]))
    (failed,) = [check for check in result.checks if not check.passed]
    assert failed.mistake == "Dropout-scaled-twice"
    assert str(failed.evidence[-1]) == "forward(<shape (6, 2, 10)>, False)"
