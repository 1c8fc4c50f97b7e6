"""What the layers above need of the system: processes, alarms, files and library folders."""
