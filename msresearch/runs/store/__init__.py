"""Stored results: their files, the loop that runs, resumes and saves a job, and loading."""
