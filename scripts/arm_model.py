"""arm_model.py PROGRAM ARGUMENT...

Runs checks/arm-speed under QEMU as each of three cores, and gives llvm-mca the instructions of each marked call.
Prints the call's name, its length, and its estimated cycles on each core when it is made over and over.
The model has the cores' pipes and latencies. It has no caches, branch misses or store forwarding.
"""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

# QEMU has no V1 or V2. A peer may choose its code by the core's identity, so `max` is given theirs.
QEMU_CPUS: dict[str, str] = {
    "neoverse-n1": "neoverse-n1",
    "neoverse-v1": "max,sve=off,midr=0x411fd401",
    "neoverse-v2": "max,sve=off,midr=0x410fd4f1",
}
Call = list[str]


def output_of(*command: str, given: str = "") -> str:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout


def listing(program: str) -> dict[int, str]:
    """Each instruction by its address, in a form that llvm-mca can read again."""
    instructions = {}
    for line in output_of("llvm-objdump-19", "-d", "--no-show-raw-insn", "--no-print-imm-hex", program).splitlines():
        address, _, text = line.partition(":")
        if line.startswith(" ") and (words := re.split("//|<", text)[0].split()):
            # The model would charge a hundred cycles for a call, whose body follows in the trace anyway.
            words = ["b", "0"] if words[0] in ("bl", "blr", "br", "ret") else words
            instructions[int(address, 16)] = " ".join("0" if word.startswith("0x") else word for word in words)
    return instructions


def marked_calls(core: str, command: list[str], instructions: dict[int, str]) -> dict[str, Call]:
    with tempfile.NamedTemporaryFile() as log:
        one_at_a_time = ["env", "QEMU_SINGLESTEP=1", "QEMU_ONE_INSN_PER_TB=1"]
        names = output_of(*one_at_a_time, "qemu-aarch64", "-cpu", QEMU_CPUS[core], "-d", "exec,nochain", "-D", log.name, *command)
        trace = "\n".join(instructions[int(line.split(b"/", 2)[1], 16)] for line in log)
    # These cores fuse AESMC with the AESE before it, which the model does not know.
    trace = re.sub(r"(aese (v\d+)\.16b, \S+)\naesmc \2\.16b, \2\.16b", r"\1", trace)
    calls = [part.partition("\nhint #127")[0].splitlines() for part in trace.split("hint #126\n")[1:]]
    return dict(zip(names.splitlines(), calls, strict=True))


def cycles(core: str, call: Call) -> int:
    """The difference of two runs leaves out the filling of the pipeline."""
    model = ["llvm-mca-19", "-mtriple=aarch64", f"-mcpu={core}", "-mattr=+aes,+sha3", "-all-views=0", "-summary-view"]
    repeats = 8 if len(call) <= 4000 else 1
    reports = [output_of(*model, f"-iterations={count}", given="\n".join(call)) for count in (1, 1 + repeats)]
    first, all_of_them = (int(re.search(r"Total Cycles:\s*(\d+)", report)[1]) for report in reports)
    return round((all_of_them - first) / repeats)


if __name__ == "__main__":
    code: dict[int, str] = listing(sys.argv[1])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        traces = list(pool.map(lambda core: marked_calls(core, sys.argv[1:], code), QEMU_CPUS))
        for name in traces[0]:
            print(name, *pool.map(cycles, QEMU_CPUS, [calls[name] for calls in traces]), flush=True)
