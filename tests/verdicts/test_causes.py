"""Causes that need no mistake in a pack, accidents, and mistakes as readers write them."""

import ast
import random
import sys
import textwrap

import numpy as np
import pytest
from kit import CATALOG, mark_as, marked, solution


def edited(exercise_id, *pairs):
    code = solution(exercise_id)
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in code
        code = code.replace(old, new)
    return exercise_id, code


def relu(body):
    return "ch03.relu", "def relu(x):\n    " + body


def gate(name, body):
    return f"ch02.{name}", f"def {name}(x1, x2):\n    {body}"


# The answer, the cause's name, and words that its message must hold.
RETURNS_THE_OUTPUT = """
class Sigmoid:
    def forward(self, x):
        self.y = 1 / (1 + np.exp(-x))
        return self.y
    def backward(self, dout):
        dx = dout * self.y * (1 - self.y)
        return y
"""
CASES = [
    (relu("np.maximum(x, 0)"), "nothing-returned", "`return`"),
    (edited("ch05.MulLayer", "return dout", "dout"), "nothing-returned", "backward returned nothing"),
    (relu("y = np.maximum(x, 0)\n    return x"), "input-returned", "what relu was given"),
    (relu("return -np.maximum(x, 0)"), "sign-flipped", "opposite sign"),
    (relu("return 3 * np.maximum(x, 0)"), "constant-factor", "3 times too large"),
    (relu("return np.maximum(x, 0) / 2"), "factor-two", "2 times too small"),
    (relu("return np.maximum(x, 0) * 1e-8"), "factor-h-squared", "h squared"),
    (edited("ch05.Affine", "return dout", "return 1 / len(dout) * dout"), "factor-batch-size", "batch size"),
    (edited("ch05.Affine", "self.x.T @ dout", "dout.T @ self.x"), "transposed", "dW is transposed"),
    (edited("ch05.shopping", "dorange_num, dtax)", "dtax, dorange_num)"), "pair-swapped", "3 and 4"),
    (edited("ch05.Affine", "axis=0", "axis=0, keepdims=True"), "shape-only-broadcasts", "(1, 3)"),
    (relu("return np.maximum(x, 0).astype(int)"), "truncated-to-integers", "decimals"),
    (relu("y = np.sqrt(x)\n    return y * y"), "not-finite", "a NaN at mine.py, line 4"),
    (relu("out = x * (x > 0)\n    return otu"), "misspelt-name", "`out`"),
    (relu("return np.maximun(x, 0)"), "misspelt-attribute", "`maximum`"),
    (relu("return maximum(x, 0)"), "missing-prefix", "`np.`"),
    (edited("ch05.Relu", "def backward", "def backword"), "misspelt-method", "backword"),
    (edited("ch05.Relu", "self.is_on = ", "self.is_no = "), "misspelt-attribute", "is_no"),
    (edited("ch05.Affine", "__init__", "__int__"), "misspelt-method", "__init__"),
    (edited("ch05.Affine", "self.dW =", "self.dw ="), "misspelt-attribute", "`dw`"),
    (edited("ch05.Affine", "self.dW =", "self.weight_grad ="), "missing-attribute", "weight_grad"),
    (edited("ch05.Relu", "forward(self, ", "forward("), "missing-self", "forward"),
    (edited("ch05.Relu", "self.is_on = ", "is_on = "), "missing-self", "is_on"),
    (edited("ch05.Relu", "* self.is_on", "* is_on"), "missing-self", "is_on"),
    (edited("ch04.TwoLayerNet", "def predict(self, ", "def predict("), "missing-self", "predict"),
    (edited("ch03.forward", '["W2"]', '["w2"]'), "misspelt-key", "'W2'"),
    (("ch02.AND", "def AND(x):\n    return int(x.sum() > 1.5)"), "wrong-signature", "AND(x1, x2)"),
    (edited("ch03.forward", "network: Network, x: Array", "x, network"), "argument-order", "(network, x)"),
    (relu("return np.maximum(x, 0).astype(np.float)"), "removed-from-numpy", "Write float"),
    (edited("ch03.forward", "z1 @", "x @"), "shapes-do-not-fit", "x has shape (2,), network['W2'] has shape (3, 2)"),
    (edited("ch04.numerical_gradient", "    return grad", "        return grad"), "return-inside-loop", "return grad"),
    (relu("return x if x > 0 else 0"), "array-in-if", "line 4"),
    (
        ("ch03.sigmoid", "import math\ndef sigmoid(x):\n    return 1 / (1 + math.exp(-x))"),
        "scalar-function-on-array",
        "",
    ),
    (edited("ch04.mean_squared_error", "** 2", "^ 2"), "caret-for-power", "**"),
    (("ch03.forward", "def forward(x, net):\n    return x @ net['W1']"), "argument-order", "(x, net)"),
    (("ch04.mean_squared_error", "def mean_squared_error(t, y):\n    return np.sum((y - t) ** 2)"), "not-halved", ""),
    (("ch04.mean_squared_error", "def mean_squared_error(y, t):\n    return 0,5 * sum(y - t)"), "decimal-comma", ""),
    (("ch03.sigmoid", "x = np.ones(2)\ndef sigmoid(a):\n    return 1 / (1 + np.exp(-x))"), "unused-parameter", "`a`"),
    (relu("y = np.maximum(x, 0)\n    return np.cos(x)"), "unused-value", "`y`"),
    (edited("ch04.simpleNet", "(self.predict(x))", "(predict(x))"), "missing-self", "predict"),
    (edited("ch05.TwoLayerNet", "Relu(), ", "Relu, "), "class-not-instance", "Relu()"),
    (edited("ch04.gradient_descent", "range(step_num)", "step_num"), "loop-over-number", "range"),
    (relu("return np.maximum(a, 0)\nfor a in data():\n    exit()"), "script-variable", "`a`"),
    (relu("return np.maximum(a, 0)\nfrom dataset import load\na = load()"), "script-variable", "`a`"),
    (relu("return np.maximum(x, low)\nlow = -0.37"), "script-variable", "`low`"),
    (relu("return np.maximum(x, ...)"), "gap-left-in", "gap"),
    (relu("raise np.maximum(x, 0)"), "raise-for-return", "`return`"),
    (relu("def relu(x):\n        return np.maximum(x, 0)"), "defined-twice", "line 4"),
    (relu("return np.maximum(copy.copy(x), 0)"), "missing-import", "import copy"),
    (relu("return np.maximum(x, 0).round(2)"), "imprecise", "rounded"),
    (edited("ch04.numerical_diff", "h = 1e-4\n", "h = le-4\n"), "letter-for-digit", "digit 1"),
    (edited("ch05.Affine", "self.x.T @", "self.x^T @"), "caret-for-transpose", ".T"),
    (gate("OR", "w1 = w2 = 1\n    return int(w1x1 + w2x2 > 0)"), "missing-times", "w1x1"),
    (edited("ch05.TwoLayerNet", "= SoftmaxWithLoss()", "= OrderedDict()"), "missing-import", "collections"),
    (edited("ch04.TwoLayerNet", "key: numerical_", "key: self.numerical_"), "endless-recursion", "`self.`"),
    (edited("ch04.TwoLayerNet", "lambda _: self", "self"), "value-for-function", "function f"),
    (edited("ch04.simpleNet", "self.predict(x)", "self.predict(self, x)"), "extra-self", "self"),
    (edited("ch03.forward", "x @", "x *"), "shapes-do-not-fit", "matrix product"),
    (
        edited(
            "ch04.train",
            ", train_accuracies, test_accuracies = [], [], []",
            " = train_accuracies = test_accuracies = []",
        ),
        "one-object-two-names",
        "",
    ),
    (edited("ch05.TwoLayerNet", "forward(self.predict(x), t)", "forward(self.predict, t)"), "unfit-arguments", ""),
    (edited("ch05.TwoLayerNet", "forward(self.predict(x), t)", "forward(self.predict(x), x)"), "loss-of-input", ""),
    # Wrong in only one of the forms that the docstring names.
    (edited("ch04.cross_entropy_error", "1e-7))", "1e-7 * (len(y) == 1)))"), "no-guard", ""),
    (edited("ch04.cross_entropy_error", "t.size != y.size", "t.shape[-1] != y.shape[-1]"), "one-hot-only", ""),
    (
        edited("ch04.numerical_gradient", "h = 1e-4\n", "h = 1e-4\n    x = x.copy() if x.ndim == 2 else x\n"),
        "matrix-not-in-place",
        "",
    ),
    (gate("XOR", "return int(bool(x1) ^ bool(x2))"), "not-from-perceptrons", ""),
    # What the rules name.
    (gate("AND", "return x1 and x2"), "not-a-perceptron", "perceptron"),
    (gate("AND", "return int(x1 > 0.5 and x2 > 0.5)"), "not-a-perceptron", ""),
    (gate("OR", "return 0 if x1 == 0 and x2 == 0 else 1"), "not-a-perceptron", ""),
    (gate("OR", "return x1 | x2"), "not-a-perceptron", ""),
    (gate("XOR", "return int(x1 != x2)"), "XOR-not-from-perceptrons", ""),
    (gate("XOR", "return int(x1 + x2 == 1)"), "XOR-not-from-perceptrons", ""),
    (gate("XOR", "return x1 ^ x2"), "XOR-not-from-perceptrons", ""),
    (edited("ch04.TwoLayerNet", "randn", "rand"), "weights-uniform", "randn"),
    (edited("ch04.TwoLayerNet", "weight_init_std * ", ""), "weights-wrong-scale", "0.01"),
    (edited("ch04.train", "[key] -= ", "[key] = network.params[key] - "), "train-rebinds-params", "in place"),
    (edited("ch04.sample_batch", "t[rows]", "t[np.sort(rows)]"), "batch-not-paired", ""),
    (edited("ch04.sample_batch", "rows = ", "np.random.seed(0); rows = "), "batch-always-the-same", "seed"),
    (edited("ch04.cross_entropy_error", " + 1e-7", ""), "cross_entropy_error-no-guard", ""),
    (
        edited("ch04.numerical_gradient", "h = 1e-4\n", "h, x = 1e-4, x.copy()\n"),
        "numerical_gradient-perturbs-a-copy",
        "",
    ),
    (edited("ch01.plot_sin_cos", "ax.legend()", "ax.legend"), "no-legend", ""),
    # Accidents.
    (relu("return relu(x)"), "endless-recursion", "line 4"),
    (relu("return float(input('x? '))"), "asks-for-input", "input()"),
    (relu("return np.ones((10**6, 10**6))"), "out-of-memory", "line 4"),
    (relu("return np.ones((10**10, 10**10))"), "out-of-memory", "line 4"),
    (relu("return [0] * 10**20"), "out-of-memory", "line 4"),
    (relu("import os; os._exit(0)"), "calls-exit", ""),
    (relu("import time; time.sleep(3600)"), "too-slow", ""),
    (
        relu("while True:\n        try:\n            [0 for _ in x]\n        except:\n            pass"),
        "endless-loop",
        "line 4",
    ),
    (relu("y = x * (x > 0)\n\treturn y"), "tabs-and-spaces", "line 5"),
    (relu("y = x * (x > 0)\nreturn y"), "wrong-indent", "line 5"),
    (relu("y = x * (x > 0)\n\u3000return y"), "full-width-character", "a plain space"),
    (relu("raise NotImplementedError\n    return x * (x > 0)"), "not-written-yet", "line 4"),
    (("ch05.Relu", solution("ch05.Relu") + "\n    layer = Relu()"), "script-inside-class", "layer = Relu()"),
    (("ch05.Sigmoid", RETURNS_THE_OUTPUT), "undefined-name", "`dx` is worked out but never used"),
]


@pytest.mark.parametrize(("answer", "name", "words"), CASES, ids=[case[1] for case in CASES])
def test_the_cause_is_named(answer, name, words):
    exercise_id, code = answer
    first = next(check for check in mark_as(CATALOG.item(exercise_id), code).checks if not check.passed)
    assert first.mistake in (name, f"{exercise_id[5:]}-{name}"), str(first.cause)
    assert words in str(first.cause)


def test_matrix_products_in_plain_loops_have_time_enough():
    dot = """
        def dot(a, b):
            return np.array([[sum(p * q for p, q in zip(row, column)) for column in b.T] for row in a])
    """
    code = ast.unparse(AsCalls().visit(ast.parse(solution("ch04.TwoLayerNet"))))
    assert mark_as(CATALOG.item("ch04.TwoLayerNet"), textwrap.dedent(dot) + code).status == "passed"


class AsCalls(ast.NodeTransformer):
    def visit_BinOp(self, node):
        self.generic_visit(node)
        return ast.Call(ast.Name("dot"), [node.left, node.right], []) if isinstance(node.op, ast.MatMult) else node


@pytest.mark.parametrize(
    ("answer", "name"),
    [
        (edited("ch05.Relu", "np.maximum(x, 0)", "max(x, 0)"), "array-in-if"),
        (edited("ch04.TwoLayerNet", "return softmax", "softmax"), "nothing-returned"),
    ],
)
def test_checks_that_fail_because_of_one_crash_all_name_it(answer, name):
    checks = mark_as(CATALOG.item(answer[0]), answer[1]).checks
    assert {check.mistake for check in checks if not check.passed} == {name}


def test_an_unknown_mistake_gets_no_name():
    result = marked("def sigmoid(x):\n    version = 2\n    return np.cos(x) + 7")["ch03.sigmoid"]
    assert [(check.passed, check.mistake) for check in result.checks] == [(False, None)] * 2


def test_two_mistakes_in_one_answer_are_both_named():
    result = marked("def softmax(x):\n    return np.exp(x) / np.sum(np.exp(x))")["ch03.softmax"]
    assert [check.mistake for check in result.checks][:3] == [
        None,
        "softmax-over-whole-batch",
        "softmax-no-overflow-guard",
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not promise memory that they lack")
def test_an_allocation_that_would_fit_the_machine_is_stopped_too():
    assert marked("def relu(x):\n    return np.ones(10**9)")["ch03.relu"].checks[0].mistake == "out-of-memory"


def test_settings_and_seeds_do_not_outlast_their_check():
    def state():
        return np.geterr(), np.random.get_state()[1].tolist(), random.getstate(), sys.stdout

    before = state()
    code = """
        import random, sys
        def relu(x):
            np.seterr(all="raise"), np.random.seed(1), random.seed(1)
            sys.stdout = np.exp = np.random.get_state = None
            return np.maximum(x, 0)
        def sigmoid(x):
            return 1 / (1 + np.exp(-x))
    """
    assert [result.status for result in marked(code).values()] == ["passed", "passed"]
    assert state() == before


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (relu("for _ in range(80_000):\n        print(x)\n    return np.maximum(x, 0)"), "Your code prints"),
        (relu("x[x < 0] = 0\n    return x"), "changes the array"),
        (("ch03.sigmoid", "def sigmoid(x):\n    return 1 / (1 + np.exp(-1.0 * x))"), "an overflow at mine.py, line 4"),
    ],
)
def test_a_note_costs_nothing(answer, words):
    result = mark_as(CATALOG.item(answer[0]), answer[1])
    assert (result.share, [words in str(note) for note in result.notes]) == (1, [True])
