"""Reading a sheet from YAML with the place of each value, and splicing changes into its text."""
