"""`jcardsim:FILE`: the Java Card facade in jCardSim, over the `native` image."""

import os

from ibecard.build import javacard
from ibecard.routes.card_file import HEADER_BYTES, CardFile
from ibecard.routes.child import Child, ChildCard

# The first byte of a request to emulator/jcardsim/Launcher.java.
_RESET, _APDU = b"\x00", b"\x01"

# A short life: start quickly, and leave no file of statistics behind.
_JVM_OPTIONS = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx64m")


class JCardSimCard(ChildCard):
    CHIP = "native"
    PROGRAM = "jCardSim"

    def __init__(self, file: CardFile) -> None:
        super().__init__(file)
        class_path = os.pathsep.join(map(str, (javacard.facade(), javacard.jcardsim())))
        self._command = [
            *(str(javacard.jdk() / "bin" / "java"), *_JVM_OPTIONS),
            "-XX:+DisplayVMOutputToStderr",  # Standard output is the link.
            *("-Xlog:disable", "--enable-native-access=ALL-UNNAMED"),
            *("-cp", class_path, "ibecard.Launcher"),
            *map(str, (javacard.jni_library(), file.image.build())),
            *(f"/dev/fd/{file.fileno()}", str(HEADER_BYTES)),
        ]

    def transmit(self, command: bytes) -> bytes:
        response = self._exchange(_APDU + command)
        self._file.flush()
        return response

    def reset(self) -> None:
        if self._child:
            self._exchange(_RESET)

    @staticmethod
    def _check_installation() -> None:
        javacard.jdk()
        javacard.jcardsim()

    def _start(self) -> Child:
        return Child(self.PROGRAM, self._command, self._file.fileno())
