"""A plain evaluator of claims, one position at a time, and a generator of random ones.

A claim is a tree of tuples, (operator, operand, ...), and a position is a tuple of digits or heaps.
Nothing here is shared with the engine: tables are read with h5py into dictionaries.
"""

import functools
import itertools
import operator

import h5py


class Skip(Exception):
    """A digit or an entry does not exist."""


class Fault(Exception):
    """The arithmetic fails."""


def need(condition):
    if not condition:
        raise Skip


class Table:
    def __init__(self, path):
        self.path = path
        with h5py.File(path) as file:
            attrs = {k: v.decode() if isinstance(v, bytes) else v for k, v in file.attrs.items()}
            self.nim = attrs["game"] == "nim"
            self.outcomes = "p_digit" in file
            entries = file["p_digit" if self.outcomes else "grundy"][...].ravel().tolist()
        self.base = int(attrs["max_heap"] + 1 if self.nim else attrs["base"])
        self.longest = int(attrs["heaps" if self.nim else "digits"])
        self.drops = attrs.get("leading_zeros") == "drop"
        self.last_wins = attrs.get("last_digit") == "wins"
        rows = (
            row
            for length in range(self.longest if self.nim else 1, self.longest + 1)
            for row in itertools.product(range(self.base), repeat=length)
            if row == self.normal(row)
        )
        if self.outcomes:
            entries = [int(digit != p) for p in entries for digit in range(self.base)]
        self.values = dict(zip(rows, entries, strict=True))

    def normal(self, row):
        while self.drops and len(row) > 1 and row[0] == 0:
            row = row[1:]
        return row

    def written(self, number):
        need(number >= 0)
        head = self.written(number // self.base) if number >= self.base else ()
        return (*head, number % self.base)

    def find(self, row):
        """The table's own form of a position."""
        if self.nim:
            need(not any(row[: -self.longest]))
            row = ((0,) * self.longest + row)[-self.longest :]
        row = self.normal(row)
        need(row in self.values)
        return row

    def winning_moves(self, row):
        options = {(*row[:i], v, *row[i + 1 :]) for i in range(len(row)) for v in range(row[i])}
        if not self.nim:
            options |= {row[:i] for i in range(len(row)) if row[i] == 0}
        options = {self.normal(option) for option in options}
        return sum(self.values[option] == 0 if option else self.last_wins for option in options)

    def text(self, row):
        if self.nim:
            return ",".join(map(str, row))
        return "".join("0123456789abcdefghijklmnopqrstuvwxyz"[digit] for digit in row)


def power(a, b):
    if b < 0 or (abs(a) > 1 and b > 64):
        raise Fault
    return a**b


ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    "**": power,
    "xor": operator.xor,
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
}
COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
AGGREGATES = {
    "len": len,
    "sum": sum,
    "min": min,
    "max": max,
    "nimsum": lambda row: functools.reduce(operator.xor, row),
}


class Evaluation:
    """The value of trees at one position. `tables[""]` is the table under test."""

    def __init__(self, tables, row):
        self.tables, self.table, self.row, self.variables = tables, tables[""], row, {}

    def number(self, tree):
        value = self(tree)
        if isinstance(value, tuple):
            return functools.reduce(lambda n, digit: n * self.table.base + digit, value, 0)
        return value

    def __call__(self, tree):
        if isinstance(tree, int):
            return tree
        name, *parts = tree
        match name:
            case "and":
                return self(parts[0]) and self(parts[1])
            case "or":
                return self(parts[0]) or self(parts[1])
            case "->":
                return not self(parts[0]) or self(parts[1])
            case "<->":
                return self(parts[0]) == self(parts[1])
            case "not":
                return not self(parts[0])
            case "if":
                return self(parts[1] if self(parts[0]) else parts[2])
            case "all" | "any":
                values = range(self.number(parts[1]), self.number(parts[2]))
                results = (self.given(parts[0][0], value, parts[3]) for value in values)
                return all(results) if name == "all" else any(results)
        other, _, word = name.rpartition(".")
        if word in ("g", "P", "winning_moves"):
            return self.look_up(self.tables[other], word, parts)
        return self.apply(name, [self.number(part) for part in parts])

    def given(self, variable, value, tree):
        self.variables[variable] = value
        return self(tree)

    def look_up(self, table, word, parts):
        arguments = tuple(self(part) for part in parts) or (self.row,)
        if isinstance(arguments[0], tuple):
            row = table.find(arguments[0])
        else:
            row = table.find(arguments if table.nim else table.written(arguments[0]))
        if word == "winning_moves":
            return table.winning_moves(row)
        return table.values[row] if word == "g" else table.values[row] == 0

    def apply(self, name, numbers):
        if name in COMPARISONS:
            return COMPARISONS[name](*numbers)
        if name in ARITHMETIC and numbers:
            if name in ("/", "%") and numbers[1] == 0:
                raise Fault
            result = ARITHMETIC[name](*numbers)
            if not -(2**63) <= result < 2**63:
                raise Fault
            return result
        match name:
            case "n":
                return self.number(("suffix", len(self.row)))
            case "base":
                return self.table.base
            case "count":
                return self.row.count(numbers[0])
            case "d":
                return self.row[self.place(numbers[0])]
        if numbers:
            row = self.related(name, *numbers)
            need(row or self.table.nim)
            return self.table.normal(row)
        return AGGREGATES[name](self.row) if name in AGGREGATES else self.variables[name]

    def place(self, index):
        need(-len(self.row) <= index < len(self.row))
        return index

    def related(self, name, first, second=None):
        row = list(self.row)
        if name in ("prefix", "suffix"):
            need(0 <= first <= len(row))
            return tuple(row[:first] if name == "prefix" else row[len(row) - first :])
        i = self.place(first)
        if name == "remove":
            del row[i]
        elif name == "put":
            need(0 <= second < self.table.base)
            row[i] = second
        else:
            j = self.place(second)
            row[i], row[j] = row[j], row[i]
        return tuple(row)


def judge(tables, tree):
    """What `check --json` should say, or {"fault": position} if it should refuse."""
    table = tables[""]
    answer = {"checked": 0, "skipped": 0, "counterexamples": 0, "first": None}
    answer["premise_met"] = 0 if tree[0] == "->" else None
    for row, value in table.values.items():
        evaluate = Evaluation(tables, row)
        try:
            met = tree[0] == "->" and evaluate(tree[1])
            holds = (not met or evaluate(tree[2])) if tree[0] == "->" else evaluate(tree)
        except Skip:
            answer["skipped"] += 1
            continue
        except Fault:
            return {"fault": table.text(row)}
        answer["checked"] += 1
        answer["counterexamples"] += not holds
        if met:
            answer["premise_met"] += 1
        if not holds and answer["first"] is None:
            value = None if table.outcomes else value
            answer["first"] = {"position": table.text(row), "value": value}
    return answer


LOOSEST_FIRST = ["<->", "->", "or", "and", "not", " ".join(COMPARISONS), "xor", "+ -", "* / %"]
LEVELS = {
    sign: level
    for level, signs in enumerate([*LOOSEST_FIRST, "neg", "**"])
    for sign in signs.split()
}


def render(tree, least=0):
    """The claim's text, with only the brackets that precedence needs."""
    if isinstance(tree, int):
        return str(tree) if tree >= 0 else render(("neg", -tree), least)
    name, *parts = tree
    if name not in LEVELS:
        return f"{name}({', '.join(map(render, parts))})" if parts else name
    level = LEVELS[name]
    if len(parts) == 1:
        text = ("-" if name == "neg" else "not ") + render(parts[0], level)
    else:
        right = name in ("->", "**")
        text = f"{render(parts[0], level + right)} {name} {render(parts[1], level + (not right))}"
    return text if level >= least else f"({text})"


class Generator:
    """Random claims that are well typed for the given tables."""

    def __init__(self, random, tables):
        self.random, self.tables, self.table = random, tables, tables[""]
        self.variables = []

    def pick(self, *makers):
        return self.random.choice(makers)()

    def truth(self, depth):
        choice, below = self.random.choice, depth - 1

        def comparison():
            return (choice([*COMPARISONS]), self.number(depth), self.number(below))

        if depth <= 0:
            return self.pick(comparison, lambda: self.look_up("P", depth))
        return self.pick(
            comparison,
            comparison,
            lambda: self.look_up("P", depth),
            lambda: (choice(["and", "or"]), self.truth(below), self.truth(below)),
            lambda: (choice(["->", "<->"]), self.truth(below), self.truth(below)),
            lambda: ("not", self.truth(below)),
            lambda: ("if", self.truth(below), self.truth(below), self.truth(below)),
            lambda: self.quantifier(below),
        )

    def quantifier(self, depth):
        name = f"i{len(self.variables)}"
        bounds = self.small(0), self.pick(lambda: ("len",), lambda: self.small(1))
        self.variables.append(name)
        body = self.truth(depth)
        self.variables.pop()
        return (self.random.choice(["all", "any"]), (name,), *bounds, body)

    def small(self, depth):
        """Mostly a place or a digit that exists."""
        makers = [lambda: self.random.randint(-2, 3)] * 2
        makers += [lambda name=name: (name,) for name in self.variables]
        if depth > 0:
            makers.append(lambda: ("%", self.number(depth - 1), self.random.randint(2, 5)))
        return self.pick(*makers, lambda: ("-", ("len",), self.random.randint(1, 3)))

    def number(self, depth):
        choice, below = self.random.choice, depth - 1
        if depth <= 0:
            names = [*AGGREGATES, "base", *self.variables, *([] if self.table.nim else ["n"] * 3)]
            return self.pick(
                lambda: (choice(names),),
                lambda: (choice(names),),
                lambda: ("d", self.small(0)),
                lambda: choice([0, 1, 2, 7, 100, 1234, -5, 2**31 - 1, 3**30, 2**63 - 1]),
                lambda: self.random.randint(1, 12),
            )
        return self.pick(
            lambda: (choice(["+", "-", "*", "xor"]), self.number(below), self.number(below)),
            lambda: (choice([*"/%+", "min", "max"]), self.number(below), self.number(below)),
            lambda: (choice("/%"), self.number(below), choice([2, 3, 10, 1000, -7, 2**40])),
            lambda: ("**", self.number(below), self.pick(lambda: 2, lambda: self.small(1))),
            lambda: (choice(["neg", "abs"]), self.number(below)),
            lambda: (choice(["d", "count"]), self.small(depth)),
            lambda: ("if", self.truth(below), self.number(below), self.number(below)),
            lambda: self.look_up("g", depth),
            lambda: self.look_up(choice(["g", "winning_moves"]), depth),
            lambda: self.number(0) if self.table.nim else ("+", self.position(below), 0),
        )

    def position(self, depth):
        choice = self.random.choice
        makers = [
            lambda: (choice(["prefix", "suffix", "remove"]), self.small(depth)),
            lambda: (choice(["swap", "put"]), self.small(depth), self.small(depth)),
        ] * 2
        if depth > 0:
            makers.append(lambda: ("if", self.truth(0), self.position(0), self.position(0)))
        return self.pick(*makers)

    def look_up(self, word, depth):
        name = self.random.choice([*self.tables])
        table = self.tables[name]
        word = "winning_moves" if word == "g" and table.outcomes else word
        word = f"{name}.{word}" if name else word
        makers = [lambda: (word, ("+", self.number(depth - 1), 0))]
        if table.nim:
            makers = [lambda: (word, *(self.small(depth) for _ in range(table.longest)))]
        if table.nim == self.table.nim:
            makers += [lambda: (word,), *[lambda: (word, self.position(depth))] * 2]
        return self.pick(*makers)
