"""What execute.py and `make figure` use. A notebook imports none of it.

kernels    executes notebooks
drafting   the `Study` of a notebook that is being published
tracing    reads the numbers off a figure
edition    turns what the notebooks drafted into data/ and figures/
pages      writes the gallery, the contents, and the answer at the top of a notebook
markdown   keeps an author's text from being read as Markdown
record     where the published files lie
owners     which notebook may use which name
replacing  replaces many files, all of them or none
figure     the command that draws one figure for a paper
paper      lays a figure out for a paper
compare    compares two folders of data

published.json notes each notebook's question, parameters, figures and runs.
"""

import os

# NumPy reads these as it is imported. Without them, it finds all that the processor can do.
if "MSRESEARCH_KERNEL" not in os.environ:  # A kernel keeps those that `kernels` gave it.
    for name in "NPY_DISABLE_CPU_FEATURES", "NPY_ENABLE_CPU_FEATURES", "OPENBLAS_CORETYPE":
        os.environ.pop(name, None)
