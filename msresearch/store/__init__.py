"""The files, the catalogue, and the one loop that runs, resumes and saves every job."""
