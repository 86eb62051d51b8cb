"""Times one sweep on one core and on several, and checks that the results are equal."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import click


def time_sweep(run_count: int, wave_count: int, job_count: int) -> tuple[float, bytes]:
    """Return the duration in seconds, including start-up and report, and the bytes of runs.csv."""
    with TemporaryDirectory() as output_directory:
        arguments = f"sweep --runs {run_count} --waves {wave_count} --jobs {job_count} --json".split()
        start_time = perf_counter()
        subprocess.run(
            [sys.executable, "-m", "game", *arguments, "--out", output_directory],
            check=True,
            stdout=subprocess.PIPE,
        )
        return perf_counter() - start_time, (Path(output_directory) / "runs.csv").read_bytes()


@click.command(help=__doc__)
@click.option("--runs", default=24, type=click.IntRange(min=1), show_default=True)
@click.option("--waves", default=4, type=click.IntRange(min=1), show_default=True)
@click.option("--jobs", default=2, type=click.IntRange(min=2), show_default=True)
def main(runs: int, waves: int, jobs: int) -> None:
    (serial_seconds, serial_csv), (parallel_seconds, parallel_csv) = (
        time_sweep(runs, waves, 1),
        time_sweep(runs, waves, jobs),
    )
    click.echo(
        f"1 core {serial_seconds:.1f} s, {jobs} cores "
        f"{parallel_seconds:.1f} s: {serial_seconds / parallel_seconds:.2f}x"
    )
    if serial_csv != parallel_csv:
        raise click.ClickException("the results differ")


if __name__ == "__main__":
    main()
