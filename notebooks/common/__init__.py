"""What the notebooks share.

study      a notebook's runs, figures and registered numbers
levels     the names of levels, and their usual first clicks
words      numbers and tables, written for a reader
draw       the look of the figures, and charts that ms.plot lacks
page       the finishing of a figure, for a notebook or a paper
tracing    the numbers that a figure shows, and what they rest on
record     where the published record lies, and what it holds
names      the names that ids, figures and tables may have there
escaping   keeping an author's text from becoming markup or a formula
publishing what execute.py writes into that record
replacing  how it replaces all of those files, or none
"""

from common.study import Study

__all__ = ["Study"]
