"""Tables of a signed Lim-Lee comb, for group_comb in card/math/group.h."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Comb:
    """Bit b of a scalar counts as (2b - 1) / 2, so an entry also serves for its complement."""

    order: int
    teeth: int
    tables: int

    @property
    def spacing(self) -> int:
        return -(-self.order.bit_length() // (self.teeth * self.tables))

    def designators(self) -> str:
        """For the initialiser of a C `comb`."""
        return f".teeth = {self.teeth}, .tables = {self.tables}, .spacing = {self.spacing}"

    def start(self) -> int:
        """The multiple of the base that makes up for the halves, after all doublings."""
        ones = (1 << (self.teeth * self.tables * self.spacing)) - 1
        return ones * pow(2, -self.spacing, self.order) % self.order

    def entries(self) -> list[int]:
        """The multiples of the base in all tables, in order."""
        return [
            self._entry(table, index | 1 << (self.teeth - 1))
            for table in range(self.tables)
            for index in range(1 << (self.teeth - 1))
        ]

    def _entry(self, table: int, bits: int) -> int:
        total = sum(
            (2 * (bits >> tooth & 1) - 1) << (self.spacing * (table * self.teeth + tooth))
            for tooth in range(self.teeth)
        )
        return total * pow(2, -1, self.order) % self.order
