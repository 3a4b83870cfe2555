"""What a notebook uses, and citing.

Study             a notebook's runs, claims and figures
figures.mplstyle  the look of the figures, for `plt.style.use("msresearch.study.figures")`
draw              two pieces of a chart for which matplotlib and seaborn have no call
levels            the names of levels, and their usual first clicks
words             numbers and tables, written for a reader
cardy             Cardy's formula for crossing a rectangle
deduction         the experiments on deduction that several notebooks share

These need the extra "notebooks". The folder citing/, with the register and `ms.cite`, does not.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submod_attrs={"_study": ["Study"]})
