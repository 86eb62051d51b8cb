"""Compares the shop's DPS figures with the damage that `potato build dps` measures, on random wands.

python -m perf.estimates --first-seed 1000 --count 300 --target single
"""

import argparse
from statistics import median
from time import thread_time

from game.content.loading.loader import load_catalog
from game.lab.sandbox.estimates import CROWD, ELITE_TARGET, SINGLE_TARGET
from game.lab.sandbox.room import estimate_dps, measure_damage
from tests.random_wands import create_random_build, is_within_tolerance

TARGETS = {"single": SINGLE_TARGET, "crowd": CROWD, "elite": ELITE_TARGET}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--target", choices=TARGETS, default="single")
    parser.add_argument("--seconds", type=int, default=20, help="The duration of the reference measurement.")
    arguments = parser.parse_args()
    catalog, target = load_catalog(), TARGETS[arguments.target]
    match_count, zero_count, durations_ms = 0, 0, []
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.count):
        build = create_random_build(catalog, seed)
        start_time = thread_time()
        estimate = estimate_dps(catalog, build, target)
        durations_ms.append(1e3 * (thread_time() - start_time))
        dps = measure_damage(catalog, build, target, arguments.seconds).total_damage / arguments.seconds
        zero_count += not dps
        if is_within_tolerance(estimate, dps):
            match_count += 1
        else:
            wand = build.wands[0]
            print(
                f"seed {seed}: {estimate:.1f} shown, {dps:.1f} dealt by {wand.core}", *wand.cards, flush=True
            )
    print(f"{match_count} of {arguments.count} within 20% ({zero_count} dealt no damage)")
    print(f"CPU time per estimate: median {median(durations_ms):.0f} ms, maximum {max(durations_ms):.0f} ms")


if __name__ == "__main__":
    main()
