"""Mutual information between the votes that an ensemble gives two rows.

A row's votes split the K trees into *camps*, one for each class. If the camps have n trees each,
the entropy is ``log K - Σ n log n / K``. Two rows together split the trees into the intersections
of their camps. A camp is held as a set of bits, so that an intersection takes one step. Where the
camps are many, it is quicker to count the pairs of votes tree by tree.
"""

import numpy as np
from scipy import special

from albench import Array
from albench import numerics as nx
from albench_plugins.selectors.compiling import compiled


def information(votes: Array, target_votes: Array) -> Array:
    """``H(row) + H(target) - H(both)``; shape (rows, targets). Votes have shape (rows, trees)."""
    sizes = np.arange((trees := votes.shape[1]) + 1)
    terms = special.xlogy(sizes, sizes) / trees
    target_bits, target_starts, target_sums = _camps(target_votes, terms)
    camps_are_few = (target_starts[-1] / len(target_votes)) ** 2 < 2 * trees

    def of_block(rows: slice) -> Array:
        bits, starts, sums = _camps(votes[rows], terms)
        if camps_are_few:
            table = _sums_by_camps(bits, starts, target_bits, target_starts, terms)
        else:
            table = _sums_by_trees(votes[rows], target_votes, np.diff(terms))
        table += np.log(trees) - target_sums - sums[:, None]
        table[table < 1e-12] = 0  # rounding
        return table

    return np.concatenate(nx.in_parallel(of_block, nx.blocks(len(votes), 10 * len(target_votes))))


@compiled
def _camps(votes: Array, terms: Array) -> tuple[Array, Array, Array]:
    """The camps' bits, shape (words, camps); where each row's camps start; its sum of ``terms``.

    A camp of one tree is left out: ``n log n`` is 0 for it, and for all its intersections.
    """
    (rows, trees), classes = votes.shape, votes.max() + 1
    bits = np.zeros((-(-trees // 64), rows * min(classes, trees // 2)), np.uint64)
    starts, sums = np.zeros(rows + 1, np.intp), np.zeros(rows)
    sizes, places = np.empty(classes, np.intp), np.empty(classes, np.intp)
    for row in range(rows):
        sizes[:], count = 0, starts[row]
        for vote in votes[row]:
            sizes[vote] += 1
        for vote in range(classes):
            places[vote] = count
            count += sizes[vote] > 1
            sums[row] += terms[sizes[vote]]
        for tree, vote in enumerate(votes[row]):
            if sizes[vote] > 1:
                bits[tree // 64, places[vote]] |= np.uint64(1) << np.uint64(tree % 64)
        starts[row + 1] = count
    return bits[:, : starts[-1]].copy(), starts, sums


@compiled
def _sums_by_camps(
    bits: Array, starts: Array, target_bits: Array, target_starts: Array, terms: Array
) -> Array:
    """The sum of ``terms`` over the intersections of each row's camps with each target's."""
    table = np.zeros((len(starts) - 1, len(target_starts) - 1))
    sizes, sums = np.empty(target_starts[-1], np.uint64), np.empty(target_starts[-1])
    for row in range(len(table)):
        sums[:] = 0
        for camp in range(starts[row], starts[row + 1]):
            sizes[:] = 0
            for word in range(len(bits)):
                own, theirs = bits[word, camp], target_bits[word]
                for other in range(len(sizes)):
                    sizes[other] += _count_bits(own & theirs[other])
            for other in range(len(sizes)):
                sums[other] += terms[sizes[other]]
        for target in range(table.shape[1]):
            for other in range(target_starts[target], target_starts[target + 1]):
                table[row, target] += sums[other]
    return table


@compiled
def _sums_by_trees(votes: Array, target_votes: Array, rises: Array) -> Array:
    """The same. ``rises[n]`` is what a sum gains when an intersection grows from n to n + 1."""
    classes = max(votes.max(), target_votes.max()) + 1
    A, B = (votes * classes).astype(np.uint32), target_votes.astype(np.uint32)
    table, sizes = np.empty((len(A), len(B))), np.zeros(classes**2, np.uint32)
    for row in range(len(A)):
        for target in range(len(B)):
            total = 0.0
            for tree in range(A.shape[1]):
                pair = A[row, tree] + B[target, tree]
                total += rises[sizes[pair]]
                sizes[pair] += 1
            for tree in range(A.shape[1]):
                sizes[A[row, tree] + B[target, tree]] = 0
            table[row, target] = total
    return table


@compiled
def _count_bits(x: np.uint64) -> np.uint64:
    """numba has no ``bitwise_count``. Its compiler turns this idiom into one instruction."""
    x -= (x >> np.uint64(1)) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    x = (x & pairs) + ((x >> np.uint64(2)) & pairs)
    x = (x + (x >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (x * np.uint64(0x0101010101010101)) >> np.uint64(56)
