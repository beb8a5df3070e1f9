"""Mutual information between the votes that an ensemble gives two rows."""

import numpy as np
from scipy import special

from albench import Array
from albench import numerics as nx
from albench_plugins.selectors.compiling import compiled


def information(votes: Array, target_votes: Array) -> Array:
    """``H(row) + H(target) - H(both)``; shape (rows, targets). Votes have shape (rows, trees).

    Pairs of votes are counted tree by tree, so the cost does not grow with the classes.
    """
    trees, classes = votes.shape[1], int(max(votes.max(), target_votes.max())) + 1
    rises = np.diff(special.entr(np.arange(trees + 1) / trees))

    def joint(A: Array, B: Array) -> Array:
        A, B = (np.ascontiguousarray(each, np.uint32) for each in (A * classes, B))

        def of_block(rows: slice) -> Array:
            return _joint_entropy(A[rows], B, rises, np.zeros(classes**2, np.uint32))

        return np.concatenate(nx.in_parallel(of_block, nx.blocks(len(A), B.size)))

    constant = np.zeros((1, trees), int)  # beside it, a row's joint entropy is its own
    table = joint(votes, constant) + joint(constant, target_votes) - joint(votes, target_votes)
    table[table < 1e-12] = 0  # rounding
    return np.asarray(table)


@compiled
def _joint_entropy(A: Array, B: Array, rises: Array, counts: Array) -> Array:
    """``A[i] + B[j]`` numbers each tree's pair of votes.

    ``rises[c]`` is what the entropy gains when a pair's count goes from c to c + 1.
    """
    table = np.empty((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(B)):
            entropy = 0.0
            for tree in range(A.shape[1]):
                pair = A[i, tree] + B[j, tree]
                entropy += rises[counts[pair]]
                counts[pair] += 1
            for tree in range(A.shape[1]):
                counts[A[i, tree] + B[j, tree]] = 0
            table[i, j] = entropy
    return table
