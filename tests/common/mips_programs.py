"""Small MIPS programs for tests: from instruction words, or from C."""

import struct

from ibecard.build.firmware import Image
from ibecard.build.toolchain import cc

CODE, DATA = 0x0040_0000, 0x0050_0000

NOP = 0
SYSCALL = 0x0000000C
RETURN = [0x03E00008, NOP]


def r_type(base, rs=0, rt=0, rd=0, sa=0):
    return base | rs << 21 | rt << 16 | rd << 11 | sa << 6


def i_type(opcode, rs, rt, immediate):
    return opcode << 26 | rs << 21 | rt << 16 | immediate & 0xFFFF


def load_constant(register, value):
    return [i_type(0x0F, 0, register, value >> 16), i_type(0x0D, register, register, value)]


def write_elf(path, words, data=bytes(64)):
    """An executable with `words` at CODE and `data` at DATA, which qemu-mipsel loads too."""
    code = struct.pack(f"<{len(words)}I", *words)
    header = struct.pack(
        "<16s2H5I6H", b"\x7fELF\1\1\1", 2, 8, 1, CODE, 52, 0, 0x7000_1000, 52, 32, 2, 40, 0, 0
    )
    header += struct.pack("<8I", 1, 0x2000, CODE, CODE, len(code), len(code), 5, 0x1000)
    header += struct.pack("<8I", 1, 0x1000, DATA, DATA, len(data), len(data), 6, 0x1000)
    path.write_bytes(header.ljust(0x1000, b"\0") + data.ljust(0x1000, b"\0") + code)
    path.chmod(0o700)
    return path


def compile_program(folder, source, chip="mips32", *flags):
    """Compile C whose entry point is `start`, where the linker puts it by default."""
    (folder / "program.c").write_text(source, encoding="utf-8")
    compile_flags = Image(chip=chip).recipe().compile_flags(folder)
    link_flags = "-nostdlib", "-Wl,-e,start", "-Wl,--no-gc-sections"
    cc(*compile_flags, *link_flags, *flags, folder / "program.c", "-o", folder / "program.elf")
    return folder / "program.elf"
