"""The processor time and memory that a process has used, as Linux counts them."""

import os
import re
from pathlib import Path


def cpu_seconds(pid: int, *, with_children: bool = False) -> float:
    process = Path(f"/proc/{pid}")
    try:
        ticks = (process / "stat").read_text().rpartition(")")[2].split()[11 : 15 if with_children else 13]
        living = (process / "task" / str(pid) / "children").read_text().split() if with_children else []
    except (FileNotFoundError, ProcessLookupError):
        return 0.0
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + sum(cpu_seconds(int(child)) for child in living)


def resident_bytes(pid: int | str = "self", *, peak: bool = False) -> int:
    """From Linux's own account. `getrusage` would count the memory of the process that forked this one."""
    status = Path(f"/proc/{pid}/status").read_text()
    return 1024 * int(re.findall(rf"{'VmHWM' if peak else 'VmRSS'}:\s*(\d+)", status)[0])


def shared_out_bytes(pid: int) -> int:
    """Resident memory, with each shared page split among its users, so that several processes can be added up."""
    return 1024 * int(re.findall(r"^Pss:\s*(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)[0])
