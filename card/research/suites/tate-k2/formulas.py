"""The Tate pairing with k = 2. Keys lie on y^2 = x^3 - 3x + B, and points on its twist."""

import sys
from pathlib import Path

from gen.kernels import Kernels
from gen.prime.values import Value
from pairing.g1.formulas import define_comb
from pairing.lucas import formulas as lucas

ORDER = 2**159 + 2**17 + 1
P = int(
    "8D5006492B424C09D2FEBE717EE382A57EBE3A352FC383E1AC79F21DDB43706C"
    "FB192333A7E9CF644636332E83D90A1E56EFBAE8715AA07883483F8267E80ED3",
    16,
)
B = int(
    "609993837367998001C95B87A6BA872135E26906DB4C192D6E038486177A3EDF"
    "6C50B9BB20DF881F2BD05842F598F3E037B362DBF89F0A62E5871D41D951BF8E",
    16,
)
GENERATOR = (
    int(
        "281B57D700930BF55D97E785E7AC99EE2CC2ACEC5D6661985CF55995CC72F7FB"
        "89F038D3B11311E6CDFD13E2BA16873A7F203109BDE8831D0983F4C15AB17A98",
        16,
    ),
    int(
        "3C51042E2171613DC9CBE4FB76771BCBD63545065618EDCD9A8CDDCD2D97E935"
        "A68DBFE307245E8B184A48D7A65BF78DE4493DE8DB31B9CCB32738D4CFC79188",
        16,
    ),
)

ONE = Value(P, 1)
PAIRING = lucas.Pairing(P, ORDER, loop=ORDER - 1, xi=-ONE, b=-B * ONE, key_a=-3, key_b=B * ONE)


if __name__ == "__main__":
    unit = lucas.define(PAIRING, Kernels(sys.argv[1]))
    define_comb(unit, lucas.A, GENERATOR, ORDER)
    unit.write(Path(sys.argv[2]))
