"""What execute.py and `make figure` use. A notebook imports none of it.

kernels    executes notebooks
edition    turns what they drafted into data/, figures/ and the pages that list them
owners     which notebook may use which name
replacing  replaces many files, all of them or none
figure     draws one figure for a paper
compare    compares two folders of data

published.json notes each notebook's question, parameters, figures and runs.
"""

import os
from pathlib import Path

os.environ["MSRESEARCH_NOTEBOOKS"] = str(Path(__file__).parents[1])

# NumPy reads these as it is imported. Without them, it finds all that the processor can do.
for name in "NPY_DISABLE_CPU_FEATURES", "NPY_ENABLE_CPU_FEATURES", "OPENBLAS_CORETYPE":
    os.environ.pop(name, None)
