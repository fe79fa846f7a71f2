"""python -m tools.simulator_speed: how fast the simulator runs a decryption, in processor time."""

import time

from ibecard.build.firmware import simulated_chips
from ibecard.lab.throwaway import PIN
from tools.campaigns.specimen import Specimen

REPEATS = 20


def instructions_per_second(chip: str) -> float:
    specimen = Specimen(chip=chip)
    specimen.set_up()
    (key,) = specimen.load(b"alice", lines=True)
    ciphertext = specimen.ciphertext(key.identity)
    specimen.transport.start_measurement()
    start = time.process_time()
    for _ in range(REPEATS):
        specimen.card.decrypt(key, ciphertext, PIN)
    return specimen.core.machine.counts.instructions / (time.process_time() - start)


if __name__ == "__main__":
    for name in simulated_chips():
        print(f"{name}: {instructions_per_second(name) / 1e6:.0f} million instructions a second")
