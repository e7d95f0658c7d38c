"""A simulated campus, loaded through the same imports, jobs and services as a real one."""
