"""Points of y^2 = x^3 + a x + b in plain integers, for tables of multiples."""

Affine = tuple[int, int]


def multiples(p: int, a: int, base: Affine, scalars: list[int]) -> list[Affine]:
    """Each positive scalar times `base`. No partial sum may be infinity."""

    def add(one: Affine, other: Affine) -> Affine:
        (x1, y1), (x2, y2) = one, other
        rise, run = (3 * x1 * x1 + a, 2 * y1) if one == other else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, p)
        x = (slope * slope - x1 - x2) % p
        return x, (slope * (x1 - x) - y1) % p

    powers = [base]
    while len(powers) < max(scalars).bit_length():
        powers.append(add(powers[-1], powers[-1]))

    def multiple(scalar: int) -> Affine:
        total, *rest = (power for i, power in enumerate(powers) if scalar >> i & 1)
        for power in rest:
            total = add(total, power)
        return total

    return [multiple(scalar) for scalar in scalars]
