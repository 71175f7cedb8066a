"""The commands that make a copy, check a design or start one."""
