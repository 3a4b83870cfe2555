"""How `make lab` starts JupyterLab. By hand: jupyter lab --config tools/lab/config.py"""

from pathlib import Path

HERE = Path(__file__).resolve().parent
config = get_config()  # noqa: F821 (Jupyter defines it.)

# The server must reach the whole checkout, or links to the docs and the figures would be dead.
config.ServerApp.root_dir = str(HERE.parents[1])
config.LabApp.default_url = "/lab/tree/notebooks/00_start_here.ipynb"
config.LabApp.app_settings_dir = str(HERE)  # Its overrides.json shows Markdown files as pages.
