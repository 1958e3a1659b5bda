"""Reads a Narrator's notes in three steps: Markdown to lines, lines to roles, roles to sheets."""
