"""The commands, a file a topic. Each reads its flags, calls a rule, and prints."""
