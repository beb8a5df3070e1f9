"""The reference."""

from dataclasses import dataclass

from albench import Pool, Rows, Selector


@dataclass
class Random(Selector):
    """Rows in random order: the reference that every selector must beat."""

    sparse = True

    def select(self, pool: Pool, n: int) -> Rows:
        return self.start(pool, n)
