from ._distribution import distribution as distribution
from ._means import lattice_euler as lattice_euler
from ._means import lattice_isolated as lattice_isolated
from ._means import mean_bbbv as mean_bbbv
from ._means import mean_clues as mean_clues
from ._means import mean_euler as mean_euler
from ._means import mean_isolated as mean_isolated
