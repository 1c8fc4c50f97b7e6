"""What the layers above need of the operating system: child processes, alarms and whole files."""
