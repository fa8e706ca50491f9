# Style: a beginner's plain loops, one step at a time.
def fire(inputs, weights, bias):
    total = bias
    for i in range(2):
        total = total + inputs[i] * weights[i]
    result = 0
    if total > 0:
        result = 1
    return result


def AND(x1, x2):
    return fire([x1, x2], [1, 1], -1.5)


def NAND(x1, x2):
    return fire([x1, x2], [-1, -1], 1.5)


def OR(x1, x2):
    return fire([x1, x2], [1, 1], -0.5)


def XOR(x1, x2):
    only_first = fire([x1, x2], [1, -1], -0.5)
    only_second = fire([x1, x2], [-1, 1], -0.5)
    return OR(only_first, only_second)
