"""Describes the machine and the software that a result was measured on."""

import os
import platform
from contextlib import suppress
from pathlib import Path

import numpy as np


def describe_environment() -> dict[str, str | int]:
    return {
        "os": f"{platform.system()} {platform.machine()}",
        "cpu": _read_cpu_name(),
        "cpu_count": os.process_cpu_count() or 1,
        "python": platform.python_version(),
        "numpy": np.__version__,
    }


def _read_cpu_name() -> str:
    # On Linux, `platform.processor` returns only the architecture.
    with suppress(OSError), Path("/proc/cpuinfo").open(encoding="utf-8") as stream:
        for line in stream:
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor()
