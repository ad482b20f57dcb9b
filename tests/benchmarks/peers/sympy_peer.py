"""SymPy's DomainMatrix on FLINT. One solve of (I - Q)^T visits = start gives every answer."""

from collections import defaultdict

from models import main
from sympy import QQ
from sympy.polys.matrices import DomainMatrix


def matrix(entries, *shape):
    return DomainMatrix({i: {j: QQ(v) for j, v in row.items()} for i, row in entries.items()}, shape, QQ)


def solve(name, start, step):
    rows, waiting = {}, [start]
    while waiting:
        state = waiting.pop()
        if state not in rows:
            rows[state] = step(*state)
            waiting += [target for target in rows[state] if all(target) and target not in rows]
    # The solver and the order of the states matter a great deal. These are the fastest that were found.
    dense = name in ("blood", "random")
    index = {state: i for i, state in enumerate(sorted(rows, reverse=name == "blood"))}
    left, gains = defaultdict(dict), defaultdict(lambda: defaultdict(int))
    for state, i in index.items():
        total = gains[3][i] = sum(rows[state].values())
        for (x, y), weight in rows[state].items():
            if x and y:
                left[index[x, y]][i] = total - weight if (x, y) == state else -weight
            else:
                gains[0 if x else 1 if y else 2][i] += weight
        left[i].setdefault(i, total)
    size = len(index)
    left, right = matrix(left, size, size), matrix({index[start]: {0: 1}}, size, 1)
    if dense:  # hands the system to FLINT; DomainMatrix.lu_solve is far slower
        visits = DomainMatrix.from_rep(left.to_dfm().lu_solve(right.to_dfm())).to_sparse()
    else:
        visits = left.hstack(right).rref(method="GJ")[0][:, size:]
    return dict(zip(("a", "b", "draw", "mean"), (matrix(gains, 4, size) * visits).to_list_flat(), strict=True))


if __name__ == "__main__":
    main(solve)
