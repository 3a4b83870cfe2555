"""Add the traits of each guess to the rollouts in build/deep, for fit.py."""

import numpy as np
from rollouts import FOLDER, RIVALS, Player, count_view

from msresearch.core.dealing._ensemble import as_ensemble
from msresearch.core.kernels.jit import filling_kernel
from msresearch.solver._position import note
from msresearch.solver.counting._paths import count_layouts, list_choices
from msresearch.solver.playing._planning import rating_of
from msresearch.solver.playing._traits import NAMES, TRAITS, describe_guesses, new_survey


@filling_kernel
def _describe(position, graph, plan, survey, boards, opened, cells, counts, ratings, traits):
    for row in range(len(boards)):
        count_view(position, graph, boards[row], opened[row])
        layouts = graph.status.layouts
        list_choices(position, graph, 1.0)
        for k in range(counts[row]):
            plan.cells[k], plan.safeties[k] = cells[row, k], 1 - note(position, cells[row, k]).odds
        for k in range(counts[row]):
            ratings[k] = rating_of(position, graph, plan, k, layouts, 0.0)
        count_layouts(position, graph)
        describe_guesses(position, graph, survey, plan.cells, ratings, counts[row], traits[row])


def described(rollouts):
    """Merge the rows of each position, which follow one another, and describe its guesses."""
    shape = as_ensemble(str(rollouts["ensemble"])).level.shape
    keys = np.hstack([rollouts["opened"], rollouts["cells"], rollouts["weights"][:, None]])
    firsts = np.flatnonzero(np.append(True, (keys[1:] != keys[:-1]).any(axis=1)))
    draws = np.diff(firsts, append=len(keys))
    boards, opened = (
        np.unpackbits(rollouts[name][firsts], axis=1, count=np.prod(shape)).reshape(-1, *shape) > 0
        for name in ("boards", "opened")
    )
    cells = rollouts["cells"][firsts].astype(np.int64)

    player, traits = Player(shape), np.zeros((len(firsts), RIVALS), TRAITS)
    rooms = player.plan, new_survey(player.position)
    player.run(
        _describe, *rooms, boards, opened, cells, (cells > 0).sum(axis=1), np.empty(RIVALS), traits
    )
    return {
        "ensemble": rollouts["ensemble"],
        "names": NAMES,
        "traits": traits.view(float).reshape(len(firsts), RIVALS, -1).astype(np.float32),
        "wins": np.add.reduceat(rollouts["wins"], firsts) / draws[:, None],
        "draws": draws,
        "weights": np.add.reduceat(rollouts["weights"], firsts),
    }


def main():
    for file in sorted(FOLDER.glob("rollouts_*.npz")):
        target = file.with_name(file.name.replace("rollouts", "traits"))
        if not target.exists():
            unfinished = file.with_name(file.name.replace("rollouts", "unfinished"))
            np.savez(unfinished, **described(dict(np.load(file))))
            unfinished.replace(target)
            print(target.name, flush=True)


if __name__ == "__main__":
    main()
